import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import * as h5 from "h5wasm/node";
import { parquetWriteFile } from "hyparquet-writer";
import { expect, test } from "vitest";
import writeWorkbook from "write-excel-file/node";
import { formatTask } from "../../src/formats/labels/label-studio-task.ts";
import { writeDataset as copyDataset } from "../../src/formats/lerobot/write.ts";
import { createRecording, labelsAt, readRecordings } from "../../src/node.ts";
import { range } from "../../src/numeric/statistics.ts";
import { chooseChannels, requireChannels } from "../../src/recording/channels.ts";
import { table } from "../segmentation/task.ts";
import { scratchFolders } from "../support.ts";
import { writeDataset, writeParquet } from "./datasets.ts";

const scratch = scratchFolders();
const read = async (path, options) => (await readRecordings(path, options))[0];
const valuesOf = ({ channels }) => Object.fromEntries(channels.map(({ name, values }) => [name, [...values]]));
const saved = (name, text, folder = scratch()) => {
  mkdirSync(join(folder, name, ".."), { recursive: true });
  writeFileSync(join(folder, name), text);
  return join(folder, name);
};
const STAMP = 1700000000000000001n;
const LABELS = fc.constantFrom("=SUM(A1)", "<b>", 'a,"b"', "drück", "");

test("JSON Lines keeps every digit of a stamp, and takes NaN and a last line that is cut off", async () => {
  const line = (i, x) =>
    `{"time": ${STAMP + BigInt(i)}, "force": {"x": ${x}}, "q": [${i}, 2], "label": "NaN ${STAMP}"}\n`;
  const recording = await read(saved("run.jsonl", `${line(0, 1.5)}\n${line(1, "NaN")}${line(2, 3)}{"time": 17`));
  expect(valuesOf(recording)).toEqual({ "force.x": [1.5, 3], "q.0": [0, 1, 2], "q.1": [2, 2, 2] });
  expect(recording).toMatchObject({ clock: { originNanoseconds: STAMP }, spans: [{ label: `NaN ${STAMP}` }] });
  expect([...recording.rowTimes]).toEqual([0, 1e-9, 2e-9]);
  await expect(read(saved("run.jsonl", `${line(0, 1)}oops\n${line(1, 2)}`))).rejects.toThrow(/line 2 is not JSON/);
});

test("Parquet's stamps, gaps and labels are kept", async () => {
  const path = join(scratch(), "run.parquet");
  writeParquet(path, { timestamp: [STAMP, STAMP + 5n, STAMP + 10n], fx: [1.5, null, 3], label: ["a", "b", null] });
  const recording = await read(path);
  expect(valuesOf(recording)).toEqual({ fx: [1.5, 3] });
  expect(labelsAt(recording.spans, [0, 5e-9, 10e-9])).toEqual(["a", "b", ""]);
});

test("a workbook reads as its table would", async () => {
  const path = join(scratch(), "run.xlsx");
  await writeWorkbook([["Run 7"], ["Time (ms)", "fx", "Label"], [0, 1.5, "a"], [20, null, "a"], [40, -2, "b"]]).toFile(
    path,
  );
  const recording = await read(path);
  expect(valuesOf(recording)).toEqual({ fx: [1.5, -2] });
  expect(recording.spans).toMatchObject([{ start: 0, end: 0.04, label: "a" }, { label: "b" }]);
});

test("a workbook's times of day are not dates in 1899", async () => {
  const path = join(scratch(), "run.xlsx");
  await writeWorkbook([["time", "fx"], ...[0.25, 0.5].map((value) => [{ value, format: "hh:mm:ss" }, 1])]).toFile(path);
  expect([...(await read(path)).rowTimes]).toEqual([6 * 3600, 12 * 3600]);
});

