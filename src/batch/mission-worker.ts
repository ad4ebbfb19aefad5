import { workerData } from "piscina";
import { type MissionScore, simulateMission } from "../simulation/office/mission.ts";
import { buildRig } from "../simulation/office/rig.ts";
import type { TrialSetup } from "./trial.ts";

const { settings, policy } = workerData as TrialSetup;
const rig = buildRig(settings);

export async function scoreMission(seed: number): Promise<MissionScore> {
  return (await simulateMission(rig, policy, seed)).score;
}
