// The search: go to the most floor not yet searched for the least driving, until the landmark shows.
import { panTiltLens } from "./cameras.ts";
import type { Driver } from "./driver.ts";
import { bearingOf, DEGREE, distanceBetween, intoFrame, type Point, wrapAngle } from "./geometry.ts";
import { follow, makeRoom, routesFrom } from "./navigation.ts";
import { Halt } from "./pilot.ts";
import { bestCell, type Routes, SIDE } from "./routes.ts";
import { swingMetres } from "./settings.ts";
import { edgeMetres } from "./station.ts";

/** A place is worth the unsearched cells within this many of it. */
const AROUND_CELLS = 6;
const LEAST_CELLS = 6;
/** A goal has this much room to spare, which also keeps the robot from under what overhangs. */
const GOAL_ROOM_METRES = 0.08;

/** Tilts the forward camera so that one aim serves from across the room to the dock, where it still shows its mark. */
export async function aimForDocking(driver: Driver): Promise<void> {
  const { settings } = driver;
  const { panTilt, table, station } = settings;
  if (station.task === "charge") return aimAtNearest(driver, station.standoffMetres, panTilt.heightMetres);
  await aimAtNearest(driver, edgeMetres(settings), panTilt.heightMetres - table.heightMetres);
}

/** Puts a point that far ahead of the robot's centre, and that far below the camera, near the bottom of the picture. */
async function aimAtNearest(driver: Driver, aheadMetres: number, belowMetres: number): Promise<void> {
  const { settings } = driver;
  const lens = panTiltLens(settings, (await driver.forwardFrame()).image);
  const { y, z } = lens.direction(lens.width / 2, 0.88 * lens.height);
  const depression = Math.atan2(belowMetres, aheadMetres - settings.panTilt.forwardMetres);
  await driver.tilt(
    depression - Math.min(Math.atan2(y, z) || Infinity, 30 * DEGREE) - settings.panTilt.tiltDegrees * DEGREE,
  );
}

/** Looks before the first move. A forward camera is tilted down to the floor at the robot's feet. */
export async function takeBearings(driver: Driver): Promise<void> {
  const { settings } = driver;
  if (settings.camera === "pinhole")
    await aimAtNearest(driver, swingMetres(settings) + 0.1, settings.panTilt.heightMetres);
  else if (settings.station.task === "pick") await aimForDocking(driver);
  await driver.wait(0.8);
}

/** A robot with only a forward camera turns full circle, to see the floor that its usual tilt would hide. */
export async function lookAllRound(driver: Driver): Promise<void> {
  if (driver.settings.camera === "omni") return;
  const until = driver.seconds + 720 / driver.settings.body.topDegreesPerSecond;
  for (let turned = 0; turned < 290 * DEGREE && driver.seconds < until; ) {
    const before = driver.pose.heading;
    if (!(await driver.turnTowards(Math.PI))) break;
    turned += wrapAngle(driver.pose.heading - before);
  }
  await driver.stop();
  await aimForDocking(driver);
}

export async function search(driver: Driver, timeoutSeconds: number): Promise<void> {
  const { perception } = driver;
  const until = driver.seconds + timeoutSeconds;
  let goal: Point | undefined;
  let fruitless = 0;
  while (!perception.hasStation) {
    if (driver.seconds > until) throw new Halt("not-found");
    const routes = routesFrom(driver);
    const cell = chooseGoal(driver, routes, goal);
    if (cell === undefined) {
      // Either all has been searched, or drift has closed a way that is open.
      perception.surroundings.forget(driver.pose, 1);
      if (fruitless++ > 0) await makeRoom(driver);
      await driver.wait(0.3);
      continue;
    }
    fruitless = 0;
    goal = routes.placeOf(cell);
    await follow(driver, routes.pathTo(cell), () => perception.hasStation);
  }
}

function chooseGoal({ perception, pose }: Driver, routes: Routes, last?: Point): number | undefined {
  // A table of sums, so that the count in any square takes four look-ups.
  const sums = new Int32Array(SIDE * SIDE);
  const isNew = new Uint8Array(SIDE * SIDE);
  for (const cell of routes.reached) {
    const { x, y } = routes.placeOf(cell);
    isNew[cell] = Number(!perception.surroundings.isSearched(x, y));
  }
  for (let cell = SIDE + 1; cell < sums.length; cell++) {
    if (cell % SIDE > 0) sums[cell] = isNew[cell] + sums[cell - 1] + sums[cell - SIDE] - sums[cell - SIDE - 1];
  }
  return bestCell(routes, (cell) => {
    if (!isNew[cell] || routes.roomAt(cell) < GOAL_ROOM_METRES) return -Infinity;
    const [column, row] = [cell % SIDE, Math.floor(cell / SIDE)];
    const [left, right] = [Math.max(column - AROUND_CELLS, 0), Math.min(column + AROUND_CELLS, SIDE - 1)];
    const [bottom, top] = [Math.max(row - AROUND_CELLS, 0) * SIDE, Math.min(row + AROUND_CELLS, SIDE - 1) * SIDE];
    const count = sums[top + right] - sums[top + left] - sums[bottom + right] + sums[bottom + left];
    if (count < LEAST_CELLS) return -Infinity;
    const place = routes.placeOf(cell);
    // Turning back takes time, and a goal that changes at every plan is never reached.
    const turning = 0.4 * Math.abs(bearingOf(intoFrame(pose, place)));
    const loyalty = last && distanceBetween(last, place) < 0.8 ? 1.6 : 1;
    return (loyalty * Math.sqrt(count)) / (1 + routes.costOf(cell) + turning);
  });
}
