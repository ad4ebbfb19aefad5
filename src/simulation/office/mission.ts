import { DEGREE, intoFrame, lengthOf, type Pose } from "../../docking/geometry.ts";
import { type MissionOptions, type MissionResult, runMission } from "../../docking/mission.ts";
import type { Phase } from "../../docking/pilot.ts";
import type { Policy } from "../../docking/policy.ts";
import { Random } from "../../numeric/random.ts";
import { CONDITIONS } from "./conditions.ts";
import { type Office, randomOffice } from "./office.ts";
import type { Rig } from "./rig.ts";
import { type Fault, SimulatedRobot } from "./robot.ts";

/** A mission as the robot reported it, and as it really went. */
export interface MissionScore extends MissionResult {
  seed: number;
  /** Within 20 mm and 3 degrees, with the orange if there was one to pick, and nothing hit. In the paper's conditions, the orange alone. */
  succeeded: boolean;
  collided: boolean;
  /** The robot reported that it had docked or picked, and had not. */
  isFalseSuccess: boolean;
  retries: number;
  /** The true errors at the end of the first final approach that got there, and how long that approach took. */
  errors?: { sideMm: number; headingDegrees: number; seconds: number };
}

export interface SimulatedMission {
  score: MissionScore;
  office: Office;
  /** The true pose at each step. */
  path: (Pose & { phase: Phase })[];
}

export interface SimulationOptions extends Omit<MissionOptions, "settings" | "policy" | "seed"> {
  /** It strikes a second into the final approach, or at the pick. */
  fault?: Fault;
  /** In place of the seed's. */
  office?: Office;
  /** The true pose after each step. The mission waits for a promise that this returns. */
  onPose?: (pose: Pose, phase: Phase, seconds: number) => unknown;
}

const DOCKED = { metres: 0.02, radians: 3 * DEGREE };

/** The seed decides the office, the start, the noise and the robot's own choices. */
export async function simulateMission(
  rig: Rig,
  policy: Policy,
  seed: number,
  options: SimulationOptions = {},
): Promise<SimulatedMission> {
  const { settings, conditions } = rig;
  const random = new Random(seed);
  const office = options.office ?? randomOffice(settings, random.fork(), conditions);
  const robot = new SimulatedRobot(rig, office, random.fork());
  const { truth } = robot;
  const path: SimulatedMission["path"] = [];
  let { fault } = options;
  let errors: MissionScore["errors"];
  let [dockingSince, dockingSteps, retries] = [0, 0, 0];
  const arrive = (seconds: number) => {
    const { y, heading } = intoFrame(office.dock, truth.pose);
    errors ??= {
      sideMm: 1000 * Math.abs(y),
      headingDegrees: Math.abs(heading) / DEGREE,
      seconds: seconds - dockingSince,
    };
  };
  const result = await runMission(robot, {
    ...options,
    settings,
    policy,
    seed: random.integer(2 ** 32),
    onArrival: arrive,
    onRetry(cause, seconds) {
      retries++;
      options.onRetry?.(cause, seconds);
    },
    onPhase(phase, seconds) {
      if (phase === "dock") dockingSince = seconds;
      if (phase === "pick") arrive(seconds);
      options.onPhase?.(phase, seconds);
    },
    onStep(phase, senses) {
      path.push({ ...truth.pose, phase });
      if (fault && phase === "dock" && ++dockingSteps >= 10) {
        robot.suffer(fault);
        fault = undefined;
      }
      options.onStep?.(phase, senses);
      return options.onPose?.(truth.pose, phase, senses.timeSeconds);
    },
  });

  const end = intoFrame(office.dock, path.findLast(({ phase }) => phase !== "undock") ?? truth.pose);
  const isInPlace = lengthOf(end) <= DOCKED.metres && Math.abs(end.heading) <= DOCKED.radians;
  const isLenient = policy.preset === "paper" && conditions.starts === CONDITIONS.paper.starts;
  const isDone = (truth.holding || settings.station.task === "charge") && (isInPlace || isLenient);
  const isReported = result.outcome === "picked" || result.outcome === "docked";
  const { collided } = truth;
  const succeeded = isReported && isDone && (!collided || isLenient);
  return {
    score: { seed, ...result, succeeded, collided, isFalseSuccess: isReported && !isDone, retries, errors },
    office,
    path,
  };
}
