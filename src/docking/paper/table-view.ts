// What the robot makes of a frame from its pan-tilt camera (Muse et al., section 2.3).
import type { Blob } from "../../vision/blobs.ts";
import { type Camera, pixelToPlane, pointToPixel } from "../../vision/camera.ts";
import type { Image, Pixel } from "../../vision/image.ts";
import { findByColour } from "../../vision/landmark.ts";
import { discMask, fullMask, type Mask } from "../../vision/mask.ts";
import { findTableEdge, type TableEdge } from "../../vision/table-edge.ts";
import { panTiltCamera, panTiltLens } from "../cameras.ts";
import { bearingOf, distanceBetween, fromFrame, intoFrame, type Point, type Pose } from "../geometry.ts";
import type { Aim } from "../robot.ts";
import type { RobotSettings } from "../settings.ts";

/** The edge is sought this far around the object, beyond its inset. The table's other edges then stay out of it. */
const SURROUND_METRES = 0.15;

export interface TableView {
  image: Image;
  camera: Camera;
  /** `place` is in the robot's frame. */
  object?: { blob: Blob; place: Point };
  edge?: TableEdge & { region: Mask };
  /** Where the robot should stand to pick the object, in the robot's frame. */
  dock?: Pose;
}

export function viewTable(settings: RobotSettings, image: Image, aim: Aim): TableView {
  const { body, table, object: sought } = settings;
  const camera = panTiltCamera(settings, panTiltLens(settings, image), aim);
  const blob = findByColour(image, fullMask(image), sought);
  const place = blob && pixelToPlane(camera, blob.centre, table.heightMetres + sought.radiusMetres);
  if (!blob || !place) return { image, camera };

  const { origin, axes } = camera;
  const radius = sought.insetMetres + SURROUND_METRES;
  const beside = pointToPixel(camera, { x: place.x + radius * axes[0].x, y: place.y + radius * axes[0].y, z: place.z });
  const region = discMask(image, blob.centre, Math.abs((beside?.x ?? Infinity) - blob.centre.x));
  // Seen at a slant, that disc of the picture reaches much farther over the table than its radius.
  const isNearObject = (pixel: Pixel) => {
    const point = pixelToPlane(camera, pixel, table.heightMetres);
    return point !== undefined && distanceBetween(point, place) < radius;
  };
  const edge = { ...findTableEdge(image, region, isNearObject), region };
  const view = { image, camera, object: { blob, place }, edge };
  const [a, b] = edge.line?.map((end) => pixelToPlane(camera, end, table.heightMetres)) ?? [];
  if (!a || !b) return view;

  // Of the edge's two normals, the table lies along the one that points away from the camera.
  const normal = bearingOf({ x: b.x - a.x, y: b.y - a.y }) + Math.PI / 2;
  const heading = intoFrame({ ...a, heading: normal }, origin).x < 0 ? normal : normal + Math.PI;
  return { ...view, dock: fromFrame({ ...place, heading }, { x: -body.reachMetres, y: 0 }) };
}

/** The aim that puts an object at `place` in the middle of the picture. */
export function aimAt({ panTilt, table, object }: RobotSettings, place: Point): Aim {
  const ahead = place.x - panTilt.forwardMetres;
  const drop = panTilt.heightMetres - table.heightMetres - object.radiusMetres;
  return { panRadians: Math.atan2(place.y, ahead), tiltRadians: Math.atan2(drop, Math.hypot(ahead, place.y)) };
}
