// The last stretch, and the check that it ended at the dock.
import type { Controller } from "./controllers.ts";
import type { Driver } from "./driver.ts";
import { DEGREE } from "./geometry.ts";
import { confirm } from "./staging.ts";
import { speedsAlong } from "./steering-task.ts";

export type Arrival = "docked" | "misaligned" | "blocked" | "lost-landmark";

const DOCK_SECONDS = 30;
/** The robot carries on by odometry for this long without a sighting. */
const UNSEEN_SECONDS = 3;
const WAITING_SECONDS = 6;
/** Tighter than the 20 mm and 3 degrees that docking means, by what the cameras may be out. */
const TOLERANCE = { metres: 0.014, radians: 2.3 * DEGREE };

/** `onEnd` is called once the robot has stopped at the dock's line, well or badly. */
export async function finalApproach(driver: Driver, controller: Controller, onEnd?: () => void): Promise<Arrival> {
  const { perception, settings } = driver;
  const direction = settings.station.backwards ? -1 : 1;
  const until = driver.seconds + DOCK_SECONDS;
  for (let movedAt = driver.seconds; ; ) {
    const { offset } = perception;
    if (offset.x > -0.003) break;
    if (Math.abs(offset.heading) > 90 * DEGREE || driver.seconds > until) return "misaligned";
    if (driver.senses.timeSeconds - perception.seenSeconds.station > UNSEEN_SECONDS) return "lost-landmark";
    const { curvature, mostMetresPerSecond } = controller(offset);
    const { metresPerSecond, radiansPerSecond } = speedsAlong(settings, offset, curvature, mostMetresPerSecond);
    if (await driver.move(direction * metresPerSecond, radiansPerSecond)) movedAt = driver.seconds;
    else if (driver.senses.bumped) return "misaligned";
    // This near, what stops the robot is the station: it has come in askew.
    else if (offset.x > -0.08 && driver.seconds - movedAt > 0.6) break;
    else if (driver.seconds - movedAt > WAITING_SECONDS) return "blocked";
  }
  await driver.stop();
  onEnd?.();
  return checkDocked(driver);
}

/** Only a fresh sighting, made standing still, counts. Contact alone never does. */
export async function checkDocked(driver: Driver): Promise<Arrival> {
  if (!(await confirm(driver))) return "lost-landmark";
  const { station, body } = driver.settings;
  const { x, y, heading } = driver.perception.offset;
  const atFingers = station.task === "pick" ? y + body.reachMetres * Math.sin(heading) : 0;
  const isDocked =
    Math.max(Math.hypot(x, y), Math.abs(atFingers)) <= TOLERANCE.metres && Math.abs(heading) <= TOLERANCE.radians;
  return isDocked ? "docked" : "misaligned";
}
