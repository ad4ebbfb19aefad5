import { Random } from "../numeric/random.ts";
import { extent, mean } from "../numeric/statistics.ts";
import { commonestColour, matchColour } from "./colour.ts";
import type { Image, Pixel } from "./image.ts";
import { erode, type Mask, open, outline, pixelsOf, subtract } from "./mask.ts";

/** The stages of the paper's figure 7. */
export interface TableEdge {
  /** What is left of the region without its commonest colour. */
  remainder: Mask;
  edges: Mask;
  /** The ends of the longest straight edge, the left one first. */
  line?: [Pixel, Pixel];
}

const TOLERANCE = 25;
const TRIES = 200;

/**
 * The table's edge is where the commonest colour, the table's or the carpet's, ends (Muse et al., section 2.3).
 * The paper's drawing has one edge. Real pictures have many, so the longest straight one is found by RANSAC.
 */
export function findTableEdge(image: Image, region: Mask, mayBeEdge = (_: Pixel) => true): TableEdge {
  const grain = Math.ceil(Math.max(image.width, image.height) / 640);
  const common = matchColour(image, region, {
    colour: commonestColour(image, region),
    tolerance: TOLERANCE,
    shading: 1,
  });
  const remainder = open(subtract(region, common), 2 * grain);
  // Where the region itself ends is no edge of anything.
  const edges = subtract(outline(remainder), subtract(region, erode(region, 4 * grain)));
  const points = largestLine(pixelsOf(edges).filter(mayBeEdge), 1.5 * grain);
  return { remainder, edges, line: points.length >= 40 * grain ? fitSegment(points) : undefined };
}

function largestLine(points: Pixel[], reachPixels: number): Pixel[] {
  const random = new Random(0);
  let best: Pixel[] = [];
  for (let i = 0; i < TRIES && points.length > 0; i++) {
    const [a, b] = [points[random.integer(points.length)], points[random.integer(points.length)]];
    const [dx, dy] = [b.x - a.x, b.y - a.y];
    const limit = reachPixels * Math.hypot(dx, dy);
    const near = points.filter(({ x, y }) => Math.abs((x - a.x) * dy - (y - a.y) * dx) < limit);
    if (near.length > best.length) best = near;
  }
  return best;
}

/** Total least squares. */
function fitSegment(points: Pixel[]): [Pixel, Pixel] {
  const [cx, cy] = [mean(points.map(({ x }) => x)), mean(points.map(({ y }) => y))];
  const covariance = mean(points.map(({ x, y }) => (x - cx) * (y - cy)));
  const excess = mean(points.map(({ x, y }) => (x - cx) ** 2 - (y - cy) ** 2));
  const angle = Math.atan2(2 * covariance, excess) / 2;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const [low, high] = extent(points.map(({ x, y }) => (x - cx) * cos + (y - cy) * sin));
  return [
    { x: cx + low * cos, y: cy + low * sin },
    { x: cx + high * cos, y: cy + high * sin },
  ];
}
