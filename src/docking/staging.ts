// The approach: from wherever the landmark was seen to the staging place in front of the dock, facing it.
import type { Driver } from "./driver.ts";
import { distanceBetween, fromFrame, intoFrame, type Point, wrapAngle } from "./geometry.ts";
import { face, follow, routesFrom } from "./navigation.ts";
import { bestCell, type Routes } from "./routes.ts";
import { isLaneFree } from "./safety.ts";

/** As in Nav2: the staging place is 0.7 m out, and within 0.25 m of it will do. */
const STAGING = { x: -0.7, y: 0 };
const TOLERANCE_METRES = 0.25;
/** The final approach starts no further aside than this share of its length. */
const FUNNEL = 0.36;
const APPROACH_SECONDS = 70;
/** The robot carries on by odometry for this long without a sighting. */
const UNSEEN_SECONDS = 30;
const YIELDING_SECONDS = 7;
const LOOKING_SECONDS = 2;

/** True if the final approach may start from where the robot is, at least `leastMetres` out. */
function isInFunnel({ perception, pose, settings }: Driver, leastMetres: number): boolean {
  const { x, y } = perception.offset;
  if (x > -leastMetres || x < STAGING.x - TOLERANCE_METRES || Math.abs(y) > -FUNNEL * x) return false;
  return hasLane(pose, perception, settings.body.widthMetres, perception.obstacles);
}

function hasLane(from: Point, { dock }: Driver["perception"], widthMetres: number, obstacles: Point[]): boolean {
  return isLaneFree(from, fromFrame(dock, { x: -0.1, y: 0 }), widthMetres / 2 + 0.1, obstacles);
}

export async function stage(driver: Driver, isRetry: boolean): Promise<"staged" | "lost-landmark" | "blocked"> {
  const { perception, settings } = driver;
  const until = driver.seconds + APPROACH_SECONDS;
  let isThere = isInFunnel(driver, isRetry ? 0.3 : -STAGING.x - TOLERANCE_METRES);
  let waitedSeconds = 0;
  while (driver.seconds < until) {
    if (isThere) {
      driver.watchesTable = settings.station.task === "pick" && Math.abs(bearingToDock(driver)) < 2;
      if (!(await face(driver, () => bearingToDock(driver)))) return "blocked";
      // A narrow camera may not show the object from this far. The landmark will do until it does.
      const since = driver.senses.timeSeconds;
      if (!(await confirm(driver)) && perception.seenSeconds.station < since) return "lost-landmark";
      // The object may lie to one side of the landmark, which moves the dock.
      const { x, y } = perception.offset;
      if (Math.abs(y) <= -1.5 * FUNNEL * x + 0.02 && x < 0) return "staged";
    }
    driver.watchesTable = false;
    if (driver.senses.timeSeconds - perception.seenSeconds.station > UNSEEN_SECONDS) return "lost-landmark";

    const routes = routesFrom(driver);
    const { dock } = perception;
    const near = perception.obstacles.filter((point) => distanceBetween(point, dock) < 1.5);
    // Where furniture stands on the staging place, the nearest free place in line with the dock will do.
    const cell = bestCell(routes, (cell) => {
      const place = routes.placeOf(cell);
      if (distanceBetween(place, dock) > 1) return -Infinity;
      const { x, y } = intoFrame(dock, place);
      const isFit =
        x < -0.1 && Math.abs(y) < 0.06 - 0.25 * x && hasLane(place, perception, settings.body.widthMetres, near);
      return isFit ? -Math.abs(x - STAGING.x) - 2 * Math.abs(y) : -Infinity;
    });
    if (cell === undefined) {
      // Someone who stays in the way may be waiting for the robot to get out of theirs.
      const since = driver.seconds;
      const isYielding = Math.floor(waitedSeconds / YIELDING_SECONDS) % 2 === 1;
      await closeIn(driver, routes, fromFrame(dock, isYielding ? { x: -2.5, y: 0 } : STAGING));
      waitedSeconds += driver.seconds - since;
      isThere = false;
      continue;
    }
    const goal = routes.placeOf(cell);
    const least = Math.max(-intoFrame(dock, goal).x - 0.1, 0.1);
    const hasArrived = () => {
      const metres = distanceBetween(driver.pose, goal);
      return metres < 0.06 || (metres < TOLERANCE_METRES && isInFunnel(driver, least));
    };
    await follow(driver, routes.pathTo(cell), hasArrived);
    isThere = hasArrived();
  }
  return "blocked";
}

/** With no way through, the robot waits as near as it has room to: a person may move on, or a closer look find a gap. */
async function closeIn(driver: Driver, routes: Routes, wanted: Point): Promise<void> {
  const nearest = bestCell(
    routes,
    (cell) => -distanceBetween(routes.placeOf(cell), wanted) + 2 * Math.min(routes.roomAt(cell), 0.15),
  );
  if (nearest !== undefined && distanceBetween(routes.placeOf(nearest), driver.pose) > 0.15) {
    await follow(driver, routes.pathTo(nearest), () => false);
  } else await driver.wait(0.5);
  driver.perception.surroundings.forget(driver.pose, 1.5);
}

function bearingToDock({ perception: { offset } }: Driver): number {
  return wrapAngle(Math.atan2(-offset.y, 0.1 - offset.x) - offset.heading);
}

/** Stands still until a frame taken from here shows the object, or for a charger the landmark. */
export async function confirm(driver: Driver): Promise<boolean> {
  const { perception, settings } = driver;
  const isPicking = settings.station.task === "pick";
  await driver.stop();
  driver.watchesTable = isPicking;
  const since = driver.senses.timeSeconds;
  while (perception.seenSeconds[isPicking ? "object" : "station"] < since + 0.15) {
    if (driver.senses.timeSeconds - since > LOOKING_SECONDS) return false;
    await driver.step(0, 0);
  }
  return true;
}
