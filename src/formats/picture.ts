import sharp from "sharp";
import { DockhandError } from "../errors.ts";
import type { Image } from "../vision/image.ts";
import { readBytes } from "./files.ts";

const MOST_PIXELS = 40e6;

/** A picture as a viewer shows it: upright, in 8-bit sRGB, and black where it is transparent. */
export async function readPicture(path: string): Promise<Image> {
  return decodePicture(await readBytes(path), path);
}

/** `path` names the bytes in errors. */
export async function decodePicture(bytes: Uint8Array, path: string): Promise<Image> {
  try {
    const { data, info } = await sharp(bytes, { limitInputPixels: MOST_PIXELS, autoOrient: true, failOn: "error" })
      .flatten()
      .toColourspace("srgb")
      .ensureAlpha()
      .raw()
      .toBuffer({ resolveWithObject: true });
    return { width: info.width, height: info.height, data };
  } catch (cause) {
    const [reason] = (cause as Error).message.split("\n");
    throw new DockhandError(
      "bad-picture",
      `${path} is not a picture that dockhand can read (PNG, JPEG, WebP or TIFF, up to ${MOST_PIXELS / 1e6} megapixels): ${reason}.`,
      { cause },
    );
  }
}

function fromPixels({ width, height, data }: Image) {
  return sharp(data, { raw: { width, height, channels: 4 } }).removeAlpha();
}

export function encodePng(image: Image): Promise<Uint8Array> {
  return fromPixels(image).png().toBuffer();
}

export function encodeJpeg(image: Image, quality: number): Promise<Buffer> {
  return fromPixels(image).jpeg({ quality, chromaSubsampling: "4:4:4" }).toBuffer();
}

export async function resizePicture(image: Image, width: number): Promise<Image> {
  const { data, info } = await sharp(image.data, { raw: { width: image.width, height: image.height, channels: 4 } })
    .resize({ width, kernel: "linear" })
    .raw()
    .toBuffer({ resolveWithObject: true });
  return { width, height: info.height, data };
}

/** A data URL, for a page that needs no other file. */
export async function embedPicture(image: Image): Promise<string> {
  const bytes = await encodeJpeg(image, 85);
  return `data:image/jpeg;base64,${bytes.toString("base64")}`;
}
