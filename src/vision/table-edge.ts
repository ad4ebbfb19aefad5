import { Random } from "../numeric/random.ts";
import { extent, range } from "../numeric/statistics.ts";
import { commonestColour, matchColour } from "./colour.ts";
import { fitLine, mostInLine } from "./edges.ts";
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
  const pick = () => points[random.integer(points.length)];
  return points.length === 0
    ? []
    : mostInLine(
        points,
        range(TRIES).map(() => [pick(), pick()]),
        reachPixels,
      );
}

function fitSegment(points: Pixel[]): [Pixel, Pixel] {
  const { x: cx, y: cy, angle } = fitLine(points);
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const [low, high] = extent(points.map(({ x, y }) => (x - cx) * cos + (y - cy) * sin));
  return [
    { x: cx + low * cos, y: cy + low * sin },
    { x: cx + high * cos, y: cy + high * sin },
  ];
}
