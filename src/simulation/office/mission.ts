import { DEGREE, intoFrame, type Pose } from "../../docking/geometry.ts";
import { type MissionOptions, type MissionResult, runMission } from "../../docking/mission.ts";
import type { Phase } from "../../docking/pilot.ts";
import type { Policy } from "../../docking/policy.ts";
import { Random } from "../../numeric/random.ts";
import { type Office, randomOffice } from "./office.ts";
import type { Rig } from "./rig.ts";
import { SimulatedRobot } from "./robot.ts";

/** A mission as the robot reported it, and as it really went. */
export interface MissionScore extends MissionResult {
  seed: number;
  /** The orange is really in the gripper. */
  succeeded: boolean;
  collided: boolean;
  /** The true errors when the gripper last closed, if it did. */
  errors?: { sideMm: number; headingDegrees: number };
}

export interface SimulatedMission {
  score: MissionScore;
  office: Office;
  /** The true pose at each step. */
  path: (Pose & { phase: Phase })[];
}

/** The seed decides the office, the start, the noise and the robot's own choices. */
export async function simulateMission(
  rig: Rig,
  policy: Policy,
  seed: number,
  options: Omit<MissionOptions, "settings" | "policy" | "seed"> = {},
): Promise<SimulatedMission> {
  const { settings } = rig;
  const random = new Random(seed);
  const office = randomOffice(settings, random.fork());
  const robot = new SimulatedRobot(rig, office, random.fork());
  const { truth } = robot;
  const path: SimulatedMission["path"] = [];
  const result = await runMission(robot, {
    ...options,
    settings,
    policy,
    seed: random.integer(2 ** 32),
    onStep(phase, senses) {
      path.push({ ...truth.pose, phase });
      options.onStep?.(phase, senses);
    },
  });

  const gripped = path.findLast(({ phase }) => phase === "pick");
  const error = gripped && intoFrame(office.dock, gripped);
  const errors = error && { sideMm: 1000 * Math.abs(error.y), headingDegrees: Math.abs(error.heading) / DEGREE };
  return { score: { seed, ...result, succeeded: truth.holding, collided: truth.collided, errors }, office, path };
}
