import { DockhandError } from "../errors.ts";
import { clamp, median } from "../numeric/statistics.ts";
import { type Blob, blobPixels, findBlobs } from "./blobs.ts";
import { type ColourRange, matchColour } from "./colour.ts";
import { type Colour, colourAt, type Image, type Pixel } from "./image.ts";
import { fullMask, type Mask } from "./mask.ts";

/** An object must fill this share of the picture: 15 pixels of 640 x 480. */
const LEAST_SHARE = 5e-5;
const TAUGHT_SHADING = 1.6;

/** The largest object of a colour (Muse et al., section 2.2). */
export function findByColour(image: Image, region: Mask, range: ColourRange): Blob | undefined {
  const [largest] = findBlobs(matchColour(image, region, range));
  return largest?.area >= LEAST_SHARE * image.width * image.height ? largest : undefined;
}

/** The colour of the object under a pixel. It is taken over the whole object, so that a highlight does not set it. */
export function learnColour(image: Image, at: Pixel): ColourRange {
  const { width, height } = image;
  const [x, y] = [Math.round(at.x), Math.round(at.y)];
  if (!(x >= 0 && x < width && y >= 0 && y < height)) {
    throw new DockhandError("bad-option", `${at.x},${at.y} is outside the picture, which is ${width} x ${height}.`);
  }
  const near = [-1, 0, 1].flatMap((dy) =>
    [-1, 0, 1].map((dx) => ({ x: clamp(x + dx, 0, width - 1), y: clamp(y + dy, 0, height - 1) })),
  );
  const guess = rangeAround(medianColour(image, near));
  const object = findBlobs(matchColour(image, fullMask(image), guess)).find(({ runs }) =>
    runs.some((run) => Math.abs(run.y - y) <= 1 && run.start <= x + 1 && run.end >= x),
  );
  const range = object ? rangeAround(medianColour(image, blobPixels(object))) : guess;
  if (chroma(range.colour) < 24) {
    throw new DockhandError(
      "bad-option",
      `The colour at ${x},${y} is (${range.colour.join(", ")}), too grey to tell from a room. Point at a coloured part.`,
    );
  }
  return range;
}

function chroma(colour: Colour): number {
  return Math.max(...colour) - Math.min(...colour);
}

/** A pale colour gets a tighter range, which keeps grey out of it. */
function rangeAround(colour: Colour): ColourRange {
  return { colour, tolerance: Math.round(clamp(chroma(colour) / 5, 8, 40)), shading: TAUGHT_SHADING };
}

function medianColour(image: Image, pixels: Pixel[]): Colour {
  const channel = (c: number) => Math.round(median(pixels.map(({ x, y }) => colourAt(image, x, y)[c])));
  return [channel(0), channel(1), channel(2)];
}