async function writeHdf5(datasets, attributes = {}) {
  await h5.ready;
  const path = join(scratch(), "set.hdf5");
  const file = new h5.File(path, "w");
  const groups = new Set(
    Object.keys(datasets).flatMap((name) => [...name.matchAll(/\//g)].map(({ index }) => name.slice(0, index))),
  );
  for (const group of groups) file.create_group(group);
  for (const [name, shape] of Object.entries(datasets))
    file.create_dataset({ name, shape, data: Float32Array.from(range(shape.reduce((a, b) => a * b))) });
  for (const [name, value] of Object.entries(attributes)) file.get("data").create_attribute(name, value);
  file.close();
  return path;
}

test("robomimic gives a recording for each demonstration, at its stated rate, without the future or the reward", async () => {
  const demo = (n, rows) =>
    ["obs/eef", "next_obs/eef", "rewards"].map((name) => [
      `data/demo_${n}/${name}`,
      name === "rewards" ? [rows] : [rows, 2],
    ]);
  const path = await writeHdf5(Object.fromEntries([...demo(10, 4), ...demo(2, 3)]), {
    env_args: '{"env_kwargs": {"control_freq": 20}}',
  });
  const recordings = await readRecordings(path);
  expect(recordings.map(({ name }) => name)).toEqual(["set_demo_2", "set_demo_10"]);
  expect(chooseChannels(recordings)).toEqual(["obs.eef.0", "obs.eef.1"]);
  expect(valuesOf(recordings[0])["obs.eef.1"]).toEqual([1, 3, 5]);
  expect([...recordings[0].rowTimes]).toEqual([0, 0.05, 0.1]);
});

test("ALOHA gives one recording, without its pictures", async () => {
  const path = await writeHdf5({
    action: [3, 2],
    "observations/qpos": [3, 2],
    "observations/images/top": [3, 100],
    compress_len: [1, 3],
  });
  expect(Object.keys(valuesOf(await read(path, { rate: 50 })))).toEqual([
    "action.0",
    "action.1",
    "observations.qpos.0",
    "observations.qpos.1",
  ]);
  await expect(read(saved("set.hdf5", "not HDF5"))).rejects.toThrow(/cannot be read as HDF5/);
});

test.each([1, 2])("LeRobot, %i episodes to a file: names, labels and episodes", async (perShard) => {
  const tables = range(3).map((seed) => table(seed));
  const recordings = await readRecordings(writeDataset(scratch(), tables, perShard));
  expect(recordings.map(({ name }) => name)).toEqual(["episode_000000", "episode_000001", "episode_000002"]);
  expect(chooseChannels(recordings)).toEqual(["observation.state.force", "observation.state.speed"]);
  expect(recordings.map(({ spans, rowTimes }) => labelsAt(spans, rowTimes))).toEqual(
    tables.map(({ labels }) => labels),
  );
  expect([...requireChannels(recordings[2], ["speed"], "")[0].values]).toEqual(
    tables[2].channels.speed.map(Math.fround),
  );
});

test("sub-tasks written into a LeRobot data set read back, and so does everything else", async () => {
  const source = writeDataset(
    scratch(),
    range(2).map((seed) => ({ ...table(seed, { hertz: 3 }), labels: undefined })),
    2,
  );
  const before = await readRecordings(source);
  const roundTrips = async (cycle) => {
    const labels = Array.from(before[1].rowTimes, (_, row) => cycle[row % cycle.length]);
    const [copy, again] = [join(scratch(), "copy"), join(scratch(), "again")];
    await copyDataset(source, copy, new Map([[1, labels.map((label, row) => ({ row, label }))]]));
    await copyDataset(copy, again, new Map());
    const after = await readRecordings(again);
    expect(after.map(valuesOf)).toEqual(before.map(valuesOf));
    expect([after[0].spans, labelsAt(after[1].spans, after[1].rowTimes)]).toEqual([[], labels]);
  };
  await fc.assert(fc.asyncProperty(fc.array(LABELS, { minLength: 1 }), roundTrips), { numRuns: 10 });
});

test("kinematics and transcriptions work as JIGSAWS lays them out", async () => {
  const folder = scratch();
  saved(
    "kinematics/AllGestures/B001.txt",
    range(90)
      .map((i) => `   ${Math.sin(i)}   ${Math.cos(i)}\n`)
      .join(""),
    folder,
  );
  saved("transcriptions/B001.txt", "11 40 G1 \n41 90 G5 \n", folder);
  saved("meta_file.txt", "B001\tN\t13\t2\nB002\tN\t17\t3\n", folder);
  const expected = range(90).map((i) => (i < 10 ? "" : i < 40 ? "G1" : "G5"));
  for (const rate of [undefined, 30]) {
    const recordings = await readRecordings(folder, { rate });
    expect(recordings.map(({ spans, rowTimes }) => labelsAt(spans, rowTimes))).toEqual([expected]);
  }
});

test("a Label Studio export labels the files that it names, and predictions are not labels", async () => {
  const folder = scratch();
  for (const name of ["run_1", "run_11"]) saved(`${name}.csv`, "time_ms,fx\n0,1\n1000,2\n2000,3\n", folder);
  const region = (start, end, label) => ({ start, end, instant: false, timeserieslabels: [label] });
  const regions = [region(0, 1020, "a"), region(980, 2000, "b")];
  const result = regions.map((value) => ({ type: "timeserieslabels", value }));
  const full = [
    { data: { csv: "/data/upload/1/0a1b2c3d-run_1.csv" }, annotations: [{ was_cancelled: true, result }, { result }] },
    { data: { csv: "/data/local-files/?d=runs%2Frun_11.csv" }, annotations: [], predictions: [{ result }] },
  ];
  const spans = [
    [
      { start: 0, end: 1, label: "a" },
      { start: 1, end: 2, label: "b" },
    ],
    [],
  ];
  const labels = saved("min.json", JSON.stringify([{ csv: full[0].data.csv, label: regions }]));
  expect((await readRecordings(folder, { labels })).map((each) => each.spans)).toEqual(spans);
  saved("project-1-at-2027-01-01.json", JSON.stringify(full), folder);
  expect((await readRecordings(folder)).map((each) => each.spans)).toEqual(spans);
});

test("predictions that are accepted in Label Studio come back as the same labels", async () => {
  const roundTrips = async (labels, origin) => {
    const path = saved(
      "run.csv",
      `time_ns,fx\n${labels.map((_, i) => `${origin + BigInt(i * 1_000_003)},${i}\n`).join("")}`,
    );
    const recording = await read(path);
    const { spans } = createRecording({ name: "", times: recording.rowTimes, channels: {}, labels });
    const [{ data, predictions }] = JSON.parse(formatTask(recording, recording.channels, spans, 1));
    const back = await read(path, {
      labels: saved("export.json", JSON.stringify([{ data, annotations: predictions }])),
    });
    expect(labelsAt(back.spans, back.rowTimes)).toEqual(labels);
  };
  await fc.assert(fc.asyncProperty(fc.array(LABELS, { minLength: 2 }), fc.constantFrom(0n, STAMP), roundTrips), {
    numRuns: 40,
  });
});

test("Label Studio's CSV export labels a file whose name it changed, and is no recording itself", async () => {
  const folder = scratch();
  saved("run 1 (b).csv", "time,fx\n0,1\n1,2\n2,3\n", folder);
  const regions = JSON.stringify([{ start: 0, end: 2, timeserieslabels: ["a"] }]).replaceAll('"', '""');
  saved(
    "project-1-at-2027.csv",
    `csv,id,label,lead_time\n/data/upload/1/0a1b2c3d-run_1_b.csv,1,"${regions}",9.5\n`,
    folder,
  );
  expect(await readRecordings(folder)).toMatchObject([{ spans: [{ start: 0, end: 2, label: "a" }] }]);
});

test("HDF5 episodes may be at the top, and hold poses and one observation more than actions", async () => {
  const episode = (n) => [
    [`traj_${n}/actions`, [20 + n]],
    [`traj_${n}/pose`, [21 + n, 4, 4]],
  ];
  const recordings = await readRecordings(await writeHdf5(Object.fromEntries([...episode(0), ...episode(5)])));
  expect(recordings.map(({ name, channels }) => [name, channels.length])).toEqual([
    ["set_traj_0", 17],
    ["set_traj_5", 17],
  ]);
});

test("Parquet's labels may be bytes, and a picture does not hide the numbers beside it", async () => {
  const path = join(scratch(), "run.parquet");
  const field = (name, type) => ({ name, type, repetition_type: "REQUIRED" });
  const schema = [
    { name: "root", num_children: 2 },
    { ...field("obs"), num_children: 2 },
    field("fx", "DOUBLE"),
    field("picture", "BYTE_ARRAY"),
    field("label", "BYTE_ARRAY"),
  ];
  const columnData = [
    { name: "obs", data: [1.5, 3].map((fx) => ({ fx, picture: Buffer.from("7") })) },
    { name: "label", data: ["a", "b"].map((label) => Buffer.from(label)) },
  ];
  parquetWriteFile({ filename: path, schema, columnData });
  const recording = await read(path);
  expect([valuesOf(recording), labelsAt(recording.spans, [0, 1])]).toEqual([{ "obs.fx": [1.5, 3] }, ["a", "b"]]);
});
