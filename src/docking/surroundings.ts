// A working memory of obstacles and of floor seen clear, in the frame of the corrected odometry. It starts empty on
// each mission, and what the camera sees now replaces what it saw before.
import { type FloorScan, RAYS } from "../vision/floor.ts";
import { fromFrame, type Point, type Pose } from "./geometry.ts";

export const CELL_METRES = 0.1;
/** The memory of floor wraps around after this many cells. */
const SIDE = 256;
const POINT_METRES = 0.04;
/** Odometry drifts, so an obstacle is forgotten once the robot has driven this far without seeing it. */
const MEMORY_METRES = 12;
/** Floor counts as searched only this near, so that a landmark a little beyond it would have shown. */
const SEARCHED_METRES = 1.7;

const cellOf = (x: number, y: number) =>
  (Math.round(y / CELL_METRES) & (SIDE - 1)) * SIDE + (Math.round(x / CELL_METRES) & (SIDE - 1));

/** Where each blocked ray ends, in the robot's frame. */
export function outlineOf({ origin, rays }: FloorScan): Point[] {
  return rays
    .filter(({ isBlocked }) => isBlocked)
    .map(({ bearing, clearMetres }) => ({
      x: origin.x + clearMetres * Math.cos(bearing),
      y: origin.y + clearMetres * Math.sin(bearing),
    }));
}

export class Surroundings {
  private readonly points = new Map<number, Point & { odometer: number; isFelt: boolean }>();
  private readonly clear = new Uint8Array(SIDE * SIDE);
  private readonly searched = new Uint8Array(SIDE * SIDE);
  private odometer = 0;
  private last?: Point;

  get obstacles(): Iterable<Point> {
    return this.points.values();
  }

  isClear({ x, y }: Point): boolean {
    return this.clear[cellOf(x, y)] === 1;
  }

  isSearched(x: number, y: number): boolean {
    return this.searched[cellOf(x, y)] === 1;
  }

  /** Takes in a scan that was made at `pose`. */
  see(scan: FloorScan, pose: Pose): void {
    const eye = fromFrame(pose, scan.origin);
    this.odometer += this.last ? Math.hypot(pose.x - this.last.x, pose.y - this.last.y) : 0;
    this.last = pose;
    for (const [key, { x, y, odometer, isFelt }] of this.points) {
      const metres = Math.sqrt((x - eye.x) ** 2 + (y - eye.y) ** 2);
      const index = Math.floor(((Math.atan2(y - eye.y, x - eye.x) - eye.heading) / (2 * Math.PI) + 2) * RAYS);
      const isInView = (i: number) => {
        const { nearMetres, clearMetres, isBlocked } = scan.rays[i % RAYS];
        return metres > nearMetres + 0.03 && metres < clearMetres + (isBlocked ? 0.15 : 0);
      };
      if ((!isFelt && isInView(index) && isInView(index + 1)) || this.odometer - odometer > MEMORY_METRES)
        this.points.delete(key);
    }
    for (const { bearing, nearMetres, clearMetres } of scan.rays) {
      const [cos, sin] = [Math.cos(eye.heading + bearing), Math.sin(eye.heading + bearing)];
      for (let metres = nearMetres; metres < clearMetres; metres += 0.7 * CELL_METRES) {
        const cell = cellOf(eye.x + metres * cos, eye.y + metres * sin);
        this.clear[cell] = 1;
        if (metres < SEARCHED_METRES) this.searched[cell] = 1;
      }
    }
    for (const point of outlineOf(scan)) this.add(fromFrame(pose, point));
  }

  /** What was felt may be glass, so no sight of the floor there takes it away. */
  add({ x, y }: Point, how: "seen" | "felt" = "seen"): void {
    const key = Math.round(x / POINT_METRES) * 2 ** 15 + Math.round(y / POINT_METRES);
    if (!this.points.get(key)?.isFelt) this.points.set(key, { x, y, odometer: this.odometer, isFelt: how === "felt" });
  }

  /** The robot hides the floor within `radiusMetres` of it, which must be floor since it stands there. */
  standAt({ x, y }: Point, radiusMetres: number): void {
    for (let dy = -radiusMetres; dy <= radiusMetres; dy += CELL_METRES / 2) {
      const half = Math.sqrt(radiusMetres ** 2 - dy ** 2);
      for (let dx = -half; dx <= half; dx += CELL_METRES / 2) {
        this.clear[cellOf(x + dx, y + dy)] = this.searched[cellOf(x + dx, y + dy)] = 1;
      }
    }
  }

  /** Starts the search over, and keeps only the obstacles within `keptMetres`. */
  forget(around: Point, keptMetres: number): void {
    this.searched.fill(0);
    for (const [key, { x, y }] of this.points) {
      if (Math.hypot(x - around.x, y - around.y) > keptMetres) this.points.delete(key);
    }
  }
}
