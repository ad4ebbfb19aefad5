import { expect, onTestFinished, test } from "vitest";
import { createRecording, Monitor, train } from "../../src/index.ts";
import { range } from "../../src/numeric/statistics.ts";
import { monitorTopics } from "../../src/ros/index.ts";
import { headerAt } from "../../src/ros/messages.ts";
import { topicsFor } from "../../src/ros/monitor/listener.ts";
import { Merger } from "../../src/ros/monitor/merger.ts";
import { ORDER, table } from "../segmentation/task.ts";
import { startBridge } from "./bridge.ts";
import { collect, connect, eventually, getThrough } from "./contract.ts";

const NAMES = ["/ft.wrench.force.x", "/joint_states.slide.velocity"];
const logged = ({ channels, ...rest }) =>
  createRecording({ ...rest, channels: Object.values(channels).map((values, c) => [NAMES[c], values]) });
const { model } = train(range(5).map((seed) => logged(table(seed))));

async function follow(version, options = {}) {
  const bridge = await startBridge(version);
  onTestFinished(() => bridge.stop());
  const robot = await connect(bridge.url);
  const wrench = await robot.advertise("/ft", { type: "geometry_msgs/WrenchStamped" });
  const joints = await robot.advertise("/joint_states", { type: "sensor_msgs/JointState" });
  const heard = Object.fromEntries(
    ["subtask", "alarm", "reason", "heartbeat"].map((name) => [name, collect(robot, `/dockhand/${name}`)]),
  );
  const [events, rows, stop] = [[], [], new AbortController()];
  const done = monitorTopics(await connect(bridge.url), model, {
    signal: stop.signal,
    onEvent: (event) => events.push(event),
    onRow: (time) => rows.push(time),
    ...options,
  });
  done.catch(() => {});
  onTestFinished(() => stop.abort());
  /** The joints change their order from one message to the next. */
  const send = (time, force, speed, i = 0) => {
    const header = headerAt(1000 + time);
    const order = (pair) => (i % 2 ? pair.reverse() : pair);
    wrench({ header, wrench: { force: { x: force } } });
    joints({ header, name: order(["slide", "other"]), velocity: order([speed, 7]) });
  };
  return { robot, heard, events, rows, stop, done, send };
}

test.each([1, 2])("two topics of ROS %i give the labels of the same samples in a table", async (version) => {
  const { heard, events, rows, send, stop, done } = await follow(version, { silenceSeconds: 60 });
  const { times, channels } = table(9);
  await getThrough(() => send(0, channels.force[0], channels.speed[0]), undefined, rows);
  for (const i of range(times.length).slice(1)) send(times[i], channels.force[i], channels.speed[i], i);
  await eventually(() => expect(rows.at(-1)).toBeCloseTo(times.at(-1), 5));

  const expected = [];
  const monitor = new Monitor(model, { onEvent: (event) => expected.push(event) });
  for (const [i, time] of times.entries()) monitor.push(time, [channels.force[i], channels.speed[i]]);
  const brief = ({ event, label, time }) => [event, label, time.toFixed(3)];
  expect(events.filter(({ event }) => event === "subtask").map(brief)).toEqual(expected.map(brief));
  expect(expected.map(({ label }) => label)).toEqual(ORDER);

  await eventually(() =>
    expect([heard.subtask.at(-1), heard.alarm.at(-1), heard.heartbeat.at(-1)]).toEqual([
      { data: "leave" },
      { data: false },
      {},
    ]),
  );
  stop.abort();
  await done;
  await eventually(() =>
    expect([heard.alarm.at(-1).data, heard.reason.at(-1).data]).toEqual([true, "The monitor has stopped."]),
  );
});

test("a topic that never comes, falls silent or hangs is an alarm, and a reset does not hide it", async () => {
  const { robot, heard, events, send } = await follow(2);
  const reason = (pattern, publish = () => {}) =>
    eventually(() => {
      publish();
      expect(heard.reason.at(-1)?.data).toMatch(pattern);
    });
  let time = 0;
  const live = () => {
    time += 0.002;
    send(time, Math.sin(999 * time) / 3, time + Math.sin(777 * time) / 50);
  };
  await reason(/^Nothing has arrived on \/ft/);
  expect(heard.alarm.map(({ data }) => data)).not.toContain(false);
  await reason(/^$/, live);
  await reason(/^No message on \/ft; expected one at least every 0\.\d+ s/);
  await reason(/^$/, live);
  await reason(/stamps on \/ft have stopped/, () => send(time, 0, 0));

  (await robot.advertise("/dockhand/reset", { type: "std_msgs/Empty" }))({});
  await eventually(() => expect(events.find(({ event }) => event === "restart")?.alarm.kind).toBe("lost"));
});

test("topics without one of the model's channels are refused, with what they have", async () => {
  const { done, send, rows } = await follow(2, { topics: ["/ft"], silenceSeconds: 60 });
  await getThrough(() => send(0, 1, 1), undefined, rows);
  await expect(done).rejects.toThrow(/no channel "\/joint_states.slide.velocity".*\/ft.wrench.force.x/);
});

test("topics come from the channels' names, after renaming", () => {
  expect(topicsFor(NAMES, { rename: { "/left/ft": "/ft" } })).toEqual(["/left/ft", "/joint_states"]);
  expect(topicsFor(["fx"], { rename: { "/ft.wrench.force.x": "fx" } })).toEqual(["/ft"]);
  expect(() => topicsFor(["fx"], {})).toThrow(/--topics/);
  expect(() => topicsFor(["fx"], { topics: ["wrench"] })).toThrow(/"wrench" is not a topic's name/);
});

test("rows are merged by stamp, whichever comes first, and a topic on another clock is moved to the first one's", () => {
  const out = [];
  const merger = new Merger(3, (time, row) => out.push([Number(time.toFixed(3)), ...row]));
  merger.add(0, 10.004, [1], 0);
  merger.add(1, 10.002, [2], 0.001);
  merger.add(2, 5000, [3], 0.002);
  expect(out).toEqual([[10.002, 2]]);
  merger.tick(0.019);
  expect(out.length).toBe(1);
  merger.add(1, undefined, [4], 0.019);
  merger.tick(0.05);
  expect(out.slice(1)).toEqual([
    [10.004, 1],
    [10.006, 3],
    [10.023, 4],
  ]);
});
