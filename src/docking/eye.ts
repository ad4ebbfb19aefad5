// One camera at one aim, and what the robot reads from its frames: free floor, the landmark, and the object on the table.
import { DockhandError } from "../errors.ts";
import { range } from "../numeric/statistics.ts";
import { type Blob, findBlobs, joinBlobs } from "../vision/blobs.ts";
import { type Board, measureBoard } from "../vision/board.ts";
import { type Camera, pixelToPlane, pointToPixel, type Vector } from "../vision/camera.ts";
import { type HueRange, matchHue } from "../vision/colour.ts";
import { agreedLine, anyContrast, findStep, type Line } from "../vision/edges.ts";
import { floorScanner } from "../vision/floor.ts";
import type { Image } from "../vision/image.ts";
import { discMask, fullMask, isSet, type Mask } from "../vision/mask.ts";
import { type FrameSize, omniCamera, panTiltCamera, panTiltLens } from "./cameras.ts";
import { bearingOf, DEGREE, fromFrame, lengthOf, type Point, type Pose, wrapAngle } from "./geometry.ts";
import type { Aim } from "./robot.ts";
import { type RobotSettings, swingMetres } from "./settings.ts";

export interface Eye {
  camera: Camera;
  /** The pixels that hold a picture. */
  region: Mask;
  scanFloor: ReturnType<typeof floorScanner>;
}

const FORWARD_RANGE_METRES = 2.5;
const MOST_BLOBS = 24;
const LEAST_AREA = 12;
/** How far a board's size may be from the landmark's, as a share, beyond what its pixels leave unsure. */
const SIZE_TOLERANCE = { width: 0.12, height: 0.25 };
/** Seen at more of a slant than this, a board's foot does not show its angle. */
const LEAST_SQUARENESS = 0.3;
const EDGE = { probes: 41, share: 0.85, reachMetres: 0.06, agreementMetres: 0.003 };

/** The forward camera at `aim`, or without one the omnidirectional camera. It is slow to make, so keep it. */
export function openEye(settings: RobotSettings, size: FrameSize, aim?: Aim): Eye {
  const { markingMetres } = settings.floor;
  if (aim) {
    const camera = panTiltCamera(settings, panTiltLens(settings, size), aim);
    const isOpen = (point: Point) => lengthOf(point) > swingMetres(settings);
    const scanFloor = floorScanner(camera, { rangeMetres: FORWARD_RANGE_METRES, markingMetres, isOpen });
    return { camera, region: fullMask(size), scanFloor };
  }
  const { blindMetres, rangeMetres, strutDegrees, strutWidthDegrees } = settings.omni;
  const { camera, disc } = omniCamera(settings, size);
  const isOpen = (point: Point, x: number, y: number) =>
    lengthOf(point) >= blindMetres &&
    Math.hypot(x - disc.centreX, y - disc.centreY) < disc.radius - 2 &&
    strutDegrees.every((at) => Math.abs(wrapAngle(bearingOf(point) - at * DEGREE)) > (strutWidthDegrees / 2) * DEGREE);
  const region = discMask(size, { x: disc.centreX, y: disc.centreY }, disc.radius);
  return { camera, region, scanFloor: floorScanner(camera, { rangeMetres, markingMetres, isOpen }) };
}

export function checkSize({ camera: { lens } }: Eye, { width, height }: Image): void {
  if (width === lens.width && height === lens.height) return;
  throw new DockhandError("bad-picture", `Frames were ${lens.width} x ${lens.height}, and now ${width} x ${height}.`);
}

function blobsOf({ region }: Eye, image: Image, colours: HueRange): Blob[] {
  const blobs = findBlobs(matchHue(image, region, colours));
  return blobs.filter(({ area }) => area >= LEAST_AREA).slice(0, MOST_BLOBS);
}

export interface SeenBoard extends Board {
  blob: Blob;
  /** It has the landmark's size. */
  isLandmark: boolean;
}

/** Every upright board of the landmark's colour. */
export function findBoards({ landmark }: RobotSettings, eye: Eye, image: Image): SeenBoard[] {
  return joinBlobs(blobsOf(eye, image, landmark), image.height / 40).flatMap((blob) => {
    const board = isWhole(blob, eye.region) ? measureBoard(image, eye.camera, blob, landmark.colour) : undefined;
    if (!board || board.squareness < LEAST_SQUARENESS) return [];
    const isLandmark =
      Math.abs(board.widthMetres - landmark.widthMetres) <
        SIZE_TOLERANCE.width * landmark.widthMetres + board.grainMetres &&
      Math.abs(board.heightMetres - landmark.heightMetres) < SIZE_TOLERANCE.height * landmark.heightMetres;
    return { ...board, blob, isLandmark };
  });
}

/** What the edge of the picture cuts off has no size. */
function isWhole({ runs }: Blob, region: Mask): boolean {
  const isInside = (x: number, y: number) =>
    x >= 0 && y >= 0 && x < region.width && y < region.height && isSet(region, x, y);
  return runs.every(({ y, start, end }) =>
    [y - 2, y + 2].every((row) => isInside(start - 2, row) && isInside(end + 1, row)),
  );
}

/** Whatever has the object's colour and would have its size if it lay on the table. */
export function findObjects({ object, table }: RobotSettings, eye: Eye, image: Image): { blob: Blob; place: Vector }[] {
  const { camera } = eye;
  return blobsOf(eye, image, object).flatMap((blob) => {
    const { centre, area } = blob;
    const place = pixelToPlane(camera, centre, table.heightMetres + object.radiusMetres);
    const rim = place && pointToPixel(camera, { ...place, y: place.y + object.radiusMetres });
    if (!place || !rim) return [];
    const radius = Math.hypot(rim.x - centre.x, rim.y - centre.y);
    const border = Math.min(centre.x, centre.y, image.width - centre.x, image.height - centre.y);
    const size = Math.sqrt(area / Math.PI) / radius;
    return size > 0.8 && size < 1.35 && border > 1.2 * radius ? { blob, place } : [];
  });
}

/** The table's edge, near where it should be. `expected` is its middle, and the heading into the table. */
export function findEdge(
  { table }: RobotSettings,
  { camera }: Eye,
  image: Image,
  expected: Pose,
): Line<Vector> | undefined {
  const points = range(EDGE.probes).flatMap((i) => {
    const y = EDGE.share * table.widthMetres * (i / (EDGE.probes - 1) - 0.5);
    const [from, to] = [-EDGE.reachMetres, EDGE.reachMetres].map((x) =>
      pointToPixel(camera, { ...fromFrame(expected, { x, y }), z: table.heightMetres }),
    );
    const step = from && to && findStep(image, from, to, anyContrast);
    return (step && pixelToPlane(camera, step, table.heightMetres)) ?? [];
  });
  return agreedLine(points, EDGE.agreementMetres, 10);
}
