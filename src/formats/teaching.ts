/** From a user's picture, and what they say of its camera, to robot.yaml. */
import { existsSync } from "node:fs";
import { DEGREE } from "../docking/geometry.ts";
import { teachLandmark, viewPicture } from "../docking/picture.ts";
import type { RobotSettings } from "../docking/settings.ts";
import { DockhandError } from "../errors.ts";
import type { MirrorDisc } from "../vision/camera.ts";
import type { Image, Pixel } from "../vision/image.ts";
import { readCalibration } from "./calibration.ts";
import { type Changes, readRobot, updateRobot } from "./robot-file.ts";

export interface CameraOptions {
  mirror?: number[];
  calibration?: string;
  camera?: RobotSettings["camera"];
  tilt: number;
}

/** The settings with what the options say of the camera that took a picture, and the same as changes to robot.yaml. */
export async function withCamera(given: RobotSettings, image: Image, options: CameraOptions) {
  const { lens, notes = [] } =
    options.calibration === undefined ? {} : await readCalibration(options.calibration, image);
  const isPlain = lens?.model === "unified" && lens.xi === 0;
  const camera = options.camera ?? (options.mirror ? "omni" : isPlain ? "pinhole" : given.camera);
  if (camera === "pinhole" && options.mirror)
    throw new DockhandError("bad-option", "A pinhole camera has no --mirror.");
  const section: "omni" | "panTilt" = camera === "omni" ? "omni" : "panTilt";
  const described = { ...(lens && { lens }), ...(options.mirror && { mirror: discIn(image, options.mirror) }) };
  return {
    settings: { ...given, [section]: { ...given[section], ...described } },
    // A fixed camera is never aimed: all of its tilt is in its mount.
    tilt: camera === "omni" ? undefined : given.panTilt.fixed ? 0 : options.tilt * DEGREE,
    section,
    changes: changesTo(section, described),
    notes,
  };
}

export function changesTo(section: string, values: object): Changes {
  return Object.entries(values).map(([key, value]) => [[section, key], value]);
}

/** Learns the landmark that is under a pixel. `standsOut` says whether it is then the one found in the same picture. */
export async function teachRobot(robotPath: string, image: Image, at: Pixel, options: CameraOptions) {
  const isNew = !existsSync(robotPath);
  const given = await readRobot(isNew ? undefined : robotPath);
  const { settings, tilt, changes, notes } = await withCamera(given, image, options);
  const lesson = teachLandmark(settings, image, at, tilt);
  const { landmark } = viewPicture({ ...settings, landmark: { ...settings.landmark, ...lesson } }, image, tilt);
  if (isNew && tilt !== undefined) changes.push([["camera"], "pinhole"]);
  await updateRobot(robotPath, [...changes, ...changesTo("landmark", lesson)]);
  const reach = 1.5 * lesson.look.size * lesson.look.elongation * Math.min(image.width, image.height);
  const standsOut = landmark !== undefined && Math.hypot(landmark.pixel.x - at.x, landmark.pixel.y - at.y) <= reach;
  return { colour: lesson.colour, standsOut, notes };
}

function discIn({ width, height }: Image, [centreX, centreY, radius]: number[]): MirrorDisc {
  if (centreX < 0 || centreX >= width || centreY < 0 || centreY >= height || radius < 10) {
    throw new DockhandError(
      "bad-option",
      `--mirror needs a centre inside the picture, which is ${width} x ${height}, and a radius of at least 10 pixels.`,
    );
  }
  return { width, height, centreX, centreY, radius };
}
