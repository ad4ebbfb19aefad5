// Edges to a fraction of a pixel, sought along short probes, and straight lines through them.
import { argmax, mean, range } from "../numeric/statistics.ts";
import type { Colour, Image, Pixel } from "./image.ts";

/** A step weaker than this, in levels, may be noise or texture. */
const LEAST_STEP = 14;

/** How much of the sought kind of edge there is in a change of colour. */
export type Contrast = (red: number, green: number, blue: number) => number;

export const anyContrast: Contrast = (red, green, blue) => Math.sqrt((red * red + green * green + blue * blue) / 3);

/** Steps into a colour, whatever the brightness does. With `sign` at -1, steps out of it. */
export function contrastOf(colour: Colour, sign: number): Contrast {
  const tint = colour.map((level) => level - mean(colour));
  const [r, g, b] = tint.map((level) => (sign * level) / Math.hypot(...tint));
  return (red, green, blue) => r * red + g * green + b * blue;
}

/** The strongest step on the way from one pixel to another: the centroid of the gradient around its peak. */
export function findStep(image: Image, from: Pixel, to: Pixel, contrast: Contrast): Pixel | undefined {
  const { width, height, data } = image;
  const count = Math.ceil(Math.hypot(to.x - from.x, to.y - from.y));
  if (!(count >= 4 && count < width + height)) return undefined;
  const [dx, dy] = [(to.x - from.x) / count, (to.y - from.y) / count];
  const levels = new Float32Array(3 * (count + 1)).fill(Number.NaN);
  for (let i = 0; i <= count; i++) {
    const [x, y] = [from.x + i * dx, from.y + i * dy];
    if (x < 0 || y < 0 || x >= width - 1 || y >= height - 1) continue;
    const [right, down, corner] = [x % 1, y % 1, 4 * (Math.floor(y) * width + Math.floor(x))];
    for (let c = 0, at = corner; c < 3; c++, at++) {
      const upper = data[at] + right * (data[at + 4] - data[at]);
      const lower = data[at + 4 * width] + right * (data[at + 4 * width + 4] - data[at + 4 * width]);
      levels[3 * i + c] = upper + down * (lower - upper);
    }
  }
  const change = (i: number) => levels[i + 6] - levels[i];
  const steps = range(count - 1).map((i) => contrast(change(3 * i), change(3 * i + 1), change(3 * i + 2)) || 0);
  const peak = argmax(steps);
  if (steps[peak] < LEAST_STEP || !steps[peak - 1] || !steps[peak + 1]) return undefined;
  let [total, moment] = [0, 0];
  for (let i = peak - 2; i <= peak + 2; i++) {
    const weight = Math.max((steps[i] ?? 0) - 0.15 * steps[peak], 0);
    total += weight;
    moment += weight * (i + 1);
  }
  return { x: from.x + (dx * moment) / total, y: from.y + (dy * moment) / total };
}

/** Through a point, at an angle to the x axis. `members` are the points that it was fitted to. */
export interface Line<P> extends Pixel {
  angle: number;
  members: P[];
}

/** Total least squares. */
export function fitLine<P extends Pixel>(members: P[]): Line<P> {
  const [cx, cy] = [mean(members.map(({ x }) => x)), mean(members.map(({ y }) => y))];
  const covariance = mean(members.map(({ x, y }) => (x - cx) * (y - cy)));
  const excess = mean(members.map(({ x, y }) => (x - cx) ** 2 - (y - cy) ** 2));
  return { x: cx, y: cy, angle: Math.atan2(2 * covariance, excess) / 2, members };
}

/** The points that lie within `reach` of the line through a pair, for whichever pair has most. */
export function mostInLine<P extends Pixel>(points: P[], pairs: [P, P][], reach: number): P[] {
  let best: P[] = [];
  for (const [a, b] of pairs) {
    const [dx, dy] = [b.x - a.x, b.y - a.y];
    const limit = reach * Math.hypot(dx, dy);
    const near = points.filter(({ x, y }) => Math.abs((x - a.x) * dy - (y - a.y) * dx) < limit);
    if (near.length > best.length) best = near;
    if (best.length === points.length) break;
  }
  return best;
}

/** The line through most of a few points, if at least `least` agree. */
export function agreedLine<P extends Pixel>(points: P[], reach: number, least: number): Line<P> | undefined {
  const gaps = [0.3, 0.6].map((share) => Math.ceil(share * points.length));
  const pairs = gaps.flatMap((gap) => points.slice(gap).map((b, i): [P, P] => [points[i], b]));
  const members = mostInLine(points, pairs, reach);
  return members.length >= least ? fitLine(members) : undefined;
}
