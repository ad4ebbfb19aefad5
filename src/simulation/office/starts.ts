// Where the robot starts, and where a person walks.
import {
  bearingOf,
  DEGREE,
  distanceBetween,
  fromFrame,
  intoFrame,
  type Point,
  type Pose,
} from "../../docking/geometry.ts";
import type { RobotSettings } from "../../docking/settings.ts";
import type { Random } from "../../numeric/random.ts";
import { range } from "../../numeric/statistics.ts";
import type { Conditions } from "./conditions.ts";
import type { Office } from "./office.ts";
import { distanceTo, type Footprint } from "./shapes.ts";

const SHARES = { hidden: 0.6, beside: 0.25 };
/** The default mirror's rim meets the floor just short of this. */
const SIGHT_METRES = 3;
const BESIDE_METRES = 0.9;

/** The places, 10 cm apart, that a disc can be moved to. A start that is walled in would be no test of anything. */
export function reachableFloor(from: Pose, blocks: Footprint[], radius: number): Pose[] {
  const seen = new Set<number>();
  const places: Pose[] = [];
  const queue = [[0, 0]];
  for (const [i, j] of queue) {
    if (seen.has(1000 * i + j)) continue;
    seen.add(1000 * i + j);
    const place = fromFrame(from, { x: i / 10, y: j / 10 });
    if (blocks.some((block) => distanceTo(block, place) < radius)) continue;
    places.push(place);
    queue.push([i + 1, j], [i - 1, j], [i, j + 1], [i, j - 1]);
  }
  return places;
}

function pointsBetween(a: Point, b: Point): Point[] {
  const count = Math.ceil(distanceBetween(a, b) / 0.1);
  return range(count).map((i) => ({ x: a.x + ((b.x - a.x) * i) / count, y: a.y + ((b.y - a.y) * i) / count }));
}

/** Behind furniture, seen from behind, or both too far for the mirror and outside the forward camera's view. */
export function isOutOfSight(
  { panTilt, omni }: RobotSettings,
  { landmark, furniture }: Omit<Office, "start">,
  start: Pose,
): boolean {
  const isAhead = Math.abs(bearingOf(intoFrame(start, landmark))) < (panTilt.fieldDegrees / 2 + 15) * DEGREE;
  if (intoFrame(landmark, start).x > 0 || (distanceTo(landmark, start) > SIGHT_METRES && !isAhead)) return true;
  const line = pointsBetween(start, landmark);
  const heightAt = (i: number) => omni.heightMetres + ((landmark.top - omni.heightMetres) * i) / line.length;
  return line.some((point, i) =>
    furniture.flat().some((shape) => shape.top > heightAt(i) && distanceTo(shape, point) === 0),
  );
}

export function chooseStart(
  settings: RobotSettings,
  office: Omit<Office, "start">,
  open: Point[],
  kind: Conditions["starts"],
  draw: number,
  random: Random,
): Pose | undefined {
  const suits = (start: Pose) => {
    if (kind === "out-of-range") return distanceTo(office.landmark, start) > settings.omni.rangeMetres + 0.2;
    if (draw < SHARES.hidden) return isOutOfSight(settings, office, start);
    return kind === "mixed" || draw < 1 - SHARES.beside || distanceBetween(office.dock, start) < BESIDE_METRES;
  };
  for (const { x, y } of random.shuffle([...open])) {
    const start = { x, y, heading: random.uniform(-Math.PI, Math.PI) };
    if (suits(start)) return start;
  }
  return undefined;
}

/** Of some free straight walks, the one that passes nearest to a point on the line from the start to the dock. */
export function chooseWalk(
  open: Point[],
  blocks: Footprint[],
  start: Point,
  dock: Point,
  random: Random,
): Office["walk"] {
  const way = pointsBetween(start, dock);
  const crossing = way[random.integer(way.length)] ?? dock;
  const walks = range(40).flatMap(() => {
    const [a, b] = [open[random.integer(open.length)], open[random.integer(open.length)]];
    const points = pointsBetween(a, b);
    const isFree = points.every((point) => blocks.every((block) => distanceTo(block, point) > 0.3));
    if (!isFree || distanceBetween(a, b) < 1.5 || distanceBetween(a, start) < 1) return [];
    return { a, b, miss: Math.min(...points.map((point) => distanceBetween(point, crossing))) };
  });
  const [best] = walks.sort((one, other) => one.miss - other.miss);
  return best && [best.a, best.b];
}
