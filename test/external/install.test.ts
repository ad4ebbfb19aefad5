// The package as a user gets it: installed outside the checkout, with none of the development dependencies.
// DOCKHAND_PACKAGE names something else to install in place of a fresh tarball, such as a git URL.
import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join } from "node:path";
import * as h5 from "h5wasm/node";
import { build } from "vite";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import writeWorkbook from "write-excel-file/node";
import { range } from "../../src/numeric/statistics.ts";
import { writeDataset, writeParquet } from "../formats/datasets.ts";
import { messagesOf, WRITERS } from "../formats/logs.ts";
import { ORDER, table } from "../segmentation/task.ts";
import { serveFrom, writeRuns } from "../studio/serve.ts";
import { root, scratchFolders } from "../support.ts";
import { launchChromium } from "./browser.ts";

const scratch = scratchFolders();
const project = scratch();
const [installed, bin] = ["node_modules/dockhand", "node_modules/.bin/dockhand"].map((path) => join(project, path));
const RENAME = "wrench.force.x=force,wrench.force.y=speed";

function run(program, args, cwd = project) {
  // vitest's NODE_PATH and NODE_ENV are not a user's.
  const env = { ...process.env, NODE_PATH: undefined, NODE_ENV: undefined };
  const { status, stdout, stderr } = spawnSync(program, args, { cwd, env, encoding: "utf8" });
  expect(status, `${program} ${args.join(" ")}\n${stdout}${stderr}`).toBe(0);
  return stdout;
}

/** Packs a copy, since packing builds, and other tests are running the checkout's build. */
function pack() {
  const copy = scratch();
  const left = ["node_modules", ".git"].map((name) => join(root, name));
  cpSync(root, copy, { recursive: true, preserveTimestamps: true, filter: (path) => !left.includes(path) });
  symlinkSync(left[0], join(copy, "node_modules"));
  writeFileSync(join(copy, "dist/hmm/stale.js"), "");
  return join(copy, run("npm", ["pack", "--silent"], copy).trim());
}

async function writeEachFormat(folder, columns) {
  const { times, channels } = columns;
  const header = ["time", "force", "speed"];
  const rows = times.map((time, i) => [time, channels.force[i], channels.speed[i]]);
  const path = (ending) => join(folder, `${ending}.${ending}`);
  mkdirSync(folder);
  writeFileSync(path("csv"), [header, ...rows, ""].join("\n"));
  writeFileSync(
    path("jsonl"),
    rows.map(([time, force, speed]) => `${JSON.stringify({ time, force, speed })}\n`).join(""),
  );
  writeParquet(path("parquet"), { time: Float64Array.from(times), ...channels });
  await writeWorkbook([header, ...rows]).toFile(path("xlsx"));
  for (const [ending, write] of Object.entries(WRITERS)) await write(path(ending), messagesOf(columns));
  writeDataset(join(folder, "lerobot"), [columns]);
  await h5.ready;
  const file = new h5.File(path("h5"), "w");
  for (const [name, values] of Object.entries({ time: times, ...channels }))
    file.create_dataset({ name, data: Float64Array.from(values) });
  file.close();
}

async function openPage() {
  const browser = await launchChromium();
  const [page, faults] = [await browser.newPage(), []];
  page.on("pageerror", (error) => faults.push(error));
  page.on("response", (response) => response.status() < 400 || faults.push(response.url()));
  onTestFinished(async () => {
    await browser.close();
    expect(faults).toEqual([]);
  });
  return page;
}

beforeAll(async () => {
  writeFileSync(join(project, "package.json"), JSON.stringify({ private: true, type: "module" }));
  run("npm", ["install", process.env.DOCKHAND_PACKAGE ?? pack(), "--prefer-offline", "--no-audit", "--no-fund"]);
  cpSync(join(import.meta.dirname, "consumer"), project, { recursive: true });
  mkdirSync(join(project, "runs"));
  writeRuns(join(project, "runs"), 4, 3);
  run(bin, ["train", ...range(3).map((seed) => `runs/run_${seed}.csv`), "-o", "task.json"]);
  await writeEachFormat(join(project, "formats"), { ...table(9), labels: undefined });
});

