import { DockhandError } from "../errors.ts";
import { type Controller, learnedController } from "./controllers.ts";
import { Driver, type DriverOptions } from "./driver.ts";
import { dock, type ErrandOptions, undock } from "./errands.ts";
import { fetchObject } from "./paper/mission.ts";
import { type PaperOptions, PaperPilot } from "./paper/pilot.ts";
import { type Failure, Halt, type Pilot } from "./pilot.ts";
import type { Policy } from "./policy.ts";
import { type Robot, STILL } from "./robot.ts";
import { Alarm } from "./vitals.ts";

export type Errand = "dock" | "undock" | "dock-and-undock";

export interface MissionOptions extends Omit<DriverOptions & PaperOptions, "timeoutSeconds">, ErrandOptions {
  /** A policy of the paper's preset runs the paper's mission. */
  policy: Policy;
  /** Steers the final approach in the policy's place. */
  controller?: Controller;
  /** "dock" unless given. */
  errand?: Errand;
  /** For the paper's random choices. */
  seed?: number;
  /** Five minutes unless given, or ten for the paper's mission. */
  timeoutSeconds?: number;
}

/** These codes are stable. */
export type Outcome = "picked" | "docked" | "undocked" | Failure;

export interface MissionResult {
  outcome: Outcome;
  seconds: number;
}

const MISSION_SECONDS = { default: 300, paper: 600 };

/** Finds the station, docks and picks the object. However it ends, the last thing that it sends is zero speed. */
export async function runMission(robot: Robot, given: MissionOptions): Promise<MissionResult> {
  const { policy, settings, errand = "dock" } = given;
  const options = { ...given, timeoutSeconds: given.timeoutSeconds ?? MISSION_SECONDS[policy.preset] };
  const isPicking = settings.station.task === "pick";
  let pilot: Pilot | undefined;
  try {
    checkMission(policy.preset, given);
    const senses = await robot.sense();
    if (senses.holding && isPicking && errand !== "undock") return { outcome: "already-holding", seconds: 0 };
    if (policy.preset === "paper") {
      const paperPilot = new PaperPilot(robot, senses, options);
      pilot = paperPilot;
      await fetchObject(paperPilot, policy, given.seed ?? 1);
    } else {
      const driver = new Driver(robot, senses, options);
      pilot = driver;
      if (errand !== "undock") await dock(driver, given.controller ?? learnedController(policy.steering), options);
      if (errand !== "dock") await undock(driver);
    }
    return { outcome: errand === "undock" ? "undocked" : isPicking ? "picked" : "docked", seconds: pilot.seconds };
  } catch (error) {
    if (!(error instanceof Halt || error instanceof Alarm)) throw error;
    return { outcome: error instanceof Halt ? error.outcome : "guard-alarm", seconds: pilot?.seconds ?? 0 };
  } finally {
    await robot.drive(STILL);
  }
}

/** Refuses what the paper's mission cannot do. */
export function checkMission(preset: Policy["preset"], options: Omit<MissionOptions, "policy">): void {
  const { settings, errand = "dock", guard, controller } = options;
  const isPlain =
    settings.camera === "omni" && settings.station.task === "pick" && errand === "dock" && !guard && !controller;
  if (preset === "default" || (isPlain && !settings.panTilt.fixed)) return;
  throw new DockhandError(
    "bad-option",
    "The paper's policy only picks, with the omnidirectional and pan-tilt cameras, its own steering and no guard. Use a default one.",
  );
}
