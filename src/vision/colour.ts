import { binary } from "../numeric/compiled/colour.ts";
import { clamp } from "../numeric/statistics.ts";
import { createWorkspace, type KernelModule } from "../numeric/workspace.ts";
import type { Colour, Image } from "./image.ts";
import { emptyMask, type Mask } from "./mask.ts";

/** The colours that count as one thing's. */
export interface ColourRange {
  colour: Colour;
  /** How far each channel may be from the colour's, in levels of 255. */
  tolerance: number;
  /** How many times brighter or dimmer the colour may be lit. At 1 this is the paper's plain box. */
  shading: number;
}

const kernel: KernelModule<{
  countColours(pixels: number, region: number, width: number, height: number, bins: number): void;
  keepBox(pixels: number, mask: number, width: number, height: number, lows: number, widths: number): void;
  keepColour(pixels: number, mask: number, width: number, height: number, ...range: number[]): void;
  keepHue(pixels: number, mask: number, width: number, height: number, sectors: number, ...least: number[]): void;
}> = { binary };

const SIDE = 16;
/** Shadows, legs and the robot itself all crowd into the bins near black, so colours below this count for less. */
const DARK_LEVEL = 64;

const allocate = (bytes: number, words: number) =>
  createWorkspace(kernel, {
    // The last word of a mask's row may reach 31 pixels past it.
    pixels: [Uint8Array, bytes + 128],
    mask: [Int32Array, words],
    bins: [Int32Array, 4 * SIDE ** 3],
    sectors: [Float32Array, 8],
  });

let workspace: ReturnType<typeof allocate> | undefined;

/** The picture that will not change for now, and whether it is in the workspace yet. */
let held: { image: Image; isLoaded: boolean } | undefined;

/** While `look` runs, the picture is copied for the kernels only once. It must not change in that time. */
export function holding<T>(image: Image, look: () => T): T {
  if (held?.image === image) return look();
  held = { image, isLoaded: false };
  try {
    return look();
  } finally {
    held = undefined;
  }
}

function load(image: Image, { words }: Mask) {
  const { data } = image;
  const fits =
    workspace && workspace.arrays.pixels.length >= data.length + 128 && workspace.arrays.mask.length >= words.length;
  if (!workspace || !fits) workspace = allocate(data.length, words.length);
  if (!fits || held?.image !== image || !held.isLoaded) workspace.arrays.pixels.set(data);
  if (held) held.isLoaded = held.image === image;
  workspace.arrays.mask.set(words);
  return workspace;
}

/** The densest place in the region's colour histogram (Muse et al., section 2.1). Black if the region is empty. */
export function commonestColour(image: Image, region: Mask): Colour {
  const { kernels, arrays } = load(image, region);
  const { pixels, mask, bins } = arrays;
  kernels.countColours(pixels.byteOffset, mask.byteOffset, image.width, image.height, bins.byteOffset);

  // A colour that straddles bins would lose to a rarer one that does not, so each bin counts with its neighbours.
  let best = [0, 0, 0, 0];
  let bestScore = 0;
  for (let bin = 0; bin < SIDE ** 3; bin++) {
    if (27 * bins[4 * bin] <= bestScore) continue;
    const totals = totalAround(bins, bin);
    const score = Math.min(totals[0], Math.max(totals[1], totals[2], totals[3]) / DARK_LEVEL);
    if (score > bestScore) [best, bestScore] = [totals, score];
  }
  const count = Math.max(best[0], 1);
  return [best[1] / count, best[2] / count, best[3] / count];
}

function totalAround(bins: Int32Array, bin: number): number[] {
  const [red, green, blue] = [bin & 15, (bin >> 4) & 15, bin >> 8];
  const totals = [0, 0, 0, 0];
  for (let b = Math.max(blue - 1, 0); b < Math.min(blue + 2, SIDE); b++) {
    for (let g = Math.max(green - 1, 0); g < Math.min(green + 2, SIDE); g++) {
      for (let r = Math.max(red - 1, 0); r < Math.min(red + 2, SIDE); r++) {
        for (let k = 0; k < 4; k++) totals[k] += bins[4 * (r + SIDE * (g + SIDE * b)) + k];
      }
    }
  }
  return totals;
}

/** The pixels of the region that lie in the range. */
export function matchColour(image: Image, region: Mask, { colour, tolerance, shading }: ColourRange): Mask {
  const { kernels, arrays } = load(image, region);
  const { pixels, mask } = arrays;
  // The box around all its shades is quick to test, and without shading it is the whole test.
  const lows = colour.map((level) => clamp(Math.ceil(level / shading - tolerance), 0, 255));
  const widths = colour.map((level, c) => clamp(Math.floor(level * shading + tolerance), 0, 255) - lows[c]);
  if (widths.some((width) => width < 0)) return emptyMask(region);
  const bytesOf = ([red, green, blue]: number[], last: number) => red | (green << 8) | (blue << 16) | (last << 24);
  kernels.keepBox(
    pixels.byteOffset,
    mask.byteOffset,
    image.width,
    image.height,
    bytesOf(lows, 0),
    bytesOf(widths, 255),
  );
  if (shading > 1)
    kernels.keepColour(pixels.byteOffset, mask.byteOffset, image.width, image.height, ...colour, tolerance, shading);
  return { ...region, words: mask.slice(0, region.words.length) };
}

/** The angle of a colour's chroma: 0 for red, and a third of a turn for green. */
export function hueOf([red, green, blue]: Colour): number {
  return Math.atan2((Math.sqrt(3) / 2) * (green - blue), red - (green + blue) / 2);
}

export function saturationOf(colour: Colour): number {
  return 1 - Math.min(...colour) / Math.max(...colour, 1);
}

/** The colours that one thing can take under any exposure. */
export interface HueRange {
  colour: Colour;
  /** How far the hue may be from the colour's, as a cast would move it. */
  hueDegrees: number;
  /** The share of the colour's saturation that must be left. */
  vividness: number;
}

const CLIPPED_LEVEL = 245;
const LEAST_CHROMA = 14;

/** The pixels of the region that have the hue. Overexposure turns orange to yellow, so clipped pixels may go that way. */
export function matchHue(image: Image, region: Mask, { colour, hueDegrees, vividness }: HueRange): Mask {
  const { kernels, arrays } = load(image, region);
  const { pixels, mask, sectors } = arrays;
  const [hue, spread] = [hueOf(colour), (hueDegrees * Math.PI) / 180];
  const burnt = colour.map((level) => Math.min((2 * 255 * level) / Math.max(...colour, 1), 255)) as Colour;
  const shift = saturationOf(burnt) > 0 ? Math.asin(Math.sin(hueOf(burnt) - hue)) : 0;
  const bounds = [-spread, spread, Math.min(shift, 0) - spread, Math.max(shift, 0) + spread];
  sectors.set(bounds.flatMap((angle) => [Math.cos(hue + angle), Math.sin(hue + angle)]));
  const least = [vividness * saturationOf(colour), LEAST_CHROMA, CLIPPED_LEVEL];
  kernels.keepHue(pixels.byteOffset, mask.byteOffset, image.width, image.height, sectors.byteOffset, ...least);
  return { ...region, words: mask.slice(0, region.words.length) };
}
