// Knowing a taught thing again in another picture. No one threshold suits every light, so blobs are cut at several, and
// each is scored on how unlike the lesson it is: in hue, vividness, shape, size and what lies around it.
import { DockhandError } from "../errors.ts";
import { clamp, mean, median, range, sum } from "../numeric/statistics.ts";
import { type Blob, blobPixels, findBlobs, joinBlobs } from "./blobs.ts";
import { hueOf, matchHue, saturationOf } from "./colour.ts";
import { type Colour, colourAt, type Image, type Pixel } from "./image.ts";
import { type Mask, open } from "./mask.ts";

/** What a thing looked like, besides its colour. */
export interface Look {
  /** The root of its area, as a share of the picture's shorter side. */
  size: number;
  /** Its length over its width. */
  elongation: number;
  /** The share of its rim that borders on floor. */
  onFloor: number;
  /** The floor's colour in the same picture, which shows how the light has changed since. */
  floor: Colour;
}

/** A picture, the part of it to look in, and the colour of its floor. */
export interface Setting {
  image: Image;
  region: Mask;
  floor: Colour;
}

interface Traits extends Omit<Look, "floor"> {
  colour: Colour;
  /** How much of the ellipse with its moments it fills. */
  fullness: number;
  /** The share of its rim where its colour really ends, rather than fades. */
  distinctness: number;
  /** The share of its pixels that are like its colour. */
  purity: number;
}

const LEAST_AREA = 10;
const MOST_BLOBS = 60;
const CUTS = [0.3, 0.5, 0.7, 0.85].flatMap((vividness) => [12, 26].map((hueDegrees) => ({ vividness, hueDegrees })));
/** A difference of this size in each trait costs 1. Ratios are compared by their logarithms. */
const SCALES = {
  hue: 0.14,
  paler: 0.35,
  richer: 0.6,
  size: 0.6,
  elongation: 0.4,
  fullness: 0.15,
  onFloor: 0.35,
  distinctness: 0.2,
  light: 0.6,
  cast: 0.09,
  purity: 0.15,
};
const MOST_COST = 7;
const MOST_CAST = 1.45;

/** The colour and the look of the thing under a pixel. */
export function learnAppearance({ image, region, floor }: Setting, at: Pixel): { colour: Colour; look: Look } {
  const [x, y] = [Math.round(at.x), Math.round(at.y)];
  const near = [-1, 0, 1].flatMap((dy) => [-1, 0, 1].map((dx) => ({ x: x + dx, y: y + dy })));
  let colour = medianColour(image, near);
  if (Math.max(...colour) - Math.min(...colour) < 20) {
    throw new DockhandError(
      "bad-option",
      `The colour there is (${colour.join(", ")}), too grey to tell from a room. Point at a coloured part.`,
    );
  }
  // The pixel may be a highlight, so the thing is cut out again by the colour of the first cut.
  let traits: Traits | undefined;
  for (let round = 0; round < 2; round++) {
    const blob = blobsOf(image, region, { colour, hueDegrees: 16, vividness: 0.6 }, Infinity).find(({ runs }) =>
      runs.some((run) => Math.abs(run.y - y) <= 2 && run.start <= x + 2 && run.end >= x - 1),
    );
    if (blob) traits = traitsOf(image, blob, floor);
    colour = traits?.colour ?? colour;
  }
  if (!traits)
    throw new DockhandError("bad-option", "What is at that pixel is too small to learn, or is outside the mirror.");
  const [size, elongation, onFloor] = [traits.size, traits.elongation, traits.onFloor].map((value) =>
    Number(value.toPrecision(3)),
  );
  return { colour, look: { size, elongation, onFloor, floor: floor.map(Math.round) as Colour } };
}

/** The blob that is most like the lesson, if any is like enough. Without a look, colour alone decides, and size breaks ties. */
export function findAppearance(setting: Setting, colour: Colour, look?: Look): Blob | undefined {
  const exposure = look ? (sum(setting.floor) + 1) / (sum(look.floor) + 1) : 1;
  const brightness = Math.min(exposure * Math.max(...colour), 255);
  let best: Blob | undefined;
  let least = MOST_COST;
  for (const { image, region, floor, doubt } of look
    ? lightings(setting, look.floor, exposure)
    : [{ ...setting, doubt: 0 }]) {
    for (const blob of CUTS.flatMap((cut) => blobsOf(image, region, { colour, ...cut }, MOST_BLOBS))) {
      const traits = traitsOf(image, blob, floor);
      const light = look ? Math.log(Math.max(...traits.colour) / brightness) : 0;
      const cost = doubt + colourCost(traits.colour, colour) + (light / SCALES.light) ** 2 + shapeCost(traits, look);
      if (cost < least) [best, least] = [blob, cost];
    }
  }
  return best;
}

/**
 * The picture as it is, and with its channels scaled so that its floor has the lesson's tint. The stronger the cast,
 * the more the first is doubted. A floor too unlike the lesson's is another floor, and says nothing of the light.
 */
