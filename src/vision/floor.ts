// Free floor, as a laser would report it: from the camera's foot, each ray runs outward until the floor ends.
// The paper removes one colour. Here that colour is followed along each ray, so that shading and shadows stay floor.
import { range } from "../numeric/statistics.ts";
import { type Camera, pointToPixel, type Vector } from "./camera.ts";
import { commonestColour } from "./colour.ts";
import type { Colour, Image } from "./image.ts";
import { emptyMask } from "./mask.ts";

export const RAYS = 180;

/** Floor shows from `nearMetres` to `clearMetres`. Both are 0 where the camera sees nothing. */
export interface Ray {
  bearing: number;
  nearMetres: number;
  clearMetres: number;
  isBlocked: boolean;
}

export interface FloorScan {
  /** The camera's place in the robot's frame. */
  origin: Vector;
  /** Evenly spaced, anticlockwise from straight ahead. */
  rays: Ray[];
  colour: Colour;
}

export interface ScanOptions {
  rangeMetres: number;
  /** A light stripe that a ray crosses in less than this is paint: anything upright would hide more floor. */
  markingMetres: number;
  /** False where the robot's own parts hide the floor. */
  isOpen(point: Vector, x: number, y: number): boolean;
}

const STEP = { metres: 0.015, pixels: 1.4 };
/** The floor's colour is taken from this much of the nearest floor. */
const SAMPLE_METRES = 0.15;
/** Fewer samples in a row than this are a speck. */
const SOLID_SAMPLES = 3;
const DARKEST = 0.5;
const BRIGHTEST = 1.22;
/** Paint is at least this bright beside the floor, in every channel. */
const PAINT = 0.8;
const TINT = 0.1;
const NOISE_LEVELS = 6;
const FOLLOWING = 0.12;

/** Works out once which pixels each ray crosses. Give the scanner the last scan's colour, if there is one. */
export function floorScanner(camera: Camera, options: ScanOptions): (image: Image, known?: Colour) => FloorScan {
  const tracks = range(RAYS).map((i) => trackOf(camera, (2 * Math.PI * i) / RAYS, options));
  const nearest = Math.min(...tracks.map(({ metres }) => metres[0] ?? Infinity));
  const near = tracks.flatMap(({ metres, pixels }) => pixels.filter((_, i) => metres[i] < nearest + SAMPLE_METRES));
  const sample = emptyMask(camera.lens);
  for (const pixel of near) {
    // The histogram counts every fourth pixel of every second row, so each sample marks the nearest of those.
    const [x, y] = [pixel % sample.width, Math.floor(pixel / sample.width)];
    sample.words[(y & ~1) * sample.stride + (x >> 5)] |= 1 << (x & ~3);
  }
  const surroundsRobot = tracks.filter(({ metres }) => metres.length > 0).length > RAYS / 2;

  return (image, known) => {
    const followed = known && followColour(image, near, known);
    // A forward camera can face a wall. One that sees all round has floor around it, whatever the light has done.
    const colour = followed ?? (known && !surroundsRobot ? known : commonestColour(image, sample));
    return { origin: camera.origin, colour, rays: tracks.map((track) => follow(image, track, colour, options)) };
  };
}

interface Track {
  bearing: number;
  metres: number[];
  pixels: number[];
}

function trackOf(camera: Camera, bearing: number, { rangeMetres, isOpen }: ScanOptions): Track {
  const { origin, lens } = camera;
  const track: Track = { bearing, metres: [], pixels: [] };
  let last = { x: -9, y: -9 };
  for (let metres = 0; metres < rangeMetres; metres += STEP.metres) {
    const point = { x: origin.x + metres * Math.cos(bearing), y: origin.y + metres * Math.sin(bearing), z: 0 };
    const { x, y } = pointToPixel(camera, point) ?? { x: -1, y: -1 };
    if (x >= 0 && y >= 0 && x < lens.width - 1 && y < lens.height - 1 && isOpen(point, x, y)) {
      if (Math.hypot(x - last.x, y - last.y) < STEP.pixels) continue;
      last = { x, y };
      track.metres.push(metres);
      track.pixels.push(Math.floor(y) * lens.width + Math.floor(x));
    } else if (track.metres.length > 0) break;
  }
  return track;
}

/** One channel, over a square of four pixels. */
function levelAt({ data, width }: Image, pixel: number, channel: number): number {
  const i = 4 * pixel + channel;
  return (data[i] + data[i + 4] + data[i + 4 * width] + data[i + 4 * width + 4]) / 4;
}

/** How brightly lit the floor's colour would be to look like this, or NaN if no light of that tint would do. */
function lightOf(red: number, green: number, blue: number, floor: Colour): number {
  const r = floor[0];
  const g = floor[1];
  const b = floor[2];
  const light = (red * r + green * g + blue * b) / (r * r + g * g + b * b + 1);
  const stray = Math.max(Math.abs(red - light * r), Math.abs(green - light * g), Math.abs(blue - light * b));
  return stray <= NOISE_LEVELS + TINT * light * Math.max(r, g, b) ? light : Number.NaN;
}

function isBrighter(red: number, green: number, blue: number, floor: Colour, light: number): boolean {
  const most = BRIGHTEST * light;
  return Math.max(red - most * floor[0], green - most * floor[1], blue - most * floor[2]) > NOISE_LEVELS;
}

function followColour(image: Image, pixels: number[], known: Colour): Colour | undefined {
  let [count, reds, greens, blues] = [0, 0, 0, 0];
  for (const pixel of pixels) {
    const red = levelAt(image, pixel, 0);
    const green = levelAt(image, pixel, 1);
    const blue = levelAt(image, pixel, 2);
    if (!(lightOf(red, green, blue, known) > 1 / BRIGHTEST) || isBrighter(red, green, blue, known, 1)) continue;
    count++;
    reds += red;
    greens += green;
    blues += blue;
  }
  return count > 0.3 * pixels.length ? [reds / count, greens / count, blues / count] : undefined;
}

function follow(image: Image, { bearing, metres, pixels }: Track, floor: Colour, options: ScanOptions): Ray {
  const ray = (end: number, isBlocked: boolean) => ({
    bearing,
    nearMetres: metres[0] ?? 0,
    clearMetres: metres[end] ?? 0,
    isBlocked,
  });
  let usual = 1;
  let first = 0; // Where the present stretch of something else began.
  let unlikePaint = 0;
  for (let i = 0; i < pixels.length; i++) {
    const red = levelAt(image, pixels[i], 0);
    const green = levelAt(image, pixels[i], 1);
    const blue = levelAt(image, pixels[i], 2);
    const light = lightOf(red, green, blue, floor);
    if (light > DARKEST * Math.min(usual, 1) && !isBrighter(red, green, blue, floor, Math.max(usual, 1))) {
      usual += FOLLOWING * (light - usual);
      first = i + 1;
      unlikePaint = 0;
      continue;
    }
    const least = PAINT * usual;
    if (Math.min(red - least * floor[0], green - least * floor[1], blue - least * floor[2]) < -NOISE_LEVELS)
      unlikePaint++;
    const isWide = i - first >= SOLID_SAMPLES && metres[i - SOLID_SAMPLES] - metres[first] > options.markingMetres;
    if (unlikePaint >= SOLID_SAMPLES || isWide) return ray(first, true);
  }
  return ray(Math.min(first, pixels.length - 1), pixels.length - first >= SOLID_SAMPLES);
}