test("the package holds no stale file, and imports only what it declares", () => {
  const { dependencies, optionalDependencies } = JSON.parse(readFileSync(join(installed, "package.json"), "utf8"));
  const files = readdirSync(join(installed, "dist"), { recursive: true });
  expect(files).not.toContain("hmm/stale.js");
  const imported = files
    .filter((file) => /\.(js|ts)$/.test(file) && !file.startsWith("studio/web"))
    .flatMap((file) => [
      ...readFileSync(join(installed, "dist", file), "utf8").matchAll(
        /(?:from |import\()"((?:@[\w-]+\/)?\w[\w:-]*)[\w./]*"[;)]/g,
      ),
    ])
    .map(([, name]) => name);
  expect(imported).toContain("piscina");
  expect(imported.filter((name) => !isBuiltin(name) && !dependencies[name] && !optionalDependencies[name])).toEqual([]);
});

test("demo writes its report", () => {
  expect(run(bin, ["demo"])).toContain("Open dockhand-demo/report.html");
  expect(readFileSync(join(project, "dockhand-demo/report.html"), "utf8")).toContain("<svg");
});

test("dock trial finds the built-in policy, in threads", () => {
  const scores = JSON.parse(run(bin, ["dock", "trial", "--runs", "2", "--threads", "2", "--json"]));
  expect(scores).toMatchObject({ runs: 2, succeeded: 2 });
});

test("segment labels each file format, in threads", () => {
  const options = ["-m", "task.json", "--rename", RENAME, "--threads", "2", "--format", "json"];
  const lines = run(bin, ["segment", "formats", ...options])
    .trim()
    .split("\n");
  const names = ["bag", "csv", "db3", "episode_000000", "h5", "jsonl", "mcap", "parquet", "xlsx"];
  expect(
    Object.fromEntries(lines.map(JSON.parse).map(({ name, spans }) => [name, spans.map(({ label }) => label)])),
  ).toEqual(Object.fromEntries(names.map((name) => [name, ORDER])));
});

test("the studio draws the recordings, and trains", async () => {
  const [{ url }, page] = await Promise.all([serveFrom(bin, join(project, "runs")), openPage()]);
  await page.goto(url.href);
  await page.locator(".uplot").first().waitFor();
  await page.keyboard.press("t");
  await page.getByRole("button", { name: "Accept and next" }).waitFor({ timeout: 90_000 });
  expect(readdirSync(join(project, "runs/.dockhand"))).toContain("task.json");
});

test("a strictly typed program on every export compiles, with the package's own types checked too, and runs", () => {
  const compilerOptions = { strict: true, module: "nodenext", target: "es2023", skipLibCheck: false, types: [] };
  writeFileSync(join(project, "tsconfig.json"), JSON.stringify({ compilerOptions, files: ["main.ts"] }));
  run(join(root, "node_modules/.bin/tsc"), ["--outDir", "compiled"]);
  expect(JSON.parse(run(process.execPath, ["compiled/main.js"]))).toEqual({
    labels: ORDER,
    pegSubTasks: 11,
    path: [0, 0, 1, 1],
    codes: ["bad-option", "bad-option"],
  });
});

test("the core bundles for a browser with nothing from Node, and learns and labels there", async () => {
  const warnings = [];
  const [{ output }] = await build({
    configFile: false,
    root: project,
    logLevel: "silent",
    build: {
      write: false,
      lib: { entry: "core.ts", formats: ["iife"], name: "core" },
      rolldownOptions: { onwarn: ({ message }) => warnings.push(message) },
    },
  });
  expect(warnings).toEqual([]);
  expect(output[0].moduleIds.filter((id) => /browser-external|dist\/(formats|node)/.test(id))).toEqual([]);
  const page = await openPage();
  await page.addScriptTag({ content: output[0].code });
  const found = await page.evaluate(
    ([last, ...others]) => ({ ...core.label(others, last), path: core.decode(), policy: core.learn() }),
    range(4).map((seed) => table(seed)),
  );
  expect(found).toEqual({ offline: ORDER, live: ORDER, path: [0, 0, 1, 1], policy: "default" });
});
