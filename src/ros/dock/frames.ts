/** Between camera messages and pictures. */
import { DockhandError } from "../../errors.ts";
import { decodePicture, encodeJpeg, resizePicture } from "../../formats/picture.ts";
import type { Image } from "../../vision/image.ts";
import type { Message } from "../transport/session.ts";

export const IMAGE_TYPES = ["sensor_msgs/Image", "sensor_msgs/CompressedImage"];

/** A wider frame is halved until it fits, so that reading it fits in a control step. */
const WIDEST = 1024;
/** Bytes in a pixel, and where red, green and blue are in it; or for two pixels, where Y, U and V are. */
const LAYOUTS = new Map<string, { bytes: number; places: number[] }>([
  ["rgb8", { bytes: 3, places: [0, 1, 2] }],
  ["bgr8", { bytes: 3, places: [2, 1, 0] }],
  ["rgba8", { bytes: 4, places: [0, 1, 2] }],
  ["bgra8", { bytes: 4, places: [2, 1, 0] }],
  ["yuv422", { bytes: 2, places: [1, 0, 2] }],
  ["uyvy", { bytes: 2, places: [1, 0, 2] }],
  ["yuv422_yuy2", { bytes: 2, places: [0, 1, 3] }],
  ["yuyv", { bytes: 2, places: [0, 1, 3] }],
]);

export async function pictureOf(message: Message, topic: string): Promise<Image> {
  // rosbridge sends bytes as base64.
  const data = typeof message.data === "string" ? Buffer.from(message.data, "base64") : (message.data as Uint8Array);
  const image = "encoding" in message ? unpack(message, data, topic) : await decodePicture(data, `A frame on ${topic}`);
  const halvings = Math.ceil(Math.log2(image.width / WIDEST));
  return halvings > 0 ? resizePicture(image, Math.round(image.width / 2 ** halvings)) : image;
}

function unpack(message: Message, source: Uint8Array, topic: string): Image {
  const [width, height, step] = [message.width, message.height, message.step].map(Number);
  const layout = LAYOUTS.get(String(message.encoding));
  if (!layout) {
    throw new DockhandError(
      "bad-picture",
      `${topic} has the encoding "${message.encoding}". dockhand needs colour: ${[...LAYOUTS.keys()].join(", ")}, or a compressed topic.`,
    );
  }
  const { bytes, places } = layout;
  if (!(width >= 16 && height >= 16 && step >= bytes * width && source.length >= step * height)) {
    throw new DockhandError(
      "bad-picture",
      `A frame on ${topic} is damaged: ${width} x ${height} with rows of ${step} bytes, in ${source.length} bytes.`,
    );
  }
  const [a, b, c] = places;
  const data = new Uint8ClampedArray(4 * width * height).fill(255);
  for (let y = 0, to = 0; y < height; y++) {
    for (let x = 0, from = y * step; x < width; x++, from += bytes, to += 4) {
      if (bytes > 2) {
        data[to] = source[from + a];
        data[to + 1] = source[from + b];
        data[to + 2] = source[from + c];
        continue;
      }
      // BT.601, as cv_bridge converts it.
      const pair = from - 2 * (x & 1);
      const [luma, u, v] = [1.164 * (source[from + a] - 16), source[pair + b] - 128, source[pair + c] - 128];
      data[to] = luma + 1.596 * v;
      data[to + 1] = luma - 0.391 * u - 0.813 * v;
      data[to + 2] = luma + 2.018 * u;
    }
  }
  return { width, height, data: new Uint8Array(data.buffer) };
}

/** By image_transport's custom, a topic that ends in /compressed carries JPEG. */
export function imageTypeOf(topic: string): string {
  return IMAGE_TYPES[Number(topic.endsWith("/compressed"))];
}

export async function frameFor(topic: string, image: Image): Promise<Message> {
  if (imageTypeOf(topic) === IMAGE_TYPES[1]) return { format: "jpeg", data: await encodeJpeg(image, 90) };
  const { width, height } = image;
  const data = new Uint8Array(3 * width * height);
  for (let from = 0, to = 0; to < data.length; from += 4, to += 3) {
    data[to] = image.data[from];
    data[to + 1] = image.data[from + 1];
    data[to + 2] = image.data[from + 2];
  }
  return { width, height, encoding: "rgb8", step: 3 * width, data };
}
