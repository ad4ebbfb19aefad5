/** Other people's files, against what independent readers found in them. */
import { execFileSync } from "node:child_process";
import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { describe, expect, test } from "vitest";
import { formatRecording } from "../../src/formats/csv/write.ts";
import { formatStamp, nanosecondsAt } from "../../src/formats/stamps.ts";
import { readRecordings, segment, train, writeModel } from "../../src/node.ts";
import { sum } from "../../src/numeric/statistics.ts";
import { chooseChannels } from "../../src/recording/channels.ts";
import { demonstrations, ORDER, run } from "../segmentation/task.ts";
import { dockhand, root, scratchFolders, sharedData } from "../support.ts";

const scratch = scratchFolders();
const logs = join(sharedData, "logs");
const files = Object.entries(JSON.parse(readFileSync(join(logs, "expected.json"), "utf8")));
const read = (file, options) => readRecordings(join(logs, file), options);
const close = (value) => expect.closeTo(value, 9);

/** The independent readers number what dockhand names, so an index stands for any name. */
function candidates(channels, field) {
  const words = field
    .replace(/^field\./, "")
    .split(/[./]|(?<=[a-z])(?=\d+$)/)
    .filter((part) => !/^\d*$/.test(part));
  return channels.filter(({ name }) => words.every((word) => name.toLowerCase().includes(word.toLowerCase())));
}

function expectValues(first, last, expected) {
  for (const [channels, values, place] of [
    [first, expected.first, 0],
    [last, expected.last, -1],
  ]) {
    for (const [field, value] of Object.entries(values ?? {})) {
      const found = candidates(channels, field.replace(/^data\/demo_0\//, "")).map(({ values }) => values.at(place));
      expect(found, field).toContainEqual(close(value));
    }
  }
}

const UNDECODED = /Image|DynamicJointState|String$/;

describe.each(files.filter(([, { topics }]) => topics))("%s", (file, { topics }) => {
  const decoded = Object.entries(topics).filter(([, { type, count }]) => count > 0 && !UNDECODED.test(type));
  test.each(decoded)("%s", async (topic, expected) => {
    const [{ channels, clock, rowTimes }] = await read(file, { channels: [`${topic}.*`] });
    expect(rowTimes).toHaveLength(expected.count);
    const ends = [rowTimes[0], rowTimes.at(-1)].map((time) => String(nanosecondsAt(time, clock)));
    expect(ends).toEqual([expected.first_log_ns, expected.last_log_ns]);
    expectValues(channels, channels, expected);
  });
});

test.each(files.filter(([file, { topics }]) => !topics && !file.includes("/meta/")))("%s", async (file, expected) => {
  const recordings = await read(file);
  const rows = recordings.map(({ rowTimes }) => rowTimes.length);
  const byPart = expected.rows_by_demo ?? expected.rows_by_episode;
  if (byPart) expect(rows).toEqual(Object.values(byPart));
  else expect(sum(rows)).toBe(expected.rows);
  const [first, last] = [recordings[0], expected.rows_by_demo ? recordings[0] : recordings.at(-1)];
  if (expected.first_time !== undefined) {
    const ends = [formatStamp(first.rowTimes[0], first.clock), formatStamp(last.rowTimes.at(-1), last.clock)];
    expect(ends.map(Number)).toEqual([expected.first_time, expected.last_time].map(Number));
  }
  expectValues(first.channels, last.channels, expected);
});

test.each(["ros2-mcap/talker-zstd", "ros2-db3/file-zstd", "json-proto-mcap/camera-json.mcap"])(
  "%s has no signal, and says so",
  (file) => {
    expect(dockhand("inspect", join(logs, file)).stderr).toMatch(/holds no numeric signal/);
  },
);

test("a model from a ROS 1 bag gives the same labels on each conversion of it", async () => {
  const [bag] = await read("ros1-bag/iiwa_wrench.bag");
  const spans = [
    { start: 0, end: 14, label: "free" },
    { start: 14, end: 90, label: "contact" },
  ];
  const { model } = train([{ ...bag, spans }]);
  const conversions = await read("derived");
  expect(conversions).toHaveLength(5);
  expect(chooseChannels([bag, ...conversions])).toHaveLength(6);
  for (const each of conversions) expect(segment(model, each).spans).toEqual(segment(model, bag).spans);
});

test("the Python example prints the sub-tasks", async () => {
  const folder = scratch();
  await writeModel(join(folder, "task.json"), train(demonstrations(3)).model);
  writeFileSync(join(folder, "new.csv"), formatRecording(run(9)));
  symlinkSync(join(root, "dist/cli/main.js"), join(folder, "dockhand"));
  const env = { ...process.env, PATH: folder + delimiter + process.env.PATH };
  const output = execFileSync("python3", [join(root, "examples/label.py"), "task.json", "new.csv"], {
    cwd: folder,
    env,
    encoding: "utf8",
  });
  expect(
    output
      .trim()
      .split("\n")
      .map((line) => line.split("\t")[3]),
  ).toEqual(ORDER);
});
