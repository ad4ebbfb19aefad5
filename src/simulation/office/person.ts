import { distanceBetween, type Point, travel } from "../../docking/geometry.ts";
import { type Footprint, overlap, type Shape } from "./shapes.ts";

const METRES_PER_SECOND = 0.7;
/** People do not walk into robots. This one stops this far short, and turns back if the way does not clear. */
const SHY_METRES = 0.3;
const PATIENCE_SECONDS = 2;
const RESTING_SECONDS = 3;

/** Someone who walks to and fro along a line, and rests at each end. */
export class Person {
  shape: Shape;
  private ends: [Point, Point];
  private waitedSeconds = 0;

  constructor([from, to]: [Point, Point]) {
    this.ends = [from, to];
    const heading = Math.atan2(to.y - from.y, to.x - from.x);
    this.shape = {
      x: from.x,
      y: from.y,
      heading,
      length: 0.28,
      width: 0.42,
      bottom: 0,
      top: 1.7,
      colour: [60, 45, 40],
    };
  }

  walk(seconds: number, robot: Footprint): void {
    const { shape, ends } = this;
    const next = { ...shape, ...travel(shape, METRES_PER_SECOND * seconds, 0) };
    const space = { ...robot, length: robot.length + 2 * SHY_METRES, width: robot.width + 2 * SHY_METRES };
    const hasArrived = distanceBetween(shape, ends[1]) < METRES_PER_SECOND * seconds;
    const isHeldUp =
      overlap(next, robot) || (overlap(next, space) && distanceBetween(next, robot) < distanceBetween(shape, robot));
    if (!hasArrived && !isHeldUp) {
      this.shape = next;
      this.waitedSeconds = 0;
      return;
    }
    this.waitedSeconds += seconds;
    if (this.waitedSeconds < (hasArrived ? RESTING_SECONDS : PATIENCE_SECONDS)) return;
    this.ends = [ends[1], ends[0]];
    this.shape = { ...shape, heading: shape.heading + Math.PI };
    this.waitedSeconds = 0;
  }
}
