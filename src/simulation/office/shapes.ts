import { intoFrame, type Point, type Pose, polar } from "../../docking/geometry.ts";
import { range } from "../../numeric/statistics.ts";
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
  /** Solid, but no camera or beam sees it. */
  isGlass?: boolean;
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

const LASER = { beams: 180, rangeMetres: 2 };

/** Where evenly spaced beams from a pose first meet a rectangle, in that pose's frame. */
export function laserScan(pose: Pose, footprints: Footprint[]): Point[] {
  return range(LASER.beams).flatMap((i) => {
    const bearing = (2 * Math.PI * i) / LASER.beams;
    const reaches = footprints.map((footprint) => {
      const { x, y, heading } = intoFrame(footprint, { ...pose, heading: pose.heading + bearing });
      const slab = (from: number, slope: number, size: number) =>
        [-1, 1].map((side) => ((side * Math.sign(slope || 1) * size) / 2 - from) / slope);
      const [along, across] = [
        slab(x, Math.cos(heading), footprint.length),
        slab(y, Math.sin(heading), footprint.width),
      ];
      const enter = Math.max(along[0], across[0]);
      return enter > 0 && enter <= Math.min(along[1], across[1]) ? enter : Infinity;
    });
    const metres = Math.min(...reaches);
    return metres < LASER.rangeMetres ? polar(metres, bearing) : [];
  });
}
