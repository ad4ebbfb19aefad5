import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { stringify } from "yaml";
import { stampOf } from "../../../src/ros/messages.ts";
import { startBridge } from "../../ros/bridge.ts";
import { collect, connect, eventually } from "../../ros/contract.ts";
import { root } from "../../support.ts";
import { folder, startDockhand, startMaster, startRospy } from "./processes.ts";

const POLICY = ["--policy", join(root, "dist/default-policy.json")];
let files = 0;

function robotFile(settings) {
  const path = join(folder, `robot-${files++}.yaml`);
  writeFileSync(
    path,
    stringify({ format: "dockhand-robot", version: 1, omni: { strutDegrees: [60, 180, 300] }, ...settings }),
  );
  return path;
}

async function startSim(url, settings, ...args) {
  const sim = startDockhand("dock", "sim", "--ros", url, "--robot", robotFile(settings), "--json", ...args);
  await eventually(() => expect(sim.stderr).toContain("The simulated robot is on"));
  return sim;
}

async function expectDocked(sim, holding) {
  const truth = JSON.parse((await sim.stop()).stdout);
  expect(truth).toMatchObject({ holding, collided: false });
  expect(truth.errorMm).toBeLessThan(20);
  expect(truth.headingErrorDeg).toBeLessThan(3);
  return truth;
}

test("a whole mission docks and picks, with `dock sim` and `dock run` on a ROS 1 master", async () => {
  const { url } = await startMaster();
  const watcher = await connect(url);
  const [phases, results] = ["phase", "result"].map((name) =>
    collect(watcher, `/dockhand/dock/${name}`, "std_msgs/String"),
  );
  const sim = await startSim(url, {}, "--seed", 1);
  const commands = collect(watcher, "/cmd_vel", "geometry_msgs/Twist");
  const [record, report] = ["mission.csv", "mission.html"].map((name) => join(folder, name));
  const run = await startDockhand(
    "dock",
    "run",
    "--ros",
    url,
    "--robot",
    robotFile({}),
    ...POLICY,
    "--record",
    record,
    "--report",
    report,
  ).ended;
  expect(run).toMatchObject({ status: 0, stdout: expect.stringContaining("picked") });
  console.log(run.stdout, await expectDocked(sim, true));

  expect(phases.map(({ data }) => data)).toEqual(
    expect.arrayContaining(["search", "approach", "dock", "pick", "done"]),
  );
  expect(results.at(-1).data).toBe("picked");
  expect(commands.filter(({ linear, angular }) => Math.abs(linear.x) > 0.3 || Math.abs(angular.z) > 0.8727)).toEqual(
    [],
  );
  expect(readFileSync(record, "utf8")).toMatch(/,search\n.*,pick\n$/s);
  expect(readFileSync(report, "utf8")).toContain("data:image/jpeg");
});

test("over ROS 2's rosbridge it docks to a charger by a detector's pose, with JPEG frames and TwistStamped", async () => {
  const bridge = await startBridge(2);
  onTestFinished(() => bridge.stop());
  const ros = { omni: "/omni/image_raw/compressed", dockPose: "/detected_dock_pose" };
  const station = { task: "charge" };
  const sim = await startSim(bridge.url, { station, ros: { ...ros, stamped: true } }, "--near");
  const second = await startDockhand("dock", "sim", "--ros", bridge.url).ended;
  expect(second).toMatchObject({ status: 2, stderr: expect.stringContaining("already publishes /odom") });
  // The simulated board is red, so only the detector can find it.
  const robot = robotFile({ station, ros, landmark: { colour: [20, 220, 20] } });
  const run = await startDockhand("dock", "run", "--ros", bridge.url, "--robot", robot).ended;
  expect(run).toMatchObject({ status: 0, stdout: expect.stringContaining("docked") });
  console.log(run.stdout, await expectDocked(sim, false));
  expect(bridge.refused).toEqual([]);
});

describe("a robot at full speed stops within 0.5 s", () => {
  test.each([
    ["its camera's publisher is killed", "stale-frames", ({ camera }) => camera.child.kill("SIGKILL")],
    ["its camera's publisher hangs", "stale-frames", ({ camera }) => camera.child.kill("SIGSTOP")],
    ["Ctrl-C is pressed", "cancelled", ({ run }) => run.child.kill("SIGINT")],
  ])("when %s", async (name, outcome, strike) => {
    const { url } = await startMaster();
    const camera = startRospy(url, "relay", "/sim/omni", "/omni/image_raw");
    await startSim(url, { ros: { omni: "/sim/omni", aimSeconds: 0.5 } }, "--seed", 7);
    const watcher = await connect(url);
    const run = startDockhand("dock", "run", "--ros", url, "--robot", robotFile({}), ...POLICY);
    const odometry = collect(watcher, "/odom", "nav_msgs/Odometry");
    const commands = [];
    let struck = null;
    watcher.subscribe("/cmd_vel", {
      type: "geometry_msgs/Twist",
      onMessage({ linear, angular }) {
        if (struck)
          commands.push({ isZero: linear.x === 0 && angular.z === 0, seconds: (performance.now() - struck.at) / 1000 });
        else if (run.stderr.includes("approach") && odometry.at(-1)?.twist.twist.linear.x > 0.25) {
          struck = { at: performance.now(), step: odometry.length - 1 };
          strike({ camera, run });
        }
      },
    });
    expect(await run.ended).toMatchObject({ status: 1, stdout: expect.stringContaining(outcome) });

    const stop = commands[commands.findLastIndex(({ isZero }) => !isZero) + 1];
    const isMoving = ({ twist: { twist } }) => twist.linear.x !== 0 || twist.angular.z !== 0;
    await eventually(() => expect(isMoving(odometry.at(-1))).toBe(false));
    // Each message's speed is that of the step before its stamp.
    const standstill = Number(stampOf(odometry.findLast(isMoving)) - stampOf(odometry[struck.step])) / 1e9;
    console.log(
      `When ${name}: zero speed after ${stop.seconds.toFixed(3)} s, standstill after ${standstill.toFixed(1)} s.`,
    );
    expect(stop.seconds).toBeLessThan(0.5);
    // A hang shows only by the silence, and braking then comes on top of that.
    if (!name.includes("hangs")) expect(standstill).toBeLessThan(0.501);
  });
});
