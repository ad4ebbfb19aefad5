import { describe, expect, test } from "vitest";
import { DEGREE, fromFrame, intoFrame, polar } from "../../src/docking/geometry.ts";
import { learnPaperPolicy, policyFromJson, policyToJson, robotSettings, runMission } from "../../src/docking/index.ts";
import { omniViewer } from "../../src/docking/paper/omni-view.ts";
import { safeTurn } from "../../src/docking/paper/steering.ts";
import { Random } from "../../src/numeric/random.ts";
import { range } from "../../src/numeric/statistics.ts";
import { CONDITIONS } from "../../src/simulation/office/conditions.ts";
import { simulateMission } from "../../src/simulation/office/mission.ts";
import { randomOffice } from "../../src/simulation/office/office.ts";
import { buildRig, FRAME } from "../../src/simulation/office/rig.ts";
import { SimulatedRobot } from "../../src/simulation/office/robot.ts";
import { distanceTo } from "../../src/simulation/office/shapes.ts";

const rig = buildRig(robotSettings(), CONDITIONS.paper);
const { settings } = rig;
const { policy, turning } = learnPaperPolicy(settings);
const office = randomOffice(settings, new Random(1), CONDITIONS.paper);

/** A robot that faces the landmark from `degrees` off the table's normal, then turns by `turnDegrees`. */
function robotNearTable(degrees, metres = 1.1, turnDegrees = 0) {
  const heading = degrees * DEGREE;
  const start = fromFrame(office.landmark, { ...polar(-metres, heading), heading: heading + turnDegrees * DEGREE });
  return new SimulatedRobot(rig, { ...office, furniture: [], start }, new Random(2));
}

test("the turning network meets the paper's figures", () => {
  const { epochs } = turning;
  expect(epochs[0].test.steps).toBeGreaterThan(200);
  expect(epochs[30].test.steps).toBeLessThanOrEqual(11);
  expect(epochs[50].test.correct).toBeGreaterThanOrEqual(90);
});

test("a policy survives JSON, and one with a weight missing is refused", () => {
  const data = JSON.parse(JSON.stringify(policyToJson(policy)));
  expect(policyFromJson(data)).toEqual(policy);
  data.docking.actors[2].pop();
  expect(() => policyFromJson(data)).toThrow(/damaged docking policy: docking.actors.2/);
});

test("offices are at least 4 m square with four pieces of furniture, and start out of range", () => {
  for (const seed of range(20)) {
    const { length, width, furniture, landmark, start } = randomOffice(settings, new Random(seed), CONDITIONS.paper);
    expect(Math.min(length, width, furniture.length)).toBeGreaterThanOrEqual(4);
    expect(distanceTo(landmark, start)).toBeGreaterThan(settings.omni.rangeMetres);
  }
});

test("a landmark on the left shows on the right of the mirror, at its true distance", async () => {
  const { image } = await robotNearTable(0, 1.5, -90).capture("omni");
  const { blob, place } = omniViewer(settings, FRAME)(image).landmark;
  expect(blob.centre.x).toBeGreaterThan(450);
  expect(place.y).toBeCloseTo(1.5, 1);
});

test("the safe turn is the smallest, and away from the obstacle", () => {
  expect(safeTurn(settings, [{ x: -0.5, y: 0 }])).toBe(0);
  expect(safeTurn(settings, [{ x: 0.6, y: -0.2 }]) / DEGREE).toBeCloseTo(20);
  expect(
    safeTurn(
      settings,
      range(36).map((i) => polar(0.5, 10 * i * DEGREE)),
    ),
  ).toBeUndefined();
});

test.each([-55, -25, 0, 40, 55])(
  "it picks the orange, square to the table, arriving from %i degrees",
  async (degrees) => {
    const robot = robotNearTable(degrees);
    const { outcome } = await runMission(robot, { settings, policy, timeoutSeconds: 120 });
    expect({ outcome, ...robot.truth }).toMatchObject({ outcome: "picked", holding: true, collided: false });
    expect(Math.abs(intoFrame(office.dock, robot.truth.pose).heading)).toBeLessThan(5 * DEGREE);
  },
);

test("with the docking network's weights shuffled, it does not", async () => {
  const actors = policy.docking.actors.map((weights, i) => new Random(i).shuffle(weights.slice()));
  const shuffled = { ...policy, docking: { ...policy.docking, actors } };
  const { outcome } = await runMission(robotNearTable(40), { settings, policy: shuffled, timeoutSeconds: 60 });
  expect(outcome).toBe("timed-out");
});

test("a whole mission goes through every phase, and its seed decides it", async () => {
  const mission = await simulateMission(rig, policy, 3);
  expect(mission.score.succeeded).toBe(true);
  expect([...new Set(mission.path.map(({ phase }) => phase))]).toEqual(["wander", "approach", "dock", "pick"]);
  expect(await simulateMission(rig, policy, 3)).toEqual(mission);
});

describe("zero speed is the last command", () => {
  const fail = () => Promise.reject(new Error("camera unplugged"));
  test.each([
    ["timed-out", () => {}],
    ["cancelled", (_, controller) => controller.abort()],
    ["stale-frames", (robot) => Object.assign(robot, { capture: async () => ({ timeSeconds: -5 }) })],
    ["camera unplugged", (robot) => Object.assign(robot, { capture: fail })],
  ])("when it ends with %s", async (ending, disturb) => {
    const robot = robotNearTable(0, 1.9);
    const controller = new AbortController();
    const speeds = [];
    const drive = robot.drive.bind(robot);
    robot.drive = (command) => speeds.push(command) && drive(command);
    const onStep = () => speeds.length === 5 && disturb(robot, controller);
    const options = { settings, policy, timeoutSeconds: 1, signal: controller.signal, onStep };
    expect(
      await runMission(robot, options).then(
        ({ outcome }) => outcome,
        ({ message }) => message,
      ),
    ).toBe(ending);
    expect(speeds.slice(-2).map(({ metresPerSecond }) => metresPerSecond)).toEqual([
      settings.body.topMetresPerSecond,
      0,
    ]);
    expect(speeds.at(-1).radiansPerSecond).toBe(0);
  });
});
