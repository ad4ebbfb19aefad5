// Reading one still picture, of any size, as `dock teach` and `dock look` do.
import { DockhandError } from "../errors.ts";
import { argmax, clamp, range } from "../numeric/statistics.ts";
import { findAppearance, learnAppearance } from "../vision/appearance.ts";
import type { Blob } from "../vision/blobs.ts";
import { pixelToPlane } from "../vision/camera.ts";
import { type FloorScan, RAYS, type Ray } from "../vision/floor.ts";
import { type Image, type Pixel, shrink } from "../vision/image.ts";
import { fullMask } from "../vision/mask.ts";
import { type Eye, findBoards, openEye } from "./eye.ts";
import { DEGREE, lengthOf, type Point, wrapAngle } from "./geometry.ts";
import { safeTurn } from "./paper/steering.ts";
import type { View } from "./perception.ts";
import type { RobotSettings } from "./settings.ts";
import { outlineOf } from "./surroundings.ts";

/** Larger pictures are shrunk by a whole factor, to a shorter side of between this and twice this. */
const WORKING_PIXELS = 400;
/** What reaches from the body outward over no more than this is one of the robot's own struts. */
const STRUT_RAYS = 6;

export interface PictureView extends View {
  /** `pixel` is in the given picture, and `blob` in the shrunk one. `place` is missing above the horizon. */
  landmark?: { pixel: Pixel; blob: Blob; place?: Point };
  /** The smallest safe turn, if there is one. */
  turn?: number;
  /** The robot's own parts that showed, although the settings do not list them. */
  ownParts: Partial<Pick<RobotSettings["omni"], "blindMetres" | "strutDegrees">>;
}

/** `tiltRadians` is where a forward camera pointed. Without it, the picture is the omnidirectional camera's. */
export function openPicture(settings: RobotSettings, given: Image, tiltRadians?: number) {
  const factor = Math.max(Math.floor(Math.min(given.width, given.height) / WORKING_PIXELS), 1);
  const image = shrink(given, factor);
  const eye = openEye(settings, image, tiltRadians === undefined ? undefined : { panRadians: 0, tiltRadians });
  const { scan, ownParts } =
    tiltRadians === undefined ? scanPastOwnParts(settings, image) : { scan: eye.scanFloor(image), ownParts: {} };
  // With no mirror described, nothing says that the corners are empty.
  const region = settings.omni.mirror ? eye.region : fullMask(image);
  return { image, factor, eye, scan, ownParts, region, floor: scan.colour };
}

/** What robot.yaml should say of the landmark that is under a pixel. */
export function teachLandmark(settings: RobotSettings, given: Image, at: Pixel, tiltRadians?: number) {
  if (!(at.x >= 0 && at.x < given.width && at.y >= 0 && at.y < given.height)) {
    throw new DockhandError(
      "bad-option",
      `${at.x},${at.y} is outside the picture, which is ${given.width} x ${given.height}.`,
    );
  }
  const { factor, ...setting } = openPicture(settings, given, tiltRadians);
  const { colour, look } = learnAppearance(setting, { x: (at.x + 0.5) / factor - 0.5, y: (at.y + 0.5) / factor - 0.5 });
  // This is for the paper's mission. A pale colour gets a tighter box, which keeps grey out of it.
  const tolerance = Math.round(clamp((Math.max(...colour) - Math.min(...colour)) / 5, 8, 40));
  return { colour, tolerance, look };
}

