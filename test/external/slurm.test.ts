import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { formatRecording } from "../../src/formats/csv/write.ts";
import { train, writeModel } from "../../src/node.ts";
import { range } from "../../src/numeric/statistics.ts";
import { demonstrations, run } from "../segmentation/task.ts";
import { dockhand, root, scratchFolders } from "../support.ts";

const scratch = scratchFolders();
const [cluster, work] = [scratch(), join(scratch(), "it's 100% shared")];
const [data, model] = ["runs", "task.json"].map((name) => join(work, name));
const slurm = spawn("unshare", ["-n", "bash", join(import.meta.dirname, "slurm.sh"), cluster], {
  stdio: ["pipe", "pipe", "inherit"],
});
const started = Promise.race([once(slurm.stdout, "data"), once(slurm, "exit")]);

/** Runs a program in the cluster's network. */
const inside = (...args) =>
  new Promise((resolve) => {
    const env = { ...process.env, SLURM_CONF: join(cluster, "slurm.conf") };
    execFile("nsenter", [`--net=/proc/${slurm.pid}/ns/net`, ...args], { env }, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr }),
    );
  });
const onSlurm = (output) =>
  inside(
    process.execPath,
    join(root, "dist/cli/main.js"),
    "segment",
    data,
    "-m",
    model,
    "-o",
    output,
    "--slurm",
    "--tasks",
    "4",
  );
const contents = (folder) =>
  Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), "utf8")]));

beforeAll(async () => {
  mkdirSync(data, { recursive: true });
  await writeModel(model, train(demonstrations(5)).model);
  for (const seed of range(40)) writeFileSync(join(data, `run_${seed}.csv`), formatRecording(run(100 + seed)));
  writeFileSync(join(data, "damaged.csv"), "time,force,speed\n0,1,1\n1,oops,1\n2,1,1\n");
  expect(String(await started)).toContain("ready");
}, 120_000);

afterAll(async () => {
  slurm.stdin.end();
  await once(slurm, "exit");
});

test("a killed task and a damaged recording lose nothing else, and a rerun does only the rest and equals a local run", async () => {
  const [local, output] = ["local", "cluster"].map((name) => join(work, name));
  const expected = dockhand("segment", data, "-m", model, "-o", local);

  const running = onSlurm(output);
  const lastTask = async () =>
    (await inside("squeue", "--noheader", "--array", "--format=%i")).stdout.match(/\d+_3/)?.[0];
  await expect.poll(lastTask, { timeout: 60_000 }).toBeDefined();
  await inside("scancel", await lastTask());
  const first = await running;
  const lost = first.stderr.match(/run_\d+.csv was not labelled/g);
  expect(first).toMatchObject({ status: 1, stderr: expect.stringContaining('damaged.csv, row 3: "oops"') });
  expect(first.stderr).toContain(`${40 - lost.length} done, ${lost.length + 1} failed`);
  expect(lost.length).toBeLessThan(15);

  rmSync(join(output, "run_1.suggested.csv"));
  const written = () => statSync(join(output, "run_0.suggested.csv")).mtimeMs;
  const before = written();
  const second = await onSlurm(output);
  expect(written()).toBe(before);
  expect(second).toMatchObject({
    status: 1,
    stdout: expected.stdout,
    stderr: expect.stringContaining("40 done, 1 failed"),
  });
  expect(contents(output)).toEqual(contents(local));
  expect((await onSlurm(output)).stderr).not.toContain("Slurm job");
});