function lightings(setting: Setting, taught: Colour, exposure: number): (Setting & { doubt: number })[] {
  const { image, region, floor } = setting;
  const gains = floor.map((level, c) => (exposure * taught[c] + 10) / (level + 10));
  const cast = Math.max(...gains.map((gain) => Math.abs(Math.log(gain))));
  if (cast > Math.log(MOST_CAST)) return [{ ...setting, doubt: 0 }];
  const data = new Uint8Array(image.data.length);
  for (let i = 0; i < data.length; i++) {
    // How bright a clipped channel really was is not known, so it stays as it is.
    data[i] = image.data[i] === 255 ? 255 : Math.min(image.data[i] * gains[Math.min(i & 3, 2)], 255);
  }
  const balanced = { image: { ...image, data }, region, floor: floor.map((level, c) => level * gains[c]) as Colour };
  return [
    { ...balanced, doubt: 0 },
    { ...setting, doubt: (cast / SCALES.cast) ** 2 },
  ];
}

function colourCost(found: Colour, expected: Colour): number {
  const hue = Math.acos(Math.cos(hueOf(found) - hueOf(expected)));
  const vividness = Math.log(saturationOf(found) / saturationOf(expected));
  return (hue / SCALES.hue) ** 2 + (vividness / (vividness < 0 ? SCALES.paler : SCALES.richer)) ** 2;
}

function shapeCost(traits: Traits, look?: Look): number {
  const vagueness = ((1 - traits.distinctness) / SCALES.distinctness) ** 2 + ((1 - traits.purity) / SCALES.purity) ** 2;
  if (!look) return vagueness + 0.02 / traits.size;
  const errors = [
    Math.log(traits.size / look.size) / SCALES.size,
    Math.log(traits.elongation / look.elongation) / SCALES.elongation,
    Math.max(0.9 - traits.fullness, 0) / SCALES.fullness,
    Math.max(look.onFloor - traits.onFloor, 0) / SCALES.onFloor,
  ];
  return vagueness + sum(errors.map((error) => error ** 2));
}

function blobsOf(image: Image, region: Mask, cut: Parameters<typeof matchHue>[2], most: number): Blob[] {
  const blobs = findBlobs(open(matchHue(image, region, cut), 1))
    .filter(({ area }) => area >= LEAST_AREA)
    .slice(0, most);
  // A strut can cut a large thing in two.
  const large = blobs.filter(({ area }) => area > 15 * LEAST_AREA);
  const joined = joinBlobs(large, Math.min(image.width, image.height) / 40).filter(({ area }) =>
    large.every((part) => part.area !== area),
  );
  return [...joined, ...blobs];
}

function traitsOf(image: Image, blob: Blob, floor: Colour): Traits {
  const { centre, area } = blob;
  const all = blobPixels(blob);
  const pixels = all.filter((_, i) => i % Math.ceil(all.length / 500) === 0);
  const moment = (of: (x: number, y: number) => number) =>
    mean(pixels.map(({ x, y }) => of(x - centre.x, y - centre.y)));
  const [xx, yy, xy] = [moment((x) => x * x) + 1 / 12, moment((_, y) => y * y) + 1 / 12, moment((x, y) => x * y)];
  const gap = Math.hypot(xx - yy, 2 * xy);
  const [long, short] = [gap, -gap].map((side) => Math.sqrt(2 * (xx + yy + side)));
  const angle = Math.atan2(2 * xy, xx - yy) / 2;
  const colour = medianColour(image, pixels);
  const rim = range(24).map((i) => {
    const [u, v] = [
      (1.25 * long + 3) * Math.cos((i * Math.PI) / 12),
      (1.25 * short + 3) * Math.sin((i * Math.PI) / 12),
    ];
    const place = {
      x: centre.x + u * Math.cos(angle) - v * Math.sin(angle),
      y: centre.y + u * Math.sin(angle) + v * Math.cos(angle),
    };
    return medianColour(image, [place]);
  });
  const shareLike = (other: Colour) => mean(rim.map((beside) => Number(isLike(beside, other))));
  return {
    colour,
    size: Math.sqrt(area) / Math.min(image.width, image.height),
    elongation: long / short,
    fullness: area / (Math.PI * long * short),
    onFloor: shareLike(floor),
    distinctness: 1 - shareLike(colour),
    purity: mean(pixels.map(({ x, y }) => Number(isLike(colourAt(image, x, y), colour)))),
  };
}

function isLike(colour: Colour, other: Colour): boolean {
  const [light, vividness] = [(sum(colour) + 1) / (sum(other) + 1), saturationOf(colour) - saturationOf(other)];
  const hasHue = saturationOf(other) < 0.15 || Math.cos(hueOf(colour) - hueOf(other)) > 0.9;
  return hasHue && light > 0.4 && light < 2.5 && Math.abs(vividness) < 0.1 + 0.4 * saturationOf(other);
}

function medianColour(image: Image, pixels: Pixel[]): Colour {
  const colours = pixels.map(({ x, y }) =>
    colourAt(image, clamp(Math.round(x), 0, image.width - 1), clamp(Math.round(y), 0, image.height - 1)),
  );
  return [0, 1, 2].map((c) => Math.round(median(colours.map((colour) => colour[c])))) as Colour;
}
