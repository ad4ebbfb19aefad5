import * as z from "zod";
import { checkDocument, type DocumentKind } from "../document.ts";
import type { ActorCritic } from "../learning/actor-critic.ts";
import type { ContinuousActorCritic } from "../learning/continuous.ts";
import { cellCount, type Grid } from "../learning/place-cells.ts";
import { Random } from "../numeric/random.ts";
import type { OnProgress } from "../progress.ts";
import { DOCKING_ACTIONS, DOCKING_GRID, type DockingScore, learnDocking } from "./paper/docking-task.ts";
import { learnTurning, TURNING_GRID, TURNS, type TurningHistory } from "./paper/turning-task.ts";
import type { RobotSettings } from "./settings.ts";
import { learnSteering, STEERING_GRID, type SteeringScore } from "./steering-task.ts";

/** The network that steers the default mission's final approach. */
export interface SteeringPolicy {
  preset: "default";
  steering: ContinuousActorCritic;
}

/** The paper's two networks: Phase II's and Phase III's. */
export interface PaperPolicy {
  preset: "paper";
  turning: ActorCritic;
  docking: ActorCritic;
}

export type Policy = SteeringPolicy | PaperPolicy;

export interface Training {
  policy: SteeringPolicy;
  epochs: SteeringScore[];
}

export interface PaperTraining {
  policy: PaperPolicy;
  turning: TurningHistory;
  docking: DockingScore[];
}

const TURNING_EPOCHS = 50;

export function learnPolicy(settings: RobotSettings, seed = 1, onProgress?: OnProgress): Training {
  const { network, history } = learnSteering(settings, new Random(seed), onProgress);
  return { policy: { preset: "default", steering: network }, epochs: history };
}

export function learnPaperPolicy(settings: RobotSettings, seed = 1, onProgress?: OnProgress): PaperTraining {
  const random = new Random(seed);
  const turning = learnTurning(random.fork(), TURNING_EPOCHS, onProgress);
  const docking = learnDocking(settings, random.fork(), onProgress);
  return {
    policy: { preset: "paper", turning: turning.network, docking: docking.network },
    turning: turning.history,
    docking: docking.history,
  };
}

/** The grids belong to the format's version, so a file holds only weights. */
function weightsOver(grid: Grid) {
  return z
    .array(z.number().min(-1e6).max(1e6))
    .length(cellCount(grid))
    .transform((values) => Float64Array.from(values));
}

function networkSchema(grid: Grid, actionCount: number) {
  return z
    .object({ critic: weightsOver(grid), actors: z.array(weightsOver(grid)).length(actionCount) })
    .transform((network) => ({ grid, ...network }));
}

const policyDocument: DocumentKind<Policy> = {
  format: "dockhand-policy",
  version: 1,
  title: "docking policy",
  schema: z.discriminatedUnion("preset", [
    z.object({
      preset: z.literal("default"),
      steering: z
        .object({ critic: weightsOver(STEERING_GRID), actor: weightsOver(STEERING_GRID) })
        .transform((network) => ({ grid: STEERING_GRID, ...network })),
    }),
    z.object({
      preset: z.literal("paper"),
      turning: networkSchema(TURNING_GRID, TURNS.length),
      docking: networkSchema(DOCKING_GRID, DOCKING_ACTIONS.length),
    }),
  ]),
};

/** Checks parsed JSON. `source` names it in messages. */
export function policyFromJson(data: unknown, source = "This"): Policy {
  return checkDocument(policyDocument, data, source);
}

export function policyToJson(policy: Policy): object {
  const header = { format: policyDocument.format, version: policyDocument.version, preset: policy.preset };
  if (policy.preset === "default") {
    return { ...header, steering: { critic: [...policy.steering.critic], actor: [...policy.steering.actor] } };
  }
  const plain = ({ critic, actors }: ActorCritic) => ({ critic: [...critic], actors: actors.map((row) => [...row]) });
  return { ...header, turning: plain(policy.turning), docking: plain(policy.docking) };
}
