import { learnPolicy } from "../../docking/policy.ts";
import { robotSettings } from "../../docking/settings.ts";
import type { OnProgress } from "../../progress.ts";
import { learningSection } from "../../report/docking/learning.ts";
import { missionSection } from "../../report/docking/mission.ts";
import type { Html } from "../../report/html.ts";
import type { Headline } from "../../report/page.ts";
import { recordMission } from "./story.ts";

/** Half of a mission's usual limit, which keeps the demo short even in an office where the robot is lost. */
const TIMEOUT_SECONDS = 300;

/** Trains both networks and runs one mission, for the demo's report. */
export async function dockingDemo(
  seed: number,
  onProgress?: OnProgress,
): Promise<{ sections: Html[]; headlines: Headline[] }> {
  const settings = robotSettings();
  const training = learnPolicy(settings, seed, onProgress);
  const story = await recordMission(settings, training.policy, seed, {
    timeoutSeconds: TIMEOUT_SECONDS,
    onStep: (_, { timeSeconds }) =>
      onProgress?.(
        "docking, in simulated seconds",
        Math.min(Math.floor(timeSeconds), TIMEOUT_SECONDS),
        TIMEOUT_SECONDS,
      ),
  });
  const { epochs } = training.turning;
  const { succeeded, seconds } = story.score;
  return {
    sections: [missionSection(story), learningSection(training)],
    headlines: [
      {
        value: `${epochs[0].test.steps.toFixed(0)} → ${epochs[30].test.steps.toFixed(1)}`,
        meaning: "steps to face the landmark, before and after 30 epochs",
      },
      succeeded
        ? { value: `${seconds.toFixed(0)} s`, meaning: "for the simulated robot to find the table and pick the orange" }
        : { value: "Not picked", meaning: `the simulated robot gave up after ${seconds.toFixed(0)} s` },
    ],
  };
}