export function viewPicture(settings: RobotSettings, given: Image, tiltRadians?: number): PictureView {
  const picture = openPicture(settings, given, tiltRadians);
  const { image, factor, eye, scan, ownParts } = picture;
  const boards = findBoards(settings, eye, image);
  const { colour, look } = settings.landmark;
  const found = findAppearance(picture, colour, look);
  // A board of the right size is surer than any likeness, as long as it is no stray match on something taught as round.
  const board = boards.find(({ isLandmark, blob }) => isLandmark && (!look || (found && overlaps(blob, found))));
  const blob = board?.blob ?? found;
  const landmark = blob && {
    blob,
    pixel: { x: (blob.centre.x + 0.5) * factor - 0.5, y: (blob.centre.y + 0.5) * factor - 0.5 },
    place: board ?? footOf(eye, blob),
  };
  const turn = safeTurn(settings, outlineOf(scan));
  const isSeen =
    turn !== undefined &&
    (tiltRadians === undefined || rayAt(scan, Math.round((turn * RAYS) / (2 * Math.PI))).clearMetres > 0);
  return { eye, image, scan, boards, landmark, turn: isSeen ? turn : undefined, ownParts };
}

function overlaps(a: Blob, b: Blob): boolean {
  return Math.hypot(a.centre.x - b.centre.x, a.centre.y - b.centre.y) < Math.sqrt(a.area);
}

function footOf({ camera }: Eye, { runs }: Blob): Point | undefined {
  const places = runs.flatMap(({ y, start, end }) =>
    [start, end - 1].flatMap((x) => pixelToPlane(camera, { x, y }) ?? []),
  );
  return places[argmax(places.map((place) => -lengthOf(place)))];
}

const rayAt = ({ rays }: FloorScan, i: number) => rays[(i + 2 * RAYS) % RAYS];
const lengthOfRay = ({ nearMetres, clearMetres }: Ray) => clearMetres - nearMetres;

/**
 * Before robot.yaml is filled in, the robot's body and struts show as obstacles on every side. The body ends where most
 * rays start to run free, and a strut is a few neighbouring rays that never do.
 */
function scanPastOwnParts(settings: RobotSettings, image: Image): Pick<PictureView, "ownParts"> & { scan: FloorScan } {
  const { omni } = settings;
  const radii = range(10)
    .map((i) => omni.blindMetres + 0.04 * i)
    .filter((metres) => metres < omni.rangeMetres);
  const scans = radii.map((blindMetres) =>
    openEye({ ...settings, omni: { ...omni, blindMetres } }, image).scanFloor(image),
  );
  if (scans[0].rays.every(({ clearMetres }) => clearMetres === 0)) {
    throw new DockhandError("bad-option", "With this mirror, no pixel of the picture shows the floor.");
  }
  const free = scans.map(({ rays }) => rays.filter((ray) => lengthOfRay(ray) > 0.3).length);
  const best = free.findIndex((count) => count >= 0.92 * Math.max(...free));
  const scan = scans[best];
  const ownParts: PictureView["ownParts"] = best > 0 ? { blindMetres: Number(radii[best].toFixed(2)) } : {};
  if (omni.strutDegrees.length > 0) return { scan, ownParts };

  const isStub = (i: number) => rayAt(scan, i).isBlocked && lengthOfRay(rayAt(scan, i)) < 0.08;
  const struts = range(RAYS).flatMap((first) => {
    const count = isStub(first - 1) ? 0 : range(STRUT_RAYS + 1).findIndex((k) => !isStub(first + k));
    // A foot is narrow too, but the leg above it spreads over the rays beside it.
    const isThin = [first - 3, first + count + 2].every((i) => lengthOfRay(rayAt(scan, i)) > 0.5);
    return count > 0 && isThin ? { middle: first + (count - 1) / 2, reach: count / 2 + 1 } : [];
  });
  const isHidden = (i: number) =>
    struts.some(
      ({ middle, reach }) => Math.abs(wrapAngle((2 * Math.PI * (i - middle)) / RAYS)) < (2 * Math.PI * reach) / RAYS,
    );
  const rays = scan.rays.map((ray, i) =>
    isHidden(i) ? { ...ray, nearMetres: 0, clearMetres: 0, isBlocked: false } : ray,
  );
  if (struts.length > 0)
    ownParts.strutDegrees = struts.map(({ middle }) => Math.round((2 * Math.PI * middle) / RAYS / DEGREE) % 360);
  return { scan: { ...scan, rays }, ownParts };
}
