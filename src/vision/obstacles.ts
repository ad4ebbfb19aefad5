import { type ColourRange, commonestColour, matchColour } from "./colour.ts";
import type { Colour, Image } from "./image.ts";
import { type Mask, open, outline, subtract } from "./mask.ts";

/** The stages of the paper's figure 5. */
export interface Obstacles {
  floorColour: Colour;
  /** What is left of the region without the floor's colour. */
  notFloor: Mask;
  /** The same, after erosion and dilation. */
  solid: Mask;
  edges: Mask;
}

export interface FloorOptions extends Omit<ColourRange, "colour"> {
  erosionPixels: number;
  /** The part of the region whose commonest colour is the floor's. */
  sample: Mask;
}

/** On a dark floor the full tolerance would reach to black, and take legs for floor. */
const WIDEST_SHARE = 0.2;
const LEAST_TOLERANCE = 10;

/**
 * Obstacles are whatever is not the commonest colour (Muse et al., section 2.1). `region` is the range limit.
 * Departures: colours are counted in `sample` alone, since beside a wall the commonest in the picture is the wall's.
 * And `shading` lets the floor be lit unevenly, as it is in real mirrors, which darken towards the rim.
 */
export function findObstacles(image: Image, region: Mask, options: FloorOptions): Obstacles {
  const { shading, erosionPixels, sample } = options;
  const floorColour = commonestColour(image, sample);
  const tolerance = Math.min(options.tolerance, Math.max(WIDEST_SHARE * Math.max(...floorColour), LEAST_TOLERANCE));
  const notFloor = subtract(region, matchColour(image, region, { colour: floorColour, tolerance, shading }));
  const solid = open(notFloor, erosionPixels);
  return { floorColour, notFloor, solid, edges: outline(solid) };
}
