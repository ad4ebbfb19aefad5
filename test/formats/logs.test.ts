import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { writeLabels } from "../../src/formats/mcap/labels.ts";
import { createRecording, labelsAt, readRecordings } from "../../src/node.ts";
import { range } from "../../src/numeric/statistics.ts";
import { chooseChannels } from "../../src/recording/channels.ts";
import { table } from "../segmentation/task.ts";
import { scratchFolders } from "../support.ts";
import { at, fillDb3, messagesOf, START, WRITERS, writeMcap } from "./logs.ts";

const scratch = scratchFolders();
const columns = table(1);
const truth = createRecording(columns);
const channel = ({ channels }, name) => channels.find((each) => each.name === name);
const force = (recording) => [...channel(recording, "/arm/ft.wrench.force.x").values];
const read = async (path, options) => (await readRecordings(path, options))[0];
const near = (spans, shift = 0) =>
  spans.map(({ start, end, label }) => ({
    start: expect.closeTo(start + shift, 6),
    end: expect.closeTo(end + shift, 6),
    label,
  }));

describe.each(Object.entries(WRITERS))("%s", (ending, write) => {
  const saved = async (messages, name = "run") => {
    const path = join(scratch(), `${name}.${ending}`);
    await write(path, messages);
    return path;
  };

  test("each number is a channel, the signals are chosen, and labels come from a topic", async () => {
    const path = await saved(messagesOf(columns));
    const recording = await read(path);
    expect(force(recording)).toEqual(columns.channels.force);
    expect(recording).toMatchObject({ clock: { originNanoseconds: START }, spans: near(truth.spans), repairs: [] });
    expect(chooseChannels([recording])).toHaveLength(6);
    expect(readdirSync(join(path, ".."))).toEqual([`run.${ending}`]);
  });

  test("--time header.stamp moves the labels with the samples", async () => {
    const recording = await read(await saved(messagesOf(columns)), { time: "header.stamp" });
    expect(recording.rowTimes[0]).toBe(50);
    expect(recording.spans).toEqual(near(truth.spans, 50));
  });

  test("F5: joints go by name in each message, and an empty effort is no channel", async () => {
    const header = { seq: 0, stamp: { sec: 0, nsec: 0 }, frame_id: "" };
    const joints = (i, name, position) => [
      "/js",
      "sensor_msgs/JointState",
      at(i),
      { header, name, position, velocity: [], effort: [] },
    ];
    const recording = await read(
      await saved([
        joints(0, ["hip", "knee"], [1, 2]),
        joints(1, ["knee", "hip"], [20, 10]),
        joints(2, ["knee"], [200]),
      ]),
    );
    expect(chooseChannels([recording])).toEqual(["/js.hip.position", "/js.knee.position"]);
    expect([...channel(recording, "/js.hip.position").values]).toEqual([1, 10]);
    expect([...channel(recording, "/js.knee.position").values]).toEqual([2, 20, 200]);
  });

  test("F7: cut anywhere, what is whole is read, and the cut is reported", async () => {
    const path = await saved(messagesOf(columns));
    const bytes = readFileSync(path);
    const readsTheStart = async (percent) => {
      writeFileSync(path, bytes.subarray(0, (percent * bytes.length) / 100));
      const recording = await read(path);
      const values = force(recording).slice(0, -1);
      expect(values).toEqual(columns.channels.force.slice(0, values.length));
      expect(values.length).toBeGreaterThan(((percent - 25) / 100) * columns.times.length);
      expect(recording.repairs.join()).toMatch(/cut short at byte|unreadable after/);
    };
    await fc.assert(fc.asyncProperty(fc.integer({ min: 40, max: 85 }), readsTheStart), { numRuns: 10 });
  });

  test("F9: a topic that cannot be decoded costs the others nothing", async () => {
    const odd = range(3).map((i) => ["/odd", "acme/Thing", at(i), Uint8Array.of(0, 1, 0, 0)]);
    expect(force(await read(await saved([...odd, ...messagesOf(columns)])))).toEqual(columns.channels.force);
  });

  test("only the topics that are asked for are decoded, on the whole log's clock", async () => {
    const other = range(20).map((i) => ["/other", "std_msgs/Float64", at(i - 1), { data: i }]);
    const recording = await read(await saved([...other, ...messagesOf(columns)]), { channels: ["force.x"] });
    expect(recording.channels.map(({ name }) => name)).toEqual(["/arm/ft.wrench.force.x"]);
    expect(recording.rowTimes).toHaveLength(columns.times.length);
    expect(recording.rowTimes[0]).toBe(1);
  });

  test("a log of strings, and a file of something else, each say so", async () => {
    const path = await saved([["/chat", "std_msgs/String", at(0), { data: "hello" }]]);
    await expect(read(path)).rejects.toThrow(/holds no numeric signal/);
    writeFileSync(path, "time,fx\n0,1\n1,2\n".repeat(100));
    await expect(read(path)).rejects.toThrow(/is not (a|an) /);
  });
});

