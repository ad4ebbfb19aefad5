// The camera's height and angles, from pictures of the landmark at measured places: least squares on where it seems to be.
import { DockhandError } from "../errors.ts";
import { argmax, clamp, mean, range } from "../numeric/statistics.ts";
import { findAppearance } from "../vision/appearance.ts";
import { measureBoard } from "../vision/board.ts";
import { type Camera, pixelToPlane, pointToPixel } from "../vision/camera.ts";
import { fitLine } from "../vision/edges.ts";
import type { Image } from "../vision/image.ts";
import { omniCamera, panTiltCamera } from "./cameras.ts";
import { DEGREE, distanceBetween, intoFrame, type Point, wrapAngle } from "./geometry.ts";
import { createBelief, observe } from "./kalman.ts";
import { openPicture } from "./picture.ts";
import type { RobotSettings } from "./settings.ts";

/** `place` is the middle of the landmark's foot, from the centre of the wheels: x forward and y left. */
export interface Shot {
  name: string;
  image: Image;
  place: Point;
}

export type Mounting = Record<"heightMetres" | "tiltDegrees" | "rollDegrees" | "turnDegrees", number>;

const LEAST_SHOTS = 3;
/** Places must not all lie within this of one line, or a lean across that line cannot be told. */
const LEAST_SPREAD_METRES = 0.1;
const MOST_MISS_METRES = 0.03;
const TRUST = [0.3, 15, 15, 30];

/** `tiltRadians` is where a forward camera was told to point. Without it, the pictures are the omnidirectional camera's. */
export function calibrateMount(
  settings: RobotSettings,
  shots: Shot[],
  tiltRadians?: number,
): { mounting: Mounting; missesMetres: number[] } {
  checkSpread(shots.map(({ place }) => place));
  const { colour, heightMetres } = settings.landmark;
  const sightings = shots.map(({ name, image: given, place }) => {
    const picture = openPicture(settings, given, tiltRadians);
    const { image, eye } = picture;
    const blob = findAppearance(picture, colour);
    if (!blob) throw new DockhandError("bad-picture", `${name} does not show the landmark. See \`dock teach\`.`);
    const cameraAt = (state: number[]): Camera => {
      const mounting = mountingOf(state);
      if (tiltRadians === undefined)
        return omniCamera({ ...settings, omni: { ...settings.omni, ...mounting } }, image).camera;
      return panTiltCamera({ ...settings, panTilt: { ...settings.panTilt, ...mounting } }, eye.camera.lens, {
        panRadians: 0,
        tiltRadians,
      });
    };
    return { name, image, blob, place, cameraAt };
  });

  // The blobs' centres give a rough answer from any start. The board's foot, found to a fraction of a pixel, refines it.
  const roughly = (state: number[]) =>
    sightings.flatMap(({ blob, place, cameraAt }) => {
      const pixel = pointToPixel(cameraAt(state), { ...place, z: heightMetres / 2 }) ?? { x: 1e4, y: 1e4 };
      return [pixel.x - blob.centre.x, pixel.y - blob.centre.y];
    });
  const given = tiltRadians === undefined ? settings.omni : settings.panTilt;
  const turns = tiltRadians === undefined ? range(12).map((i) => 30 * i) : [given.turnDegrees];
  const starts = turns.map((turn) => [given.heightMetres, given.tiltDegrees, given.rollDegrees, turn]);
  const rough = solve(roughly, starts[argmax(starts.map((start) => -Math.hypot(...roughly(start))))], 1);

  const feet = sightings.map(({ name, image, blob, cameraAt }) => {
    const board = measureBoard(image, cameraAt(rough), blob, colour);
    const pixel = board && pointToPixel(cameraAt(rough), { ...board, z: 0 });
    if (pixel) return pixel;
    throw new DockhandError(
      "bad-picture",
      `In ${name}, the landmark's foot is not a whole, straight edge. Check that picture and its place.`,
    );
  });
  const seenAt = (state: number[]) =>
    sightings.map(({ cameraAt }, i) => pixelToPlane(cameraAt(state), feet[i]) ?? { x: 1e3, y: 1e3 });
  const state = solve(
    (state) => seenAt(state).flatMap(({ x, y }, i) => [x - shots[i].place.x, y - shots[i].place.y]),
    rough,
    0.003,
  );
  const missesMetres = seenAt(state).map((seen, i) => distanceBetween(seen, shots[i].place));
  const worst = argmax(missesMetres);
  if (!(missesMetres[worst] <= MOST_MISS_METRES)) {
    throw new DockhandError(
      "bad-picture",
      `No mounting fits these pictures: ${shots[worst].name} is out by ${(100 * missesMetres[worst]).toFixed(0)} cm. ` +
        "Check the places (metres, forward then left), the lens and omni.mirrored, and that no strut hides the landmark.",
    );
  }
  state[3] = wrapAngle(state[3] * DEGREE) / DEGREE;
  return { mounting: mountingOf(state.map((value) => Number(value.toFixed(3)))), missesMetres };
}

function mountingOf([heightMetres, tiltDegrees, rollDegrees, turnDegrees]: number[]): Mounting {
  return { heightMetres, tiltDegrees, rollDegrees, turnDegrees };
}

/** Gauss-Newton. A Kalman filter that takes in linearised errors solves each step's normal equations. */
function solve(errorsOf: (state: number[]) => number[], start: number[], deviation: number): number[] {
  let state = start;
  for (let round = 0; round < 15; round++) {
    const errors = errorsOf(state);
    const slopes = state.map((_, k) =>
      errorsOf(state.map((value, i) => value + (i === k ? 1e-4 : 0))).map((error, j) => (error - errors[j]) / 1e-4),
    );
    const step = createBelief([0, 0, 0, 0], TRUST);
    for (const [j, error] of errors.entries()) {
      observe(step, (change) => change.reduce((total, size, k) => total + size * slopes[k][j], error), deviation);
    }
    state = state.map((value, k) => value + clamp(step.mean[k], -TRUST[k], TRUST[k]));
  }
  return state;
}

function checkSpread(places: Point[]): void {
  const line = fitLine(places);
  const asides = places.map((place) => Math.abs(intoFrame({ ...line, heading: line.angle }, place).y));
  if (places.length >= LEAST_SHOTS && mean(asides) >= LEAST_SPREAD_METRES / 2) return;
  throw new DockhandError(
    "bad-option",
    `Calibration needs at least ${LEAST_SHOTS} pictures, at places that are not in one line.`,
  );
}
