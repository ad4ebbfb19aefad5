import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { createRecording, segment, simulatePegInHole, train, writeModel } from "../../../src/node.ts";
import { range } from "../../../src/numeric/statistics.ts";
import { eventually, linkContract } from "../../ros/contract.ts";
import { folder, startDockhand, startMaster, startRospy } from "./processes.ts";

describe("a ROS 1 master", () => linkContract(1, startMaster));

const NAMES = ["force", "torque"].flatMap((part) => ["x", "y", "z"].map((axis) => `/wrist.wrench.${part}.${axis}`));
const changes = (values) => values.filter((value, i) => value !== values[i - 1]);

/** A simulated run's wrench at 500 Hz, named as a bag would name it. */
async function wrenchRun(options) {
  const { recording, faultSeconds } = await simulatePegInHole(options);
  const times = range(5 * (recording.rowTimes.length - 1)).map((i) => i / 500);
  const fine = ({ values }) =>
    times.map((_, i) => values[Math.floor(i / 5)] * (1 - (i % 5) / 5) + (values[Math.floor(i / 5) + 1] * (i % 5)) / 5);
  const channels = NAMES.map((name, c) => [name, fine(recording.channels[c])]);
  const csv = [["time", ...NAMES], ...times.map((time, i) => [time, ...channels.map(([, values]) => values[i])])].join(
    "\n",
  );
  return { ...createRecording({ name: recording.name, times, channels }), spans: recording.spans, faultSeconds, csv };
}

test("rospy replays a wrench at 500 Hz into `monitor`, and hears the right sub-tasks and an alarm for the jam", async () => {
  const { model } = train(await Promise.all(range(10).map((run) => wrenchRun({ seed: 1, run }))));
  await writeModel(join(folder, "task.json"), model);
  const runs = [await wrenchRun({ seed: 5, run: 0 }), await wrenchRun({ seed: 5, run: 0, fault: "jam" })];
  const paths = runs.map(({ name }) => join(folder, `${name}.csv`));
  for (const [i, { csv }] of runs.entries()) writeFileSync(paths[i], csv);

  const { url } = await startMaster();
  const replay = startRospy(url, "replay", ...paths);
  await eventually(() => expect(replay.stdout).toContain("ready"));
  const monitor = startDockhand("monitor", "-m", join(folder, "task.json"), "--ros", url, "--silence", 5);
  await eventually(() => expect(monitor.stdout).toContain("subtask"));
  const listening = execFileSync("ss", ["-Hltnp"], { encoding: "utf8" })
    .split("\n")
    .filter((line) => line.includes(`pid=${monitor.child.pid},`));
  expect(listening.map((line) => line.split(/\s+/)[3].replace(/:\d+$/, ""))).toEqual(["127.0.0.1", "127.0.0.1"]);

  const { hertz, heard } = JSON.parse((await replay.ended).stdout.split("\n")[1]);
  const { stdout, status } = await monitor.stop();
  const said = (run, topic) => heard.filter((each) => each.run === run && each.topic === topic && each.data !== "");
  const [good, jam] = runs.map((run) => segment(model, run, { live: true }));
  expect(Math.min(...hertz)).toBeGreaterThan(480);
  expect(changes(said(0, "subtask").map(({ data }) => data))).toEqual(runs[0].spans.map(({ label }) => label));
  expect(said(0, "alarm").map(({ data }) => data)).not.toContain(true);
  expect(said(0, "heartbeat").length).toBeGreaterThan(5 * runs[0].rowTimes.at(-1));
  const alarm = said(1, "alarm").find(({ data }) => data);
  expect(alarm.time).toBeGreaterThan(runs[1].faultSeconds);
  expect(alarm.time).toBeLessThan(runs[1].faultSeconds + 1.5);
  expect(said(1, "reason")[0].data).toBe(jam.alarms[0].message);

  const events = stdout.trim().split("\n").map(JSON.parse);
  const subtasks = events.filter(({ event }) => event === "subtask");
  expect(subtasks.map(({ label }) => label)).toEqual([...good.spans, ...jam.spans].map(({ label }) => label));
  for (const [i, { start }] of good.spans.entries()) expect(subtasks[i].time - subtasks[0].time).toBeCloseTo(start, 4);
  expect(status).toBe(0);
  console.log(
    `At ${hertz.map(Math.round)} Hz; the alarm was heard ${(alarm.time - jam.alarms[0].start).toFixed(3)} s after its sample.`,
  );
});
