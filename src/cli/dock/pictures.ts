// `dock teach`, `dock look` and `dock calibrate`.
import { join, parse, resolve } from "node:path";
import { calibrateMount, type Shot } from "../../docking/calibrate.ts";
import { bearingOf, DEGREE, lengthOf } from "../../docking/geometry.ts";
import { type PictureView, viewPicture } from "../../docking/picture.ts";
import type { RobotSettings } from "../../docking/settings.ts";
import { DockhandError } from "../../errors.ts";
import { writeAtomically } from "../../formats/files.ts";
import { encodePng, readPicture } from "../../formats/picture.ts";
import { readRobot, updateRobot } from "../../formats/robot-file.ts";
import { type CameraOptions, changesTo, teachRobot, withCamera } from "../../formats/teaching.ts";
import { contactSheet, findingStage, floorStage } from "../../report/docking/stages.ts";
import type { Image } from "../../vision/image.ts";
import { formatTable, note, print, showProgress } from "../terminal.ts";

export async function teach(path: string, options: CameraOptions & { at: number[]; output: string }): Promise<void> {
  const [x, y] = options.at;
  const { colour, standsOut, notes } = await teachRobot(options.output, await readPicture(path), { x, y }, options);
  notes.forEach(note);
  print(`The landmark's colour is (${colour.join(", ")}). Wrote ${options.output}.`);
  if (!standsOut) note("But it does not stand out in this picture. See `dock look`, and try a nearer view.");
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
