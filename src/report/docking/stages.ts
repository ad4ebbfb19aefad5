// Pictures of each stage of vision: the paper's figures 5, 6 and 7, and what the default mission reads.

import { fromFrame, polar } from "../../docking/geometry.ts";
import type { OmniView } from "../../docking/paper/omni-view.ts";
import type { TableView } from "../../docking/paper/table-view.ts";
import type { View } from "../../docking/perception.ts";
import type { Blob } from "../../vision/blobs.ts";
import { type Camera, pointToPixel, type Vector } from "../../vision/camera.ts";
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
  if (turn !== undefined) arrow(result, camera, turn, CYAN);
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

/** The free floor, where each ray of it ends, and the free heading if one is given. */
export function floorStage({ image, eye: { camera }, scan }: View, turn?: number): Stage {
  const result = dimmed(image, 1);
  const { x, y } = camera.origin;
  for (const { bearing, nearMetres, clearMetres, isBlocked } of scan?.rays ?? []) {
    const [from, to] = [nearMetres, clearMetres].map((metres) =>
      pointToPixel(camera, { ...fromFrame({ x, y, heading: bearing }, { x: metres, y: 0 }), z: 0 }),
    );
    if (!from || !to || clearMetres === 0) continue;
    const length = Math.hypot(to.x - from.x, to.y - from.y);
    for (let i = 0; i < length; i++) {
      const [column, row] = (["x", "y"] as const).map((k) => Math.round(from[k] + ((to[k] - from[k]) * i) / length));
      paintRun(result, row, column, column + 1, WHITE, 0.3);
    }
    if (isBlocked) ring(result, to, 0.5, AMBER);
  }
  if (turn !== undefined) arrow(result, camera, turn, CYAN);
  return { name: "Free floor", image: result };
}

/** All that the default mission read from a frame. */
export function viewStage(name: string, view: View): Stage {
  const { eye, boards = [], object, edge } = view;
  const { image } = floorStage(view);
  const segment = (ends: Vector[]) => {
    const [a, b] = ends.map((end) => pointToPixel(eye.camera, end));
    if (a && b) line(image, a, b, CYAN);
  };
  for (const board of boards.filter(({ isLandmark }) => isLandmark)) {
    segment([-0.5, 0.5].map((side) => ({ ...fromFrame(board, { x: 0, y: side * board.widthMetres }), z: 0 })));
    circle(image, board.blob);
  }
  if (object) circle(image, object.blob);
  if (edge) segment([edge.members[0], edge.members[edge.members.length - 1]]);
  return { name, image };
}

/** The picture dimmed but for the blob, with an arrow for straight ahead and an amber one for the robot's left. */
export function findingStage(image: Image, camera: Camera, blob?: Blob): Stage {
  const result = dimmed(image, 0.45);
  for (const { y, start, end } of blob?.runs ?? []) paintRun(result, y, start, end, image, 1);
  if (blob) circle(result, blob);
  arrow(result, camera, 0, WHITE);
  arrow(result, camera, Math.PI / 2, AMBER, 0.6);
  return { name: "Landmark", image: result };
}

function circle(picture: Image, { centre, area }: Blob): void {
  ring(picture, centre, 0.8 * Math.sqrt(area) + 8 * penOf(picture), WHITE);
}

/** Along the floor, from under the robot. */
function arrow(picture: Image, camera: Camera, bearing: number, colour: Colour, metres = 1): void {
  const [from, to, ...barbs] = [
    polar(0.1, bearing),
    polar(metres, bearing),
    polar(0.8 * metres, bearing - 0.12),
    polar(0.8 * metres, bearing + 0.12),
  ].map((point) => pointToPixel(camera, { ...point, z: 0 }));
  for (const end of [from, ...barbs]) if (end && to) line(picture, end, to, colour);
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
  // An end far outside the picture must not make the line endless.
  stroke(picture, Math.min(Math.hypot(b.x - a.x, b.y - a.y) + 1, 1e4), colour, at);
}

function ring(picture: Image, { x, y }: Pixel, radius: number, colour: Colour): void {
  stroke(picture, 7 * radius, colour, (t) => {
    const offset = polar(radius, 2 * Math.PI * t);
    return { x: x + offset.x, y: y + offset.y };
  });
}
