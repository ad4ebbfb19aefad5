import type { Nav2Gains } from "../docking/controllers.ts";
import type { Policy } from "../docking/policy.ts";
import type { RobotSettings } from "../docking/settings.ts";
import type { Sample } from "../docking/vitals.ts";
import { quantile } from "../numeric/statistics.ts";
import type { OnProgress } from "../progress.ts";
import type { Conditions } from "../simulation/office/conditions.ts";
import type { MissionScore } from "../simulation/office/mission.ts";
import { runInPool } from "./pool.ts";

export interface TrialSetup {
  settings: RobotSettings;
  conditions: Conditions;
  policy: Policy;
  /** Nav2's law steers the final approach, with these gains. */
  nav2?: Nav2Gains;
  keepsSamples?: boolean;
}

export interface TrialScore extends MissionScore {
  /** Empty unless they were asked for. */
  samples: Sample[];
}

/** One simulated mission for each seed. The scores do not depend on the number of threads. */
export function runTrial(
  setup: TrialSetup,
  seeds: number[],
  threads: number,
  onProgress?: OnProgress,
): Promise<TrialScore[]> {
  return runInPool("mission", setup, seeds, { threads, stage: "missions", onProgress });
}

/** Errors are over the missions that reached the dock's line, and `seconds` over those that succeeded. NaN if there are none. */
export function summariseTrial(scores: MissionScore[]) {
  const spread = (values: number[]) => ({ p50: quantile(values, 0.5), p95: quantile(values, 0.95) });
  const errors = scores.flatMap((score) => score.errors ?? []);
  const successes = scores.filter(({ succeeded }) => succeeded);
  return {
    runs: scores.length,
    succeeded: successes.length,
    collisions: scores.filter(({ collided }) => collided).length,
    falseSuccesses: scores.filter(({ isFalseSuccess }) => isFalseSuccess).length,
    retried: scores.filter(({ retries }) => retries > 0).length,
    sideErrorMm: spread(errors.map(({ sideMm }) => sideMm)),
    headingErrorDeg: spread(errors.map(({ headingDegrees }) => headingDegrees)),
    dockingSeconds: spread(errors.map(({ seconds }) => seconds)),
    seconds: spread(successes.map(({ seconds }) => seconds)),
    failedSeeds: scores.filter(({ succeeded }) => !succeeded).map(({ seed }) => seed),
    collidedSeeds: scores.filter(({ collided }) => collided).map(({ seed }) => seed),
  };
}
