import { Random } from "../numeric/random.ts";
import { approach } from "./approach.ts";
import { dock } from "./dock.ts";
import { Halt, type Phase, Pilot, type PilotOptions } from "./pilot.ts";
import type { Policy } from "./policy.ts";
import { type Robot, STILL } from "./robot.ts";
import { wander } from "./wander.ts";

export interface MissionOptions extends Omit<PilotOptions, "timeoutSeconds"> {
  policy: Policy;
  /** For the robot's own random choices. */
  seed?: number;
  /** Ten minutes unless given. */
  timeoutSeconds?: number;
  onPhase?: (phase: Phase, seconds: number) => void;
}

/** These codes are stable. */
export type Outcome = "picked" | "already-holding" | Halt["outcome"];

export interface MissionResult {
  outcome: Outcome;
  seconds: number;
}

export const MISSION_SECONDS = 600;
/** How far the robot wanders before it heeds the landmark again. */
const DETOUR_METRES = { lost: 0.15, blocked: 0.8 };

/** Finds the table, docks and picks the object. However it ends, the last thing that it sends is zero speed. */
export async function runMission(robot: Robot, options: MissionOptions): Promise<MissionResult> {
  let pilot: Pilot | undefined;
  try {
    pilot = new Pilot(robot, await robot.sense(), {
      ...options,
      timeoutSeconds: options.timeoutSeconds ?? MISSION_SECONDS,
    });
    if (pilot.senses.holding) return { outcome: "already-holding", seconds: 0 };
    await fetchObject(pilot, options);
    return { outcome: "picked", seconds: pilot.seconds };
  } catch (error) {
    if (!(error instanceof Halt && pilot)) throw error;
    return { outcome: error.outcome, seconds: pilot.seconds };
  } finally {
    await robot.drive(STILL);
  }
}

/** The paper's figure 3. Whatever goes wrong, the robot goes back to wandering. */
async function fetchObject(pilot: Pilot, { policy, seed = 1, onPhase }: MissionOptions): Promise<void> {
  const random = new Random(seed);
  const enter = (phase: Phase) => {
    pilot.phase = phase;
    onPhase?.(phase, pilot.seconds);
  };
  for (let detourMetres = 0; ; ) {
    enter("wander");
    await wander(pilot, random, detourMetres);

    enter("approach");
    const arrival = await approach(pilot, policy.turning, random);
    detourMetres = DETOUR_METRES[arrival === "lost" ? "lost" : "blocked"];
    if (typeof arrival === "string") continue;

    enter("dock");
    if (await dock(pilot, policy.docking, random, arrival)) {
      enter("pick");
      if (await pilot.grip(true)) return;
      await pilot.grip(false);
    }
    await pilot.advance(-0.2);
  }
}
