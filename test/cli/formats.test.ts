import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { planShards } from "../../src/batch/shards.ts";
import { findSources } from "../../src/formats/sources.ts";
import { labelsAt, readRecordings } from "../../src/node.ts";
import { range } from "../../src/numeric/statistics.ts";
import { writeDataset } from "../formats/datasets.ts";
import { at, messagesOf, WRITERS } from "../formats/logs.ts";
import { ORDER, sequence, table } from "../segmentation/task.ts";
import { dockhand, scratchFolders } from "../support.ts";

const scratch = scratchFolders();
const [logs, model] = [scratch(), join(scratch(), "task.json")];
const unlabelled = (seed) => ({ ...table(seed), labels: undefined });
const RENAME = ["--rename", "state.force=wrench.force.x,state.speed=wrench.force.y"];

beforeAll(async () => {
  for (const [seed, [ending, write]] of [...Object.entries(WRITERS), ["mcap", WRITERS.mcap]].entries())
    await write(join(logs, `run_${seed}.${ending}`), messagesOf(table(seed)));
  expect(dockhand("train", logs, "--channels", "force.x,force.y", "-o", model).status).toBe(0);
});

test("a model from logs labels rostopic's table of the same signals, at the source's own times", () => {
  const { times, channels } = table(9);
  const path = join(scratch(), "run.csv");
  const rows = times.map((time, i) => `${at(time)},${channels.force[i]},${channels.speed[i]}\n`);
  writeFileSync(path, `%time,field.wrench.force.x,field.wrench.force.y\n${rows.join("")}`);
  const lines = dockhand("segment", path, "-m", model, "--format", "samples").stdout.trim().split("\n").slice(1);
  expect(lines.map((line) => line.split(",")[0])).toEqual(times.map((time) => String(at(time))));
  expect([...new Set(lines.map((line) => line.split(",")[1]))]).toEqual(ORDER);
});

test("another topic is named in the message, and --rename maps it", async () => {
  const path = join(scratch(), "run.mcap");
  await WRITERS.mcap(path, messagesOf(unlabelled(9), "/wrist"));
  expect(dockhand("segment", path, "-m", model)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("--rename /wrist"),
  });
  const output = join(path, "..");
  expect(
    dockhand("segment", path, "-m", model, "--rename", "/wrist=/arm/ft", "--format", "mcap", "-o", output).status,
  ).toBe(0);
  const [back] = await readRecordings(join(output, "run.suggested.mcap"), { labels: "/dockhand/subtask" });
  expect(sequence(back)).toEqual(ORDER);
  expect(await readRecordings(output)).toMatchObject([{ name: "run", spans: [] }]);
});

test("F7: a log that stops half way need not end in the last sub-task", async () => {
  const path = join(scratch(), "run.bag");
  WRITERS.bag(path, messagesOf(unlabelled(9)));
  truncateSync(path, Math.round(0.55 * readFileSync(path).length));
  const { stdout, stderr } = dockhand("segment", path, "-m", model, "--format", "json");
  expect(sequence(JSON.parse(stdout))).toEqual(ORDER.slice(0, 3));
  expect(stderr).toMatch(/cut short at byte/);
});

test("F8: a shard without a footer is named, the rest are labelled, and the status is 1", () => {
  const [dataset, output] = [writeDataset(scratch(), range(3).map(unlabelled)), scratch()];
  truncateSync(join(dataset, "data/chunk-000/file-1.parquet"), 1000);
  const { status, stderr } = dockhand("segment", dataset, "-m", model, ...RENAME, "-o", output);
  expect([status, readdirSync(output)]).toEqual([1, ["episode_000000.suggested.csv", "episode_000002.suggested.csv"]]);
  expect(stderr).toMatch(/file-1.parquet has no Parquet footer/);
});

test("a LeRobot copy keeps the labels that people made, unless asked, and never replaces anything", async () => {
  const own = { ...table(8), labels: table(8).labels.map((label) => `my ${label}`) };
  const dataset = writeDataset(scratch(), [own, unlabelled(9)], 2);
  const label = (output, ...more) =>
    dockhand("segment", dataset, "-m", model, ...RENAME, "--format", "lerobot", "-o", output, ...more);
  const [kept, replaced] = [join(scratch(), "copy"), scratch()];
  expect([label(kept).status, label(replaced, "--overwrite").status]).toEqual([0, 0]);
  const [first, second] = await readRecordings(kept);
  expect([labelsAt(first.spans, first.rowTimes), sequence(second)]).toEqual([own.labels, ORDER]);
  expect((await readRecordings(replaced)).map(sequence)).toEqual([ORDER, ORDER]);
  expect(readFileSync(join(kept, "videos/front.mp4"), "utf8")).toBe("a video");
  expect(label(kept)).toMatchObject({ status: 2, stderr: expect.stringContaining("not empty") });
  expect(label(join(dataset, "out"))).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("inside the data set"),
  });
  expect(existsSync(join(dataset, "out"))).toBe(false);
});

test("the episodes of one large file are shared among threads, with the same result as on one", () => {
  const dataset = writeDataset(
    scratch(),
    range(60).map((seed) => ({ ...table(seed, { hertz: 500 }), labels: undefined })),
    60,
  );
  const [one, two] = [1, 2].map((threads) =>
    dockhand("segment", dataset, "-m", model, ...RENAME, "--format", "json", "--threads", threads),
  );
  expect(statSync(join(dataset, "data/chunk-000/file-0.parquet")).size).toBeGreaterThan(2e6);
  expect(
    one.stdout
      .trim()
      .split("\n")
      .map((line) => Number(JSON.parse(line).name.slice(-6))),
  ).toEqual(range(60));
  expect(two.stdout).toBe(one.stdout);
});

test("a data set's shards are stale once a person labels one of its episodes", async () => {
  const dataset = writeDataset(scratch(), range(2).map(unlabelled));
  const plan = async () => planShards(await findSources([dataset]));
  const before = await plan();
  expect(await plan()).toEqual(before);
  mkdirSync(join(dataset, "labels"));
  writeFileSync(join(dataset, "labels/episode_000000.labels.csv"), "start,end,label\n0,1,mine\n");
  expect((await plan())[0].stamp).not.toBe(before[0].stamp);
});