test("F9: a rosbag2 folder's split files are one recording, whatever metadata.yaml names", async () => {
  const folder = join(scratch(), "take");
  const messages = messagesOf(columns);
  mkdirSync(folder);
  writeFileSync(join(folder, "metadata.yaml"), "rosbag2_bagfile_information:\n  relative_file_paths: [gone.mcap]\n");
  for (const i of range(12)) await writeMcap(join(folder, `new_${i}.mcap`), messages.slice(40 * i, 40 * (i + 1)));
  const recordings = await readRecordings(join(folder, ".."));
  expect(recordings).toMatchObject([{ name: "take", repairs: [] }]);
  expect(force(recordings[0])).toEqual(columns.channels.force);
});

test("a .db3 whose recorder died is read with its journal, and neither is changed", async () => {
  const [live, folder] = [join(scratch(), "run.db3"), scratch()];
  const database = fillDb3(live, messagesOf(columns), "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL");
  for (const end of ["", "-wal"]) copyFileSync(live + end, join(folder, `run.db3${end}`));
  database.close();
  const contents = () => readdirSync(folder).map((name) => readFileSync(join(folder, name), "base64"));
  const before = contents();
  expect(force(await read(folder))).toEqual(columns.channels.force);
  expect(contents()).toEqual(before);
  expect(force(await read(live))).toEqual(columns.channels.force);
});

test("a damaged chunk is left out and reported", async () => {
  const path = join(scratch(), "run.mcap");
  await writeMcap(path, messagesOf(columns), { useMessageIndex: false });
  const bytes = readFileSync(path);
  bytes[bytes.indexOf("tool", bytes.length / 2) + 20] ^= 0xff;
  writeFileSync(path, bytes);
  const recording = await read(path);
  expect(recording.repairs).toEqual([expect.stringMatching(/checksum/)]);
  expect(columns.channels.force).toEqual(expect.arrayContaining(force(recording)));
});

test("F3: a log whose clock is reset is refused, not interleaved", async () => {
  const path = join(scratch(), "run.mcap");
  await writeMcap(path, [...messagesOf(columns), ...messagesOf(columns)]);
  await expect(read(path)).rejects.toThrow(/on \/arm\/ft the clock goes back/);
});

test("labels written as MCAP read back at the same nanoseconds", async () => {
  const path = join(scratch(), "run.suggested.mcap");
  const roundTrips = async (rows) => {
    const labels = rows.map(([label]) => label);
    const guard = Float64Array.from(rows, ([, value]) => value + 0);
    const recording = createRecording({
      name: "run",
      times: rows.map((_, i) => (i * 1_000_003) / 1e9),
      channels: {},
      labels,
    });
    const clock = { unit: "ns", originNanoseconds: START };
    await writeLabels(
      path,
      { ...recording, clock },
      { labels, guard, confidence: guard, alarm: new Uint8Array(rows.length) },
    );
    const back = await read(path, { labels: "subtask" });
    expect(back).toMatchObject({ clock, rowTimes: recording.rowTimes, spans: recording.spans });
    expect(channel(back, "/dockhand/status.guard").values).toEqual(guard);
  };
  const row = fc.tuple(
    fc.constantFrom("=SUM(A1)", "<b>", 'a"b', "drück"),
    fc.double({ noNaN: true, noDefaultInfinity: true }),
  );
  await fc.assert(fc.asyncProperty(fc.array(row, { minLength: 2 }), roundTrips), { numRuns: 30 });
});

test("a monitor's sub-tasks are not labels, under any namespace, unless they are asked for", async () => {
  const path = join(scratch(), "run.mcap");
  const published = [
    ...["guard", "confidence", "alarm"].map((topic) => [`/left/${topic}`, "std_msgs/Float64", at(0), { data: 1 }]),
    ...["/left", "/dockhand"].map((name) => [`${name}/subtask`, "std_msgs/String", at(0), { data: "guess" }]),
  ];
  await writeMcap(path, [...published, ...messagesOf({ ...columns, labels: undefined })]);
  expect((await read(path)).spans).toEqual([]);
  expect((await read(path, { labels: "/left/subtask" })).spans).toMatchObject([{ label: "guess" }]);
});

test("with --time header.stamp, messages whose stamps were never set do not carry the labels off", async () => {
  const path = join(scratch(), "run.mcap");
  const point = (topic, seconds, sec) => [
    topic,
    "geometry_msgs/PointStamped",
    at(seconds),
    { header: { stamp: { sec, nanosec: 0 }, frame_id: "" }, point: { x: 1, y: 2, z: 3 } },
  ];
  const label = (seconds, data) => ["/label", "std_msgs/String", at(seconds), { data }];
  const points = range(4).flatMap((i) => [point("/unset", i, 0), point("/tool", i, i && 1_700_000_000 + i)]);
  await writeMcap(path, [label(0, "a"), label(2, "b"), ...points]);
  const { spans, channels } = await read(path, { time: "header.stamp" });
  expect(labelsAt(spans, channels[0].times)).toEqual(["a", "b", "b"]);
});
