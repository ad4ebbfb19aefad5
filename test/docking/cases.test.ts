// Situations that other docking systems have been reported to get wrong.
import { describe, expect, test } from "vitest";
import { learnedController } from "../../src/docking/controllers.ts";
import { DEGREE } from "../../src/docking/geometry.ts";
import { viewPicture } from "../../src/docking/index.ts";
import { hideStation, PICKED, policy, scene } from "./scenes.ts";

const CHARGER = { station: { task: "charge" } };

describe("D1: the landmark is lost", () => {
  test("for a moment, and the robot carries on by odometry", async () => {
    const { robot, run, offset } = scene([-1.2, 0.2, 0]);
    hideStation(robot, () => offset().x > -0.5 && offset().x < -0.1);
    expect(await run()).toMatchObject({ ...PICKED, retries: [] });
  });

  test("behind a strut", async () => {
    expect(await scene([-1.3, 0, -60]).run()).toMatchObject({ ...PICKED, retries: [] });
  });

  test("for good, and it retries, searches and fails with a code", async () => {
    const { robot, run, offset } = scene([-1.2, 0.2, 0]);
    let isLost = false;
    hideStation(robot, () => (isLost ||= offset().x > -0.4));
    const { phases, ...result } = await run({ timeoutSeconds: 30 });
    expect(result).toMatchObject({
      outcome: "timed-out",
      retries: ["lost-landmark", "lost-landmark"],
      collided: false,
    });
    expect(phases.at(-1)).toBe("search");
  });
});

test("D2: late and flickering frames cause no oscillation", async () => {
  const { robot, run, offset } = scene([-1, 0.25, 0], { conditions: { delaySeconds: 0.3, lostFrames: 0.2 } });
  hideStation(robot, ({ timeSeconds }) => Math.round(10 * timeSeconds) % 3 === 0);
  const sides = [];
  expect(await run({ onStep: (phase) => phase === "dock" && sides.push(offset().y) })).toMatchObject({
    ...PICKED,
    retries: [],
  });
  expect(Math.min(...sides)).toBeGreaterThan(-0.01);
});

describe("D3: an arrival that is not square is not reported as docked", () => {
  const straightOn = () => ({ curvature: 0 });

  test("it backs off and tries again", async () => {
    let hasFailed = false;
    const controller = (offset) => (hasFailed ? learnedController(policy.steering) : straightOn)(offset);
    const result = await scene([-0.8, 0.2, -10]).run({ controller, onRetry: () => (hasFailed = true) });
    expect(result).toMatchObject(PICKED);
    expect(result.phases).toEqual(["search", "approach", "dock", "back-off", "approach", "dock", "pick"]);
  });

  test("contact is no proof, and the retries run out", async () => {
    const { robot, run, offset } = scene([-0.8, 0.2, -10], { robot: CHARGER });
    const sense = robot.sense.bind(robot);
    robot.sense = async () => ({ ...(await sense()), bumped: offset().x > -0.03 });
    const { outcome, retries } = await run({ controller: straightOn, retries: 0 });
    expect({ outcome, retries }).toEqual({ outcome: "misaligned", retries: [] });
  });
});

test("D4: it arrives although the motors ignore small commands", async () => {
  expect(await scene([-1.2, -0.4, 90], { conditions: { deadBandMetresPerSecond: 0.04 } }).run()).toMatchObject(PICKED);
});

test.each([0.45, 1.7])("D5: at an exposure of %f with a cast, a larger look-alike does not win", async (level) => {
  const arrange = ({ landmark }, at) => ({
    furniture: [[{ ...landmark, ...at(-1.5, 1.1, 90), width: 0.6, top: 0.3 }]],
  });
  const conditions = { exposure: [level, level], cast: 0.15 };
  expect(await scene([-1.5, 0, 90], { conditions, arrange }).run()).toMatchObject({ ...PICKED, retries: [] });
});

test.each([
  ["beside the dock", [-0.1, 0.5, -90]],
  ["facing away", [-0.3, 0, 180]],
  ["too close to turn", [0.04, 0.15, 0]],
])("D6: it starts %s", async (_, start) => {
  expect(await scene(start).run()).toMatchObject(PICKED);
});

