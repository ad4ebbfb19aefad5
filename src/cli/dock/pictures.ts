// `dock teach` and `dock look`.
import { join, parse, resolve } from "node:path";
import { bearingOf, DEGREE, lengthOf } from "../../docking/geometry.ts";
import { omniViewer } from "../../docking/omni-view.ts";
import type { RobotSettings } from "../../docking/settings.ts";
import { safeTurn } from "../../docking/steering.ts";
import { DockhandError } from "../../errors.ts";
import { writeAtomically } from "../../formats/files.ts";
import { encodePng, readPicture } from "../../formats/picture.ts";
import { readRobot, updateRobot } from "../../formats/robot-file.ts";
import { contactSheet, landmarkStage, obstacleStages } from "../../report/docking/stages.ts";
import type { MirrorDisc } from "../../vision/camera.ts";
import type { Image } from "../../vision/image.ts";
import { learnColour } from "../../vision/landmark.ts";
import { note, print, showProgress } from "../terminal.ts";

export async function teach(path: string, options: { at: number[]; mirror?: number[]; output: string }): Promise<void> {
  const image = await readPicture(path);
  const [x, y] = options.at;
  const range = learnColour(image, { x, y });
  const changes: Parameters<typeof updateRobot>[1] = Object.entries(range).map(([key, value]) => [
    "landmark",
    key,
    value,
  ]);
  if (options.mirror) changes.push(["omni", "mirror", discIn(image, options.mirror)]);
  await updateRobot(options.output, changes);
  print(
    `The landmark's colour is (${range.colour.join(", ")}), give or take ${range.tolerance}. Wrote ${options.output}.`,
  );

  const settings = await readRobot(options.output);
  if (settings.omni.mirror && settings.omni.mirror.width / settings.omni.mirror.height !== image.width / image.height)
    return;
  const found = omniViewer(settings, image)(image).landmark?.blob;
  if (!found?.runs.some((run) => Math.hypot(run.y - y, Math.max(run.start - x, x - run.end, 0)) < 10)) {
    note("But in this picture it is out of range, or is not the largest object of that colour. See `dock look`.");
  }
}

export async function look(
  paths: string[],
  options: { robot?: string; mirror?: number[]; json?: boolean; output?: string },
): Promise<void> {
  const given = await readRobot(options.robot);
  const taken = new Set(paths.map((path) => resolve(path)));
  const lines: string[] = [];
  const sheets = new Map<string, Uint8Array>();
  // Nothing is printed or written until every picture has been read.
  for (const [done, path] of paths.entries()) {
    showProgress("pictures", done, paths.length);
    const image = await readPicture(path);
    const mirror = options.mirror ? discIn(image, options.mirror) : given.omni.mirror;
    const settings = { ...given, omni: { ...given.omni, mirror } };
    const view = viewOf(path, settings, image);
    const turn = safeTurn(settings, view.obstacles);
    const { landmark } = view;
    const result = {
      image: path,
      landmark: landmark
        ? {
            x: rounded(landmark.blob.centre.x),
            y: rounded(landmark.blob.centre.y),
            bearingDegrees: rounded(bearingOf(landmark.place) / DEGREE),
            metres: rounded(lengthOf(landmark.place)),
          }
        : null,
      freeHeadingDegrees: turn === undefined ? null : rounded(turn / DEGREE),
    };
    const seen = result.landmark
      ? `landmark at ${Math.round(result.landmark.x)},${Math.round(result.landmark.y)}, ${direction(result.landmark.bearingDegrees)}`
      : "no landmark in range";
    const way = turn === undefined ? "no free heading" : `free ${direction(turn / DEGREE)}`;
    lines.push(options.json ? JSON.stringify(result) : `${path}: ${seen}; ${way}`);
    if (options.output === undefined) continue;
    const stages = [...obstacleStages(view, turn), landmarkStage(view)];
    const sheet = await encodePng(contactSheet(stages.map((stage) => stage.image)));
    sheets.set(claimName(join(options.output, parse(path).name), taken), sheet);
  }
  for (const [path, bytes] of sheets) await writeAtomically(path, bytes);
  print(lines.join("\n"));
  if (sheets.size > 0) note(`Drew the stages in ${options.output}.`);
}

function viewOf(path: string, settings: RobotSettings, image: Image) {
  try {
    return omniViewer(settings, image)(image);
  } catch (error) {
    throw error instanceof DockhandError ? new DockhandError(error.code, `${path}: ${error.message}`) : error;
  }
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
