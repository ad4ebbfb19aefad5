// Following a route, and getting out of a tight place.
import { clamp } from "../numeric/statistics.ts";
import type { Driver } from "./driver.ts";
import { bearingOf, DEGREE, distanceBetween, intoFrame, type Point, travel } from "./geometry.ts";
import { findRoutes, type Routes } from "./routes.ts";
import { swingMetres } from "./settings.ts";

/** Room to spare around the circle that the body sweeps. */
const MARGIN_METRES = 0.06;
const LOOK_AHEAD_METRES = 0.35;
/** With its next point further round than this, the robot turns on the spot. */
const WIDEST_CURVE = 50 * DEGREE;
const REPLAN_SECONDS = 1;
/** Whatever is in the way may be a person, who is given this long to pass. */
const PATIENCE_SECONDS = 0.6;

export function routesFrom({ pose, perception, settings }: Driver): Routes {
  return findRoutes(pose, perception.obstacles, swingMetres(settings) + MARGIN_METRES);
}

/** Follows a path for a second, or to its end, or until `isDone`. */
export async function follow(driver: Driver, path: Point[], isDone: () => boolean): Promise<void> {
  const { topMetresPerSecond } = driver.settings.body;
  let next = 0;
  let refusedSince: number | undefined;
  for (const until = driver.seconds + REPLAN_SECONDS; driver.seconds < until || refusedSince !== undefined; ) {
    const { pose, gapMetres } = driver;
    // Corners are cut less where there is little room.
    const lookAhead = clamp(0.1 + gapMetres, 0.2, LOOK_AHEAD_METRES + 0.1);
    while (next < path.length - 1 && distanceBetween(path[next], pose) < lookAhead) next++;
    const bearing = bearingOf(intoFrame(pose, path[next]));
    const pace = clamp(0.35 + 2.5 * gapMetres, 0.35, 1) * (1 - (bearing / WIDEST_CURVE) ** 2);
    const moved = await (pace > 0.1
      ? driver.move(pace * topMetresPerSecond, 2 * bearing)
      : driver.turnTowards(bearing));
    if (isDone() || distanceBetween(driver.pose, path[path.length - 1]) < 0.05) return;
    refusedSince = moved ? undefined : (refusedSince ?? driver.seconds);
    if (driver.seconds - (refusedSince ?? Infinity) > PATIENCE_SECONDS) {
      if (pace <= 0.1 || Math.abs(bearing) < 10 * DEGREE || !(await driver.turnTowards(bearing)))
        await makeRoom(driver);
      return;
    }
  }
}

/** Edges forward or back, whichever leaves more room to turn in. False if it could do neither. */
export async function makeRoom(driver: Driver): Promise<boolean> {
  const { obstacles } = driver.perception;
  const roomAt = (metres: number) => {
    const place = travel(driver.pose, metres, 0);
    return obstacles.reduce((room, point) => Math.min(room, distanceBetween(point, place)), Infinity);
  };
  const better = roomAt(0.1) > roomAt(-0.1) ? 1 : -1;
  return (await creep(driver, 0.12 * better)) || creep(driver, -0.12 * better);
}

/** Drives straight, backwards if `metres` is negative, for as far as is safe. False if that was nowhere. */
export async function creep(driver: Driver, metres: number): Promise<boolean> {
  const start = driver.pose;
  const speed = Math.sign(metres) * 0.5 * driver.settings.body.topMetresPerSecond;
  const until = driver.seconds + 2 + (2 * metres) / speed;
  for (
    let refusals = 0;
    refusals < 4 && driver.seconds < until && distanceBetween(start, driver.pose) < Math.abs(metres);
  ) {
    if (!(await driver.move(speed, 0))) refusals++;
    // A straight move that curves has a wheel in trouble.
    if (Math.abs(intoFrame(start, driver.pose).heading) > 10 * DEGREE) break;
  }
  return distanceBetween(start, driver.pose) > 0.02;
}

/** Turns on the spot until `bearing` gives nearly zero. False if something stayed in the way. */
export async function face(driver: Driver, bearing: () => number): Promise<boolean> {
  const until = driver.seconds + 4 + 360 / driver.settings.body.topDegreesPerSecond;
  for (let refusals = 0; Math.abs(bearing()) > 5 * DEGREE; ) {
    if (driver.seconds > until) return false;
    refusals = (await driver.turnTowards(bearing())) ? 0 : refusals + 1;
    if (refusals === 6) await makeRoom(driver);
  }
  return true;
}
