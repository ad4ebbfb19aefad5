// npm run bench:scale -- [--only formats|training|episodes]
// Times whole commands, with their peak memory, on simulated input of a usual size and of ten times that.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { formatTable } from "../src/cli/terminal.ts";
import { formatRecording } from "../src/formats/csv/write.ts";
import { range } from "../src/numeric/statistics.ts";
import { writeDataset, writeParquet } from "../test/formats/datasets.ts";
import { messagesOf, WRITERS } from "../test/formats/logs.ts";
import { ORDER, run, table } from "../test/segmentation/task.ts";

const { only } = parseArgs({ options: { only: { type: "string" } } }).values;
const scratch = mkdtempSync(join(tmpdir(), "dockhand-bench-"));
const [main, model] = [join(import.meta.dirname, "../dist/cli/main.js"), join(scratch, "task.json")];
/** From Linux's own count, since getrusage's begins at the parent's size. */
const PEAK = `data:text/javascript,import fs from "fs";process.on("exit",()=>console.error(fs.readFileSync("/proc/self/status","utf8")))`;

function timed(...args: string[]): string {
  const started = performance.now();
  const { status, stderr } = spawnSync(process.execPath, ["--import", PEAK, main, ...args], {
    encoding: "utf8",
    maxBuffer: 2 ** 30,
  });
  if (status !== 0) throw new Error(stderr);
  const peak = Number([...stderr.matchAll(/VmHWM:\s+(\d+)/g)].at(-1)?.[1]) / 1024;
  return `${((performance.now() - started) / 1000).toFixed(1)} s, ${peak.toFixed(0)} MB`;
}

function folderOfRuns(count: number): string {
  const folder = mkdtempSync(join(scratch, "runs-"));
  for (const seed of range(count)) writeFileSync(join(folder, `run_${seed}.csv`), formatRecording(run(seed)));
  return folder;
}

/** The toy task over and over, at 50 Hz. */
const long = (rows: number) => table(1, { steps: range(rows / 395).flatMap(() => ORDER) });
const LOG_NAMES = ["--rename", "force.x=force,force.y=speed"];
const SAVERS = {
  csv: (path, { times, channels }) =>
    writeFileSync(
      path,
      `time,force,speed\n${times.map((time, i) => `${time},${channels.force[i]},${channels.speed[i]}\n`).join("")}`,
    ),
  jsonl: (path, { times, channels }) =>
    writeFileSync(
      path,
      times
        .map((time, i) => `${JSON.stringify({ time, force: channels.force[i], speed: channels.speed[i] })}\n`)
        .join(""),
    ),
  parquet: (path, { times, channels }) => writeParquet(path, { time: times, ...channels }),
  ...Object.fromEntries(
    Object.entries(WRITERS).map(([ending, write]) => [
      ending,
      (path, columns) => write(path, messagesOf({ ...columns, labels: undefined }), { chunkSize: 2 ** 20 }),
    ]),
  ),
};

async function* formats() {
  const tables = [1e5, 1e6].map(long);
  for (const [ending, save] of Object.entries(SAVERS)) {
    const paths = tables.map((_, size) => join(scratch, `long_${size}.${ending}`));
    for (const [size, path] of paths.entries()) await save(path, tables[size]);
    yield [`inspect, .${ending}, 100,000 rows`, ...paths.map((path) => timed("inspect", path, ...LOG_NAMES))];
  }
  const paths = tables.map((_, size) => join(scratch, `long_${size}.csv`));
  for (const options of [[], ["--live"], ...["samples", "mcap"].map((format) => ["--format", format])])
    yield [
      `${["segment", ...options].join(" ")}, 100,000 rows`,
      ...paths.map((path) => timed("segment", path, "-m", model, "-o", join(scratch, "out"), ...options)),
    ];
}

function* training() {
  const folders = [30, 300].map(folderOfRuns);
  yield ["train, 30 recordings", ...folders.map((folder) => timed("train", folder, "-o", join(scratch, "other.json")))];
  yield ["evaluate, 30 recordings", ...folders.map((folder) => timed("evaluate", folder))];
}

function* episodes() {
  const label = (path: string, ...options: string[]) =>
    timed("segment", path, "-m", model, "-o", mkdtempSync(join(scratch, "out-")), ...options);
  const folders = [1000, 10_000].map(folderOfRuns);
  yield ["segment --threads 1, 1,000 CSV files", ...folders.map((folder) => label(folder, "--threads", "1"))];
  yield ["segment, 1,000 CSV files", ...folders.map((folder) => label(folder))];
  const datasets = [1000, 10_000].map((count) =>
    writeDataset(
      mkdtempSync(join(scratch, "set-")),
      range(count).map((seed) => ({ ...table(seed), labels: undefined })),
      1000,
    ),
  );
  yield [
    "segment --format lerobot, 1,000 episodes",
    ...datasets.map((dataset) => label(dataset, "--format", "lerobot")),
  ];
}

try {
  timed("train", folderOfRuns(10), "-o", model);
  const rows = [["command", "at that size", "at ten times"]];
  for (const [name, measure] of Object.entries({ formats, training, episodes })) {
    if (only && only !== name) continue;
    for await (const row of measure()) console.error(rows[rows.push(row) - 1].join(" | "));
  }
  console.log(formatTable(rows));
} finally {
  rmSync(scratch, { recursive: true });
}
