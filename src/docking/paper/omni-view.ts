// What the robot makes of a frame from its omnidirectional camera (Muse et al., sections 2.1 and 2.2).
import { DockhandError } from "../../errors.ts";
import { type Blob, blobPixels } from "../../vision/blobs.ts";
import { type Camera, pixelToPlane } from "../../vision/camera.ts";
import { holding } from "../../vision/colour.ts";
import type { Image, Pixel } from "../../vision/image.ts";
import { findByColour } from "../../vision/landmark.ts";
import { forEachRun, isSet, type Mask, maskWhere } from "../../vision/mask.ts";
import { findObstacles, type Obstacles } from "../../vision/obstacles.ts";
import { type FrameSize, omniCamera } from "../cameras.ts";
import { bearingOf, DEGREE, lengthOf, type Point, polar, wrapAngle } from "../geometry.ts";
import type { RobotSettings } from "../settings.ts";

const BEARINGS = 180;
/** The floor's colour is taken from a ring this wide around the body. */
const SAMPLE_METRES = 0.3;
/** Erosion strips one pixel for this many of the mirror's radius. */
const RADIUS_PER_EROSION = 120;

export interface OmniView {
  image: Image;
  camera: Camera;
  /** The pixels that show the floor within range, clear of the body and the struts. */
  region: Mask;
  stages: Obstacles;
  /** The nearest obstacle in each direction that has one, in the robot's frame. */
  obstacles: Point[];
  /** `nearest` is its pixel closest to the robot, and `place` is the point of the floor that shows there. */
  landmark?: { blob: Blob; nearest: Pixel; place: Point };
}

/** Works out once what every frame of this size shares, and returns the function that reads one. */
export function omniViewer(settings: RobotSettings, size: FrameSize): (image: Image) => OmniView {
  const { blindMetres, rangeMetres, strutDegrees, strutWidthDegrees } = settings.omni;
  const { camera, disc } = omniCamera(settings, size);
  const { width, height } = size;
  const ranges = new Float32Array(width * height);
  const sectors = new Uint8Array(width * height);
  const region = maskWhere(size, (x, y) => {
    if ((x - disc.centreX) ** 2 + (y - disc.centreY) ** 2 > disc.radius ** 2) return false;
    const floor = pixelToPlane(camera, { x, y });
    if (!floor || lengthOf(floor) < blindMetres || lengthOf(floor) > rangeMetres) return false;
    const bearing = bearingOf(floor);
    ranges[y * width + x] = lengthOf(floor);
    sectors[y * width + x] = Math.round((bearing / (2 * Math.PI) + 1) * BEARINGS) % BEARINGS;
    return strutDegrees.every((at) => Math.abs(wrapAngle(bearing - at * DEGREE)) > (strutWidthDegrees / 2) * DEGREE);
  });
  if (region.words.every((word) => word === 0)) {
    throw new DockhandError(
      "bad-option",
      `With this mirror, no pixel of a ${width} x ${height} picture shows the floor.`,
    );
  }
  const rangeOf = ({ x, y }: Pixel) => ranges[y * width + x];

  const floorOptions = {
    ...settings.floor,
    erosionPixels: Math.max(Math.round(disc.radius / RADIUS_PER_EROSION), 1),
    sample: maskWhere(size, (x, y) => isSet(region, x, y) && rangeOf({ x, y }) < blindMetres + SAMPLE_METRES),
  };

  function nearestObstacles(edges: Mask): Point[] {
    const nearest = new Array<number>(BEARINGS).fill(Infinity);
    forEachRun(edges, (y, start, end) => {
      for (let i = y * width + start; i < y * width + end; i++) {
        nearest[sectors[i]] = Math.min(nearest[sectors[i]], ranges[i]);
      }
    });
    return nearest.flatMap((metres, i) => (metres < Infinity ? polar(metres, (2 * Math.PI * i) / BEARINGS) : []));
  }

  function findLandmark(image: Image): OmniView["landmark"] {
    const blob = findByColour(image, region, settings.landmark);
    if (!blob) return undefined;
    const nearest = blobPixels(blob).reduce((a, b) => (rangeOf(b) < rangeOf(a) ? b : a));
    const place = pixelToPlane(camera, nearest);
    return place && { blob, nearest, place };
  }

  return (image) => {
    if (image.width !== width || image.height !== height) {
      throw new DockhandError(
        "bad-picture",
        `Frames were ${width} x ${height}, and now ${image.width} x ${image.height}.`,
      );
    }
    const [stages, landmark] = holding(
      image,
      () => [findObstacles(image, region, floorOptions), findLandmark(image)] as const,
    );
    return { image, camera, region, stages, obstacles: nearestObstacles(stages.edges), landmark };
  };
}
