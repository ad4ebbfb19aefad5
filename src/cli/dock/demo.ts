import { learnPaperPolicy, learnPolicy } from "../../docking/policy.ts";
import { robotSettings } from "../../docking/settings.ts";
import type { OnProgress } from "../../progress.ts";
import { learningSection, steeringSection } from "../../report/docking/learning.ts";
import { missionSection } from "../../report/docking/mission.ts";
import type { Html } from "../../report/html.ts";
import type { Headline } from "../../report/page.ts";
import { CONDITIONS } from "../../simulation/office/conditions.ts";
import type { SimulationOptions } from "../../simulation/office/mission.ts";
import { recordMission } from "./story.ts";

/** This keeps the demo short even in an office where the robot is lost. */
const TIMEOUT_SECONDS = 240;

/** Trains the default policy and the paper's, and runs a mission with each, for the demo's report. */
export async function dockingDemo(
  seed: number,
  onProgress?: OnProgress,
): Promise<{ sections: Html[]; headlines: Headline[] }> {
  const settings = robotSettings();
  const options: SimulationOptions = {
    timeoutSeconds: TIMEOUT_SECONDS,
    onStep: (_, { timeSeconds }) =>
      onProgress?.(
        "docking, in simulated seconds",
        Math.min(Math.floor(timeSeconds), TIMEOUT_SECONDS),
        TIMEOUT_SECONDS,
      ),
  };
  const training = learnPolicy(settings, seed, onProgress);
  const story = await recordMission(
    { settings, policy: training.policy, conditions: CONDITIONS.nominal },
    seed,
    options,
  );
  const paper = learnPaperPolicy(settings, seed, onProgress);
  const paperStory = await recordMission(
    { settings, policy: paper.policy, conditions: CONDITIONS.paper },
    seed,
    options,
  );
  const { epochs } = paper.turning;
  const { succeeded, seconds, errors, outcome } = story.score;
  return {
    sections: [missionSection(story), steeringSection(training), missionSection(paperStory), learningSection(paper)],
    headlines: [
      {
        value: `${epochs[0].test.steps.toFixed(0)} → ${epochs[30].test.steps.toFixed(1)}`,
        meaning: "steps to face the landmark, before and after 30 epochs",
      },
      succeeded && errors
        ? {
            value: `${errors.sideMm.toFixed(1)} mm`,
            meaning: `to the side when the simulated robot docked, ${seconds.toFixed(0)} s after it began to search`,
          }
        : { value: "Not picked", meaning: `the simulated mission ended as ${outcome} after ${seconds.toFixed(0)} s` },
    ],
  };
}
