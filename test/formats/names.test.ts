import { expect, test } from "vitest";
import { createRecording } from "../../src/index.ts";
import { chooseChannels } from "../../src/recording/channels.ts";
import { createRenamer, matchNames } from "../../src/recording/names.ts";

const recordingOf = (names) =>
  createRecording({ name: "run", times: [0, 1], channels: names.map((name) => [name, [3, 7]]) });

test.each([
  ["/ft.wrench.force.x", "/ft/wrench/force/x"],
  ["/ft.wrench.force.x", "field.wrench.force.x"],
  ["/joint_states.elbow.effort", "elbow.effort"],
  ["/command.data.0", "field.data0"],
  ["/command.data.0", "/command/data[0]"],
  ["/turtle/pose.x", "field.x"],
  ["observation.state.elbow.pos", "Elbow.pos"],
])("%s and %s are one signal, either way round", (one, other) => {
  expect([matchNames([one], ["z", other], "run"), matchNames([other], ["z", one], "run")]).toEqual([[1], [1]]);
});

test("another topic, or a bare last word, is not the same signal", () => {
  expect(matchNames(["/left.force.x", "/ft.wrench.force.y"], ["/right.force.x", "y"], "run")).toEqual([-1, -1]);
});

test("a name that fits two channels is refused", () => {
  expect(() => matchNames(["force.x"], ["/left.force.x", "/right.force.x"], "run")).toThrow(
    /could be \/left.force.x or \/right/,
  );
  expect(() => matchNames(["/left.force.x", "/right.force.x"], ["force.x"], "run")).toThrow(/"force.x" could be/);
});

test("--rename takes a whole name, its end, or its topic", () => {
  const rename = createRenamer({ "/ft": "/left", "force.x": "fx", Old: "new" });
  expect(["/ft.torque.x", "/ft2.force.x", "old", "other"].map(rename)).toEqual([
    "/left.torque.x",
    "fx",
    "new",
    "other",
  ]);
});

test("signals are chosen, and bookkeeping is not", () => {
  const signals = [
    "/real_time/ft.wrench.force.x",
    "observation.state.kLeftHandIndex",
    "index_finger",
    "/motor.i",
    "Fx (N/m)",
  ];
  const others = [
    "/ft.header.seq",
    "/imu.orientation_covariance.3",
    "/rosout.level",
    "task_index",
    "Unnamed: 0",
    "next.done",
  ];
  expect(chooseChannels([recordingOf([...signals, ...others])])).toEqual(signals);
});

test("--channels needs no topic, and a topic alone means its signals", () => {
  const recording = recordingOf(["/ft.header.seq", "/ft.force.x", "/ft.torque.x", "/js.hip.effort"]);
  expect(chooseChannels([recording], ["force.*", "effort"])).toEqual(["/ft.force.x", "/js.hip.effort"]);
  expect(chooseChannels([recording], ["/ft"])).toEqual(["/ft.force.x", "/ft.torque.x"]);
  expect(chooseChannels([recording], ["seq"])).toEqual(["/ft.header.seq"]);
});

test.each(["/dockhand", "/left"])("what a monitor published under %s is bookkeeping", (namespace) => {
  const signals = ["/signals.fx", "/detector.confidence", "/dockhand/ft.force.x"];
  const outputs = ["guard", "confidence", "alarm"].map((topic) => `${namespace}/${topic}.data`);
  expect(chooseChannels([recordingOf([...signals, ...outputs, "/dockhand/status.guard"])])).toEqual(signals);
});
