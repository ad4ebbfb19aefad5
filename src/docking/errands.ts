// The default mission's phases, in order, and what follows when one fails.
import type { Controller } from "./controllers.ts";
import type { Driver } from "./driver.ts";
import { checkDocked, finalApproach } from "./final-approach.ts";
import { DEGREE } from "./geometry.ts";
import { creep } from "./navigation.ts";
import { type Failure, Halt } from "./pilot.ts";
import { aimForDocking, lookAllRound, search, takeBearings } from "./search.ts";
import { stage } from "./staging.ts";
import { Alarm } from "./vitals.ts";

export interface ErrandOptions {
  /** How many times to try again after a failure. Three unless given. */
  retries?: number;
  /** How long one search may take. 280 unless given. */
  searchSeconds?: number;
  onRetry?: (cause: Failure, seconds: number) => void;
  /** Called each time that a final approach has stopped at the dock's line, before it is checked. */
  onArrival?: (seconds: number) => void;
}

const SEARCH_SECONDS = 280;
const BACKING_METRES = 0.5;
const HOLDING_SECONDS = 1;
const ALARM_SECONDS = 2;

function isAtDock({ perception }: Driver): boolean {
  const { x, y, heading } = perception.offset;
  return perception.hasStation && Math.abs(x) < 0.12 && Math.abs(y) < 0.3 && Math.abs(heading) < 30 * DEGREE;
}

/** Finds the station and docks, and picks the object if that is the task. Failures are thrown as `Halt`. */
export async function dock(driver: Driver, controller: Controller, options: ErrandOptions): Promise<void> {
  const { retries = 3, onRetry } = options;
  for (let tries = 0; ; tries++) {
    const failure = await attempt(driver, controller, tries, options).catch(async (error) => {
      if (!(error instanceof Alarm)) throw error;
      await settleAlarm(driver);
      return "guard-alarm" as const;
    });
    if (!failure) return;
    if (tries >= retries) throw new Halt(failure);
    onRetry?.(failure, driver.seconds);
  }
}

async function attempt(
  driver: Driver,
  controller: Controller,
  tries: number,
  options: ErrandOptions,
): Promise<Failure | undefined> {
  const { perception, settings } = driver;
  if (!driver.hasLookedRound) {
    driver.enter("search");
    await takeBearings(driver);
    if (!isAtDock(driver)) await lookAllRound(driver);
    else if (settings.camera === "pinhole") await aimForDocking(driver);
    driver.hasLookedRound = true;
  }
  const wasDocked = isAtDock(driver) && (await checkDocked(driver)) === "docked";
  if (!wasDocked) {
    if (isAtDock(driver) || (tries > 0 && driver.phase === "dock")) await backOff(driver, "back-off");
    driver.watchesTable = false;
    if (!perception.hasStation) {
      if (tries > 0) driver.enter("search");
      await search(driver, options.searchSeconds ?? SEARCH_SECONDS);
    }
    driver.enter("approach");
    const staging = await stage(driver, tries > 0);
    if (staging !== "staged") {
      perception.forgetStation();
      return staging;
    }
    driver.enter("dock");
    const arrival = await finalApproach(driver, controller, () => options.onArrival?.(driver.seconds));
    if (arrival !== "docked") return arrival;
  }
  return settings.station.task === "pick" ? pick(driver) : undefined;
}

async function pick(driver: Driver): Promise<Failure | undefined> {
  driver.enter("pick");
  driver.watchesTable = false;
  await driver.grip(true);
  await driver.wait(HOLDING_SECONDS);
  if (driver.senses.holding) return undefined;
  await driver.grip(false);
  if (driver.vitals.hasHeld) throw new Halt("dropped");
  return "pick-failed";
}

/** Stands still while whatever it was passes, and lets go of nothing that is held. */
async function settleAlarm(driver: Driver): Promise<void> {
  driver.vitals.isMuted = true;
  await driver.stop();
  if (driver.vitals.hasHeld) throw new Halt(driver.senses.holding ? "guard-alarm" : "dropped");
  if (driver.vitals.isGripping) await driver.grip(false);
  await driver.wait(ALARM_SECONDS);
  driver.vitals.isMuted = false;
}

async function backOff(driver: Driver, phase: "back-off" | "undock"): Promise<void> {
  driver.enter(phase);
  await creep(driver, driver.settings.station.backwards ? BACKING_METRES : -BACKING_METRES);
  await driver.stop();
}

/** Leaves the dock the way that it came. A robot that does not see itself to be at the dock does not move. */
export async function undock(driver: Driver): Promise<void> {
  if (!driver.perception.hasStation) {
    driver.enter("search");
    await takeBearings(driver);
  }
  if (!isAtDock(driver)) throw new Halt("not-docked");
  const wasHolding = driver.senses.holding;
  driver.watchesTable = false;
  await backOff(driver, "undock");
  if (wasHolding && !driver.senses.holding) throw new Halt("dropped");
  if (isAtDock(driver)) throw new Halt("blocked");
}
