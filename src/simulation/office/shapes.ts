import { intoFrame, type Point, type Pose } from "../../docking/geometry.ts";
import type { Colour } from "../../vision/image.ts";

/** A rectangle on the floor, about its centre. Its length lies along its heading. In metres. */
export interface Footprint extends Pose {
  length: number;
  width: number;
}

/** An upright box, or the ball that fills it. */
export interface Shape extends Footprint {
  bottom: number;
  top: number;
  colour: Colour;
  isBall?: boolean;
  /** Equally bright on every face. */
  glows?: boolean;
}

/** Two rectangles overlap unless a side of one of them separates them. */
export function overlap(a: Footprint, b: Footprint): boolean {
  return !isOutside(a, b) && !isOutside(b, a);
}

function isOutside(frame: Footprint, other: Footprint): boolean {
  const { x, y, heading } = intoFrame(frame, other);
  const [cos, sin] = [Math.abs(Math.cos(heading)), Math.abs(Math.sin(heading))];
  return (
    2 * Math.abs(x) > frame.length + cos * other.length + sin * other.width ||
    2 * Math.abs(y) > frame.width + sin * other.length + cos * other.width
  );
}

/** Zero inside the rectangle. */
export function distanceTo(footprint: Footprint, point: Point): number {
  const { x, y } = intoFrame(footprint, point);
  return Math.hypot(Math.max(Math.abs(x) - footprint.length / 2, 0), Math.max(Math.abs(y) - footprint.width / 2, 0));
}
