import { z } from "zod";
import { checkDocument, type DocumentKind } from "../document.ts";
import type { ActorCritic } from "../learning/actor-critic.ts";
import { cellCount, type Grid } from "../learning/place-cells.ts";
import { Random } from "../numeric/random.ts";
import type { OnProgress } from "../progress.ts";
import { DOCKING_ACTIONS, DOCKING_GRID, type DockingScore, learnDocking } from "./docking-task.ts";
import type { RobotSettings } from "./settings.ts";
import { learnTurning, TURNING_GRID, TURNS, type TurningHistory } from "./turning-task.ts";

/** The two trained networks: Phase II's and Phase III's. */
export interface Policy {
  turning: ActorCritic;
  docking: ActorCritic;
}

export interface Training {
  policy: Policy;
  turning: TurningHistory;
  docking: DockingScore[];
}

const TURNING_EPOCHS = 50;

export function learnPolicy(settings: RobotSettings, seed = 1, onProgress?: OnProgress): Training {
  const random = new Random(seed);
  const turning = learnTurning(random.fork(), TURNING_EPOCHS, onProgress);
  const docking = learnDocking(settings, random.fork(), onProgress);
  return {
    policy: { turning: turning.network, docking: docking.network },
    turning: turning.history,
    docking: docking.history,
  };
}

/** The grids belong to the format's version, so a file holds only weights. */
function networkSchema(grid: Grid, actionCount: number) {
  const weights = z
    .array(z.number().min(-1e6).max(1e6))
    .length(cellCount(grid))
    .transform((values) => Float64Array.from(values));
  return z
    .object({ critic: weights, actors: z.array(weights).length(actionCount) })
    .transform((network) => ({ grid, ...network }));
}

const policyDocument: DocumentKind<Policy> = {
  format: "dockhand-policy",
  version: 1,
  title: "docking policy",
  schema: z
    .object({
      preset: z.literal("paper"),
      turning: networkSchema(TURNING_GRID, TURNS.length),
      docking: networkSchema(DOCKING_GRID, DOCKING_ACTIONS.length),
    })
    .transform(({ turning, docking }) => ({ turning, docking })),
};

/** Checks parsed JSON. `source` names it in messages. */
export function policyFromJson(data: unknown, source = "This"): Policy {
  return checkDocument(policyDocument, data, source);
}

export function policyToJson({ turning, docking }: Policy): object {
  const plain = ({ critic, actors }: ActorCritic) => ({ critic: [...critic], actors: actors.map((row) => [...row]) });
  const { format, version } = policyDocument;
  return { format, version, preset: "paper", turning: plain(turning), docking: plain(docking) };
}
