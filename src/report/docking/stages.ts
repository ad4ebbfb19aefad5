// Pictures of each stage of vision, as in the paper's figures 5, 6 and 7.
import { polar } from "../../docking/geometry.ts";
import type { OmniView } from "../../docking/omni-view.ts";
import type { TableView } from "../../docking/table-view.ts";
import { pointToPixel } from "../../vision/camera.ts";
import type { Colour, Image, Pixel } from "../../vision/image.ts";
import { dilate, forEachRun, type Mask } from "../../vision/mask.ts";

export interface Stage {
  name: string;
  image: Image;
}

const WHITE: Colour = [255, 255, 255];
const SLATE: Colour = [26, 32, 41];
const AMBER: Colour = [255, 190, 40];
const CYAN: Colour = [60, 230, 255];

/** `turn` is the free heading, if there is one. */
export function obstacleStages({ image, camera, region, stages }: OmniView, turn: number | undefined): Stage[] {
  const result = dimmed(image, 0.4);
  fill(result, region, image);
  fill(result, stages.solid, AMBER, 0.3);
  fill(result, dilate(stages.edges, penOf(image) - 1), AMBER);
  if (turn !== undefined) {
    const [from, to, ...barbs] = [
      polar(0.1, turn),
      polar(1, turn),
      polar(0.8, turn - 0.12),
      polar(0.8, turn + 0.12),
    ].map((point) => pointToPixel(camera, { ...point, z: 0 }));
    for (const end of [from, ...barbs]) if (end && to) line(result, end, to, CYAN);
  }
  return [
    { name: "The frame", image: dimmed(image, 1) },
    { name: "Floor removed", image: maskPicture(region, stages.notFloor) },
    { name: "Eroded and dilated", image: maskPicture(region, stages.solid) },
    { name: "Edges and free heading", image: result },
  ];
}

export function landmarkStage({ image, landmark }: OmniView): Stage {
  const result = dimmed(image, 0.45);
  if (landmark) {
    for (const { y, start, end } of landmark.blob.runs) paintRun(result, y, start, end, image, 1);
    ring(result, landmark.blob.centre, Math.sqrt(landmark.blob.area) + 8 * penOf(image), WHITE);
    ring(result, landmark.nearest, penOf(image), CYAN);
  }
  return { name: "Landmark and its nearest point", image: result };
}

export function tableStages({ image, edge, object }: TableView): Stage[] {
  const result = dimmed(image, 1);
  if (object) ring(result, object.blob.centre, Math.sqrt(object.blob.area), WHITE);
  if (edge?.line) line(result, ...edge.line, CYAN);
  const steps = edge && [
    { name: "Commonest colour removed", image: maskPicture(edge.region, edge.remainder) },
    { name: "Edges", image: maskPicture(edge.region, dilate(edge.edges, 1)) },
  ];
  return [{ name: "The frame", image: dimmed(image, 1) }, ...(steps ?? []), { name: "Edge and object", image: result }];
}

/** Pictures of one size, three to a row. */
export function contactSheet(images: Image[]): Image {
  const [{ width, height }] = images;
  const [across, down] = [3, Math.ceil(images.length / 3)];
  const data = new Uint8Array(4 * across * width * down * height);
  images.forEach((image, i) => {
    for (let y = 0; y < height; y++) {
      const start = (Math.floor(i / across) * height + y) * across * width + (i % across) * width;
      data.set(image.data.subarray(4 * y * width, 4 * (y + 1) * width), 4 * start);
    }
  });
  return { width: across * width, height: down * height, data };
}

function penOf({ width, height }: Image): number {
  return Math.ceil(Math.min(width, height) / 400);
}

function dimmed(image: Image, share: number): Image {
  const data = new Uint8Array(image.data);
  for (let i = 0; i < data.length; i++) data[i] *= share;
  return { ...image, data };
}

function maskPicture(region: Mask, mask: Mask): Image {
  const picture = { width: mask.width, height: mask.height, data: new Uint8Array(4 * mask.width * mask.height) };
  fill(picture, region, SLATE);
  fill(picture, mask, WHITE);
  return picture;
}

function fill(picture: Image, mask: Mask, paint: Colour | Image, opacity = 1): void {
  forEachRun(mask, (y, start, end) => paintRun(picture, y, start, end, paint, opacity));
}

function paintRun(picture: Image, y: number, start: number, end: number, paint: Colour | Image, opacity: number): void {
  const { width, data } = picture;
  for (let i = 4 * (y * width + Math.max(start, 0)); i < 4 * (y * width + Math.min(end, width)); i += 4) {
    for (let c = 0; c < 3; c++)
      data[i + c] += opacity * (("data" in paint ? paint.data[i + c] : paint[c]) - data[i + c]);
  }
}

function stroke(picture: Image, length: number, colour: Colour, at: (share: number) => Pixel): void {
  const pen = penOf(picture);
  for (let i = 0; i <= length; i++) {
    const { x, y } = at(i / length);
    for (let dy = -pen; dy < pen; dy++) {
      paintRun(picture, Math.round(y) + dy, Math.round(x) - pen, Math.round(x) + pen, colour, 1);
    }
  }
}

function line(picture: Image, a: Pixel, b: Pixel, colour: Colour): void {
  const at = (t: number) => ({ x: a.x + t * (b.x - a.x), y: a.y + t * (b.y - a.y) });
  stroke(picture, Math.hypot(b.x - a.x, b.y - a.y) + 1, colour, at);
}

function ring(picture: Image, { x, y }: Pixel, radius: number, colour: Colour): void {
  stroke(picture, 7 * radius, colour, (t) => {
    const offset = polar(radius, 2 * Math.PI * t);
    return { x: x + offset.x, y: y + offset.y };
  });
}
