import { type Blob, findBlobs } from "./blobs.ts";
import { type ColourRange, matchColour } from "./colour.ts";
import type { Image } from "./image.ts";
import type { Mask } from "./mask.ts";

/** An object must fill this share of the picture: 15 pixels of 640 x 480. */
const LEAST_SHARE = 5e-5;

/** The largest object of a colour (Muse et al., section 2.2). */
export function findByColour(image: Image, region: Mask, range: ColourRange): Blob | undefined {
  const [largest] = findBlobs(matchColour(image, region, range));
  return largest?.area >= LEAST_SHARE * image.width * image.height ? largest : undefined;
}
