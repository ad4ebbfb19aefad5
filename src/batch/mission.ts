import { nav2Controller } from "../docking/controllers.ts";
import type { Sample } from "../docking/vitals.ts";
import { simulateMission } from "../simulation/office/mission.ts";
import { buildRig } from "../simulation/office/rig.ts";
import type { TrialScore, TrialSetup } from "./trial.ts";

export function prepare({ settings, conditions, policy, nav2, keepsSamples }: TrialSetup) {
  const rig = buildRig(settings, conditions);
  return async (seed: number): Promise<TrialScore> => {
    const samples: Sample[] = [];
    const onSample = keepsSamples ? (sample: Sample) => samples.push(sample) : undefined;
    const { score } = await simulateMission(rig, policy, seed, { controller: nav2 && nav2Controller(nav2), onSample });
    return { ...score, samples };
  };
}
