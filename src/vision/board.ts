// Where an upright board that stands on the floor is, and how large it is, from its blob.
// Its foot is on the floor, so the camera's height gives its place and angle. Its size then tells it from look-alikes.
import { extent, median, range } from "../numeric/statistics.ts";
import type { Blob } from "./blobs.ts";
import { type Camera, pixelToPlane, pointToPixel, type Vector } from "./camera.ts";
import { agreedLine, contrastOf, findStep } from "./edges.ts";
import type { Colour, Image } from "./image.ts";

/** The middle of the board's foot, in the robot's frame. The heading points into its face. */
export interface Board {
  x: number;
  y: number;
  heading: number;
  widthMetres: number;
  heightMetres: number;
  /** How much floor one pixel covers there, along the line of sight. */
  grainMetres: number;
  /** The cosine of the angle between the line of sight and the heading. */
  squareness: number;
}

const PROBES = 11;
const OVERSHOOT_PIXELS = 4;

/** Undefined if the blob has no straight foot. */
export function measureBoard(image: Image, camera: Camera, blob: Blob, colour: Colour): Board | undefined {
  const { origin } = camera;
  const middle = pixelToPlane(camera, blob.centre);
  if (!middle) return undefined;
  const sight = Math.atan2(middle.y - origin.y, middle.x - origin.x);
  const rangeOf = ({ x, y }: Vector) => Math.hypot(x - origin.x, y - origin.y);
  const asideOf = ({ x, y }: Vector) => Math.asin(Math.sin(Math.atan2(y - origin.y, x - origin.x) - sight));
  const floorAt = (aside: number, metres: number) => ({
    x: origin.x + metres * Math.cos(sight + aside),
    y: origin.y + metres * Math.sin(sight + aside),
    z: 0,
  });

  const rim = blob.runs.flatMap(({ y, start, end }) =>
    [start, (start + end - 1) / 2, end - 1].flatMap((x) => pixelToPlane(camera, { x, y }) ?? []),
  );
  const [right, left] = extent(rim.map(asideOf));
  const [nearest, farthest] = extent(rim.map(rangeOf));
  const grainAt = (metres: number) => {
    const [a, b] = [metres, metres + 0.01].map((reach) => pointToPixel(camera, floorAt(0, reach)));
    return a && b ? 0.01 / Math.hypot(a.x - b.x, a.y - b.y) : Number.NaN;
  };
  const grainMetres = grainAt(nearest);
  const ends = [nearest - OVERSHOOT_PIXELS * grainMetres, farthest + OVERSHOOT_PIXELS * grainAt(farthest)];

  const contrasts = [contrastOf(colour, 1), contrastOf(colour, -1)];
  const feet = range(PROBES).flatMap((i) => {
    const aside = right + ((left - right) * (i + 1)) / (PROBES + 1);
    const [from, to] = ends.map((metres) => pointToPixel(camera, floorAt(aside, metres)));
    if (!from || !to) return [];
    const [foot, top] = contrasts.map((contrast) => {
      const step = findStep(image, from, to, contrast);
      return step && pixelToPlane(camera, step);
    });
    return foot && top ? { ...foot, heightMetres: origin.z * (1 - rangeOf(foot) / rangeOf(top)) } : [];
  });
  const line = agreedLine(feet, grainMetres, 7);
  if (!line) return undefined;

  const heading = line.angle + (Math.sin(sight - line.angle) > 0 ? Math.PI : -Math.PI) / 2;
  const depth = (line.x - origin.x) * Math.cos(heading) + (line.y - origin.y) * Math.sin(heading);
  const [a, b] = [right, left].map((aside) => floorAt(aside, depth / Math.cos(sight + aside - heading)));
  return {
    x: (a.x + b.x) / 2,
    y: (a.y + b.y) / 2,
    heading,
    widthMetres: Math.hypot(a.x - b.x, a.y - b.y),
    heightMetres: median(line.members.map(({ heightMetres }) => heightMetres)),
    grainMetres,
    squareness: Math.cos(sight - heading),
  };
}