describe("D7: a person", () => {
  test("steps into the final approach, and the robot stops and waits", async () => {
    const arrange = (_, at) => ({ walk: [at(0.05, 1.9), at(0.05, 0)] });
    const { run, commands } = scene([-1.1, 0, 0], { arrange });
    expect(await run()).toMatchObject(PICKED);
    const moving = commands.map(({ metresPerSecond }) => Number(metresPerSecond > 0)).join("");
    expect(moving).toMatch(/10{20,}1/);
  });

  test("stays in the way, and the robot goes round", async () => {
    const arrange = (_, at) => ({ walk: [at(-1.5, 0), at(-1.5, 0.01)] });
    expect(await scene([-2.3, 0, 0], { arrange }).run()).toMatchObject(PICKED);
  });
});

describe("D8: it gives up in bounded time", () => {
  test("when there is no dock", async () => {
    const arrange = ({ landmark }) => ({ landmark: { ...landmark, colour: [30, 30, 30] } });
    const { outcome, seconds, collided } = await scene([-2, 0, 0], { arrange }).run({ searchSeconds: 20 });
    expect({ outcome, collided }).toEqual({ outcome: "not-found", collided: false });
    expect(seconds).toBeLessThan(25);
  });

  test("when the controller circles", async () => {
    const result = await scene([-0.9, 0, 0]).run({ controller: () => ({ curvature: 6 }), retries: 1 });
    expect(result).toMatchObject({ outcome: "misaligned", retries: ["misaligned"], collided: false });
  });
});

test.each([
  ["dock", [0, 0, 0], "docked"],
  ["undock", [-1, 0, 0], "not-docked"],
  ["undock", [-2.8, 1.5, 180], "not-docked"],
])("D9: told to %s at %j, it does not move", async (errand, start, outcome) => {
  expect(await scene(start, { robot: CHARGER }).run({ errand })).toMatchObject({ outcome, hasMoved: false });
});

test("D10: a camera that is turned and not mirrored is a setting, which shows in the landmark's bearing", async () => {
  const { robot, settings, run } = scene([-1.2, 0, -30], {
    robot: { omni: { turnDegrees: 90, mirrored: false }, ...CHARGER },
  });
  const { image } = await robot.capture("omni");
  const bearingWith = (omni) => {
    const { place } = viewPicture({ ...settings, omni: { ...settings.omni, ...omni } }, image).landmark;
    return Math.round(Math.atan2(place.y, place.x) / DEGREE);
  };
  expect([{}, { turnDegrees: 0 }, { mirrored: true }].map(bearingWith)).toEqual([30, -60, 150]);
  expect(await run()).toMatchObject({ outcome: "docked", isDocked: true });
});

describe("D11: zero speed is the last command", () => {
  const fail = () => Promise.reject(new Error("link lost"));
  const freeze = (robot) => {
    const frame = robot.capture("omni");
    robot.capture = () => frame;
  };
  test.each([
    ["timed-out", () => {}],
    ["cancelled", (_, controller) => controller.abort()],
    ["stale-frames", freeze],
    ["link lost", (robot) => Object.assign(robot, { sense: fail })],
  ])("when it ends with %s", async (ending, disturb) => {
    const { robot, run, commands } = scene([-2.2, 0, 0]);
    const controller = new AbortController();
    const onStep = () => commands.length === 20 && disturb(robot, controller);
    const outcome = run({ timeoutSeconds: 4, signal: controller.signal, onStep });
    expect(await outcome.then(({ outcome }) => outcome).catch(({ message }) => message)).toBe(ending);
    expect(commands[19].metresPerSecond).toBeGreaterThan(0.2);
    expect(commands.at(-1)).toEqual({ metresPerSecond: 0, radiansPerSecond: 0 });
    if (ending === "stale-frames") expect(commands[24].metresPerSecond).toBe(0);
  });

  test("and with no commands at all, the simulated base stops by itself", async () => {
    const { robot } = scene([-2.2, 0, 0]);
    await robot.drive({ metresPerSecond: 0.3, radiansPerSecond: 0 });
    for (let step = 0; step < 10; step++) await robot.sense();
    expect(robot.truth.speeds.metresPerSecond).toBe(0);
  });
});

test("a forward camera that cannot be aimed is left where robot.yaml says it points", async () => {
  const { robot, run } = scene([-1.5, 0.5, 20], { robot: { panTilt: { fixed: true, tiltDegrees: 35 } } });
  robot.aim = () => Promise.reject(new Error("There is no motor."));
  expect((await run()).outcome).toBe("picked");
  expect(robot.truth).toMatchObject({ holding: true, collided: false });
});
