// `dock teach`, `dock look` and `dock calibrate`.
import { existsSync } from "node:fs";
import { join, parse, resolve } from "node:path";
import { calibrateMount, type Shot } from "../../docking/calibrate.ts";
import { bearingOf, DEGREE, lengthOf } from "../../docking/geometry.ts";
import { type PictureView, teachLandmark, viewPicture } from "../../docking/picture.ts";
import type { RobotSettings } from "../../docking/settings.ts";
import { DockhandError } from "../../errors.ts";
import { readCalibration } from "../../formats/calibration.ts";
import { writeAtomically } from "../../formats/files.ts";
import { encodePng, readPicture } from "../../formats/picture.ts";
import { type Changes, readRobot, updateRobot } from "../../formats/robot-file.ts";
import { contactSheet, findingStage, floorStage } from "../../report/docking/stages.ts";
import type { MirrorDisc } from "../../vision/camera.ts";
import type { Image } from "../../vision/image.ts";
import { formatTable, note, print, showProgress } from "../terminal.ts";

interface CameraOptions {
  mirror?: number[];
  calibration?: string;
  camera?: RobotSettings["camera"];
  tilt: number;
}

/** The settings with what the options say of the camera that took a picture, and the same as changes to robot.yaml. */
async function withCamera(given: RobotSettings, image: Image, options: CameraOptions) {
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
    tilt: camera === "omni" ? undefined : options.tilt * DEGREE,
    section,
    changes: changesTo(section, described),
    notes,
  };
}

function changesTo(section: string, values: object): Changes {
  return Object.entries(values).map(([key, value]) => [[section, key], value]);
}

export async function teach(path: string, options: CameraOptions & { at: number[]; output: string }): Promise<void> {
  const image = await readPicture(path);
  const isNew = !existsSync(options.output);
  const { settings, tilt, changes, notes } = await withCamera(
    await readRobot(isNew ? undefined : options.output),
    image,
    options,
  );
  const [x, y] = options.at;
  const lesson = teachLandmark(settings, image, { x, y }, tilt);
  const { landmark } = viewPicture({ ...settings, landmark: { ...settings.landmark, ...lesson } }, image, tilt);
  if (isNew && tilt !== undefined) changes.push([["camera"], "pinhole"]);
  await updateRobot(options.output, [...changes, ...changesTo("landmark", lesson)]);
  notes.forEach(note);
  print(`The landmark's colour is (${lesson.colour.join(", ")}). Wrote ${options.output}.`);
  const reach = 1.5 * lesson.look.size * lesson.look.elongation * Math.min(image.width, image.height);
  if (!landmark || Math.hypot(landmark.pixel.x - x, landmark.pixel.y - y) > reach) {
    note("But it does not stand out in this picture. See `dock look`, and try a nearer view.");
  }
}

export async function look(
  paths: string[],
  options: CameraOptions & { robot?: string; json?: boolean; output?: string },
): Promise<void> {
  const given = await readRobot(options.robot);
  const taken = new Set(paths.map((path) => resolve(path)));
  const lines: string[] = [];
  const remarks = new Set<string>();
  const sheets = new Map<string, Uint8Array>();
  // Nothing is printed or written until every picture has been read.
  for (const [done, path] of paths.entries()) {
    showProgress("pictures", done, paths.length);
    const image = await readPicture(path);
    const { settings, tilt, notes } = await withCamera(given, image, options);
    const view = viewOf(path, settings, image, tilt);
    for (const remark of notes) remarks.add(remark);
    if (Object.keys(view.ownParts).length > 0) {
      const values = Object.entries(view.ownParts).map(([key, value]) => `omni.${key}: ${JSON.stringify(value)}`);
      remarks.add(
        `${path}: passed over what looks like the robot itself. If it is, a mission needs ${values.join(" and ")}.`,
      );
    }
    lines.push(options.json ? JSON.stringify(summarise(path, view)) : describe(summarise(path, view)));
    if (options.output === undefined) continue;
    const stages = [floorStage(view, view.turn), findingStage(view.image, view.eye.camera, view.landmark?.blob)];
    const sheet = await encodePng(contactSheet([view.image, ...stages.map((stage) => stage.image)]));
    sheets.set(claimName(join(options.output, parse(path).name), taken), sheet);
  }
  for (const [path, bytes] of sheets) await writeAtomically(path, bytes);
  print(lines.join("\n"));
  remarks.forEach(note);
  if (sheets.size > 0) note(`Drew the stages in ${options.output}.`);
}

export async function calibrate(sources: string[], options: CameraOptions & { robot: string }): Promise<void> {
  const given = await readRobot(options.robot);
  const shots: Shot[] = [];
  for (const source of sources) {
    const [, name, x, y] = /^(.+)@([-+]?\d*\.?\d+),([-+]?\d*\.?\d+)$/.exec(source) ?? [];
    if (!name)
      throw new DockhandError(
        "bad-option",
        `"${source}" should be a picture and a place in metres, such as left.png@0.8,0.5.`,
      );
    shots.push({ name, image: await readPicture(name), place: { x: Number(x), y: Number(y) } });
  }
  const { settings, tilt, section, changes, notes } = await withCamera(given, shots[0].image, options);
  const { mounting, missesMetres } = calibrateMount(settings, shots, tilt);
  await updateRobot(options.robot, [...changes, ...changesTo(section, mounting)]);
  notes.forEach(note);
  print(
    formatTable([["picture", "miss (mm)"], ...shots.map(({ name }, i) => [name, (1000 * missesMetres[i]).toFixed(1)])]),
  );
  for (const [key, value] of Object.entries(mounting)) print(`${section}.${key}: ${value}`);
  print(`Wrote ${options.robot}.`);
}

function viewOf(path: string, settings: RobotSettings, image: Image, tilt?: number): PictureView {
  try {
    return viewPicture(settings, image, tilt);
  } catch (error) {
    throw error instanceof DockhandError ? new DockhandError(error.code, `${path}: ${error.message}`) : error;
  }
}

function summarise(image: string, { landmark, turn }: PictureView) {
  const place = landmark?.place;
  const where = {
    bearingDegrees: place ? rounded(bearingOf(place) / DEGREE) : null,
    metres: place ? rounded(lengthOf(place)) : null,
  };
  return {
    image,
    landmark: landmark ? { x: rounded(landmark.pixel.x), y: rounded(landmark.pixel.y), ...where } : null,
    freeHeadingDegrees: turn === undefined ? null : rounded(turn / DEGREE),
  };
}

function describe({ image, landmark, freeHeadingDegrees: free }: ReturnType<typeof summarise>): string {
  const side = landmark?.bearingDegrees == null ? "above the horizon" : direction(landmark.bearingDegrees);
  const seen = landmark ? `landmark at ${Math.round(landmark.x)},${Math.round(landmark.y)}, ${side}` : "no landmark";
  return `${image}: ${seen}; ${free === null ? "no free heading" : `free ${direction(free)}`}`;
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

/** Pictures from different folders can share a name, and a drawing must not replace one of them. */
function claimName(stem: string, taken: Set<string>): string {
  let path = `${stem}.stages.png`;
  for (let copy = 2; taken.has(resolve(path)); copy++) path = `${stem}-${copy}.stages.png`;
  taken.add(resolve(path));
  return path;
}

function rounded(value: number): number {
  return Math.round(100 * value) / 100;
}

function direction(degrees: number): string {
  const whole = Math.round(degrees);
  return whole === 0 ? "straight ahead" : `${Math.abs(whole)} degrees to the ${whole > 0 ? "left" : "right"}`;
}
