import { expect, test } from "vitest";
import { DEGREE } from "../../src/docking/geometry.ts";
import { learnPolicy, policyFromJson, policyToJson, robotSettings } from "../../src/docking/index.ts";
import { Random } from "../../src/numeric/random.ts";
import { range } from "../../src/numeric/statistics.ts";
import { CONDITIONS } from "../../src/simulation/office/conditions.ts";
import { simulateMission } from "../../src/simulation/office/mission.ts";
import { randomOffice } from "../../src/simulation/office/office.ts";
import { buildRig } from "../../src/simulation/office/rig.ts";
import { isOutOfSight } from "../../src/simulation/office/starts.ts";
import { PICKED, policy, scene } from "./scenes.ts";

test("a policy learned for another robot docks that robot, within its limits", async () => {
  const robot = {
    body: { lengthMetres: 0.35, widthMetres: 0.3, reachMetres: 0.4, topMetresPerSecond: 0.15, topDegreesPerSecond: 30 },
  };
  const { policy, epochs } = learnPolicy(robotSettings(robot), 7);
  expect(epochs[0].headingDegrees).toBeGreaterThan(10);
  expect(epochs.at(-1).headingDegrees).toBeLessThan(1);
  expect(policyFromJson(JSON.parse(JSON.stringify(policyToJson(policy))))).toEqual(policy);
  const { run, commands } = scene([-1.1, 0.5, 0], { robot });
  expect(await run({ policy })).toMatchObject(PICKED);
  expect(Math.max(...commands.map(({ metresPerSecond }) => metresPerSecond))).toBeLessThanOrEqual(0.15);
  expect(Math.max(...commands.map(({ radiansPerSecond }) => Math.abs(radiansPerSecond)))).toBeLessThanOrEqual(
    30 * DEGREE,
  );
});

test("with the policy's weights shuffled, docking fails", async () => {
  const steering = { ...policy.steering, actor: new Random(1).shuffle(policy.steering.actor.slice()) };
  const result = await scene([-0.8, 0.6, 0]).run({ policy: { ...policy, steering } });
  expect(result).toMatchObject({ outcome: "misaligned", holding: false, collided: false });
});

test.each(["omni", "pinhole"])(
  "a whole mission with the %s camera is precise, and its seed decides it",
  async (camera) => {
    const rig = buildRig(robotSettings({ camera }));
    const mission = await simulateMission(rig, policy, 3);
    expect(mission.score).toMatchObject({ succeeded: true, retries: 0 });
    expect(mission.score.errors.sideMm).toBeLessThan(4);
    expect(mission.score.errors.headingDegrees).toBeLessThan(0.7);
    expect([...new Set(mission.path.map(({ phase }) => phase))]).toEqual(["search", "approach", "dock", "pick"]);
    expect(await simulateMission(rig, policy, 3)).toEqual(mission);
  },
);

test("most starts are out of sight of the landmark", () => {
  const settings = robotSettings();
  const offices = range(100).map((seed) => randomOffice(settings, new Random(seed), CONDITIONS.nominal));
  expect(offices.filter((office) => isOutOfSight(settings, office, office.start)).length).toBeGreaterThan(50);
});

test.each([
  ["forwards", { station: { task: "charge" } }],
  ["backwards", { station: { task: "charge", backwards: true } }],
  ["with only a forward camera", { camera: "pinhole", station: { task: "charge" } }],
])("it docks to a charger %s, and undocks", async (_, robot) => {
  expect(await scene([-1.4, 0.6, 40], { robot }).run()).toMatchObject({
    outcome: "docked",
    isDocked: true,
    collided: false,
  });
  const { run, offset } = scene([-1.4, 0.6, 40], { robot });
  expect(await run({ errand: "dock-and-undock" })).toMatchObject({ outcome: "docked", collided: false });
  expect(Math.abs(offset().x)).toBeGreaterThan(0.4);
});

test("it reverses only over floor that it has seen", async () => {
  const undock = (camera) =>
    scene([0, 0, 0], { robot: { camera, station: { task: "charge" } } }).run({ errand: "undock" });
  expect(await undock("omni")).toMatchObject({ outcome: "undocked" });
  expect(await undock("pinhole")).toMatchObject({ outcome: "blocked", hasMoved: false });
});

test("a laser keeps it off glass that the cameras cannot see", async () => {
  const arrange = (_, at) => ({
    furniture: [[{ ...at(-1.6, 0), length: 0.02, width: 0.8, bottom: 0, top: 2, colour: [0, 0, 0], isGlass: true }]],
  });
  expect(await scene([-2.3, 0, 0], { arrange }).run({ timeoutSeconds: 6 })).toMatchObject({ collided: true });
  expect(await scene([-2.3, 0, 0], { arrange, conditions: { hasLaser: true } }).run()).toMatchObject(PICKED);
});
