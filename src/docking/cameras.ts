import { DockhandError } from "../errors.ts";
import {
  type Camera,
  type Lens,
  type MirrorDisc,
  mirrorLens,
  mountCamera,
  pinholeLens,
  turnCamera,
} from "../vision/camera.ts";
import { adaptLens, type Calibration, calibratedLens } from "../vision/lenses.ts";
import { DEGREE } from "./geometry.ts";
import type { Aim } from "./robot.ts";
import type { RobotSettings } from "./settings.ts";

export type FrameSize = Pick<MirrorDisc, "width" | "height">;

/** The omnidirectional camera, for frames of a given size. Only the disc holds a picture. */
export function omniCamera({ omni }: RobotSettings, size: FrameSize): { camera: Camera; disc: MirrorDisc } {
  const disc = fitDisc(
    omni.mirror ?? (omni.lens && { ...omni.lens, radius: Math.max(omni.lens.width, omni.lens.height) }),
    size,
  );
  const lens = omni.lens
    ? fitLens(omni.lens, size, omni.mirrored)
    : mirrorLens(disc, omni.rimDegrees * DEGREE, omni.mirrored);
  const upright = mountCamera(lens, {
    forwardMetres: 0,
    heightMetres: omni.heightMetres,
    panRadians: omni.turnDegrees * DEGREE,
    tiltRadians: Math.PI / 2,
  });
  return { camera: turnCamera(upright, [omni.rollDegrees * DEGREE, omni.tiltDegrees * DEGREE, 0]), disc };
}

export function panTiltLens({ panTilt }: RobotSettings, size: FrameSize): Lens {
  return panTilt.lens
    ? fitLens(panTilt.lens, size, false)
    : pinholeLens(size.width, size.height, panTilt.fieldDegrees * DEGREE);
}

export function panTiltCamera({ panTilt }: RobotSettings, lens: Lens, aim: Aim): Camera {
  const angles = [panTilt.rollDegrees, panTilt.tiltDegrees, panTilt.turnDegrees].map((degrees) => degrees * DEGREE);
  return turnCamera(mountCamera(lens, { ...panTilt, ...aim }), angles);
}

export function hasShapeOf(a: FrameSize, b: FrameSize): boolean {
  return Math.abs((a.width * b.height) / (a.height * b.width) - 1) <= 0.01;
}

/** What was measured at one resolution holds at another, but not in a picture of another shape. */
function scaleFrom(measured: FrameSize, size: FrameSize, remedy: string): number {
  if (hasShapeOf(measured, size)) return size.width / measured.width;
  throw new DockhandError(
    "bad-picture",
    `The picture is ${size.width} x ${size.height}, but the robot's camera was measured in one of ` +
      `${measured.width} x ${measured.height}. ${remedy}`,
  );
}

function fitLens(calibration: Calibration, size: FrameSize, isMirrored: boolean): Lens {
  const scale = scaleFrom(calibration, size, "Use a calibration that was made for it.");
  return { ...adaptLens(calibratedLens(calibration), scale, isMirrored), width: size.width, height: size.height };
}

function fitDisc(mirror: MirrorDisc | undefined, { width, height }: FrameSize): MirrorDisc {
  const centred = { centreX: (width - 1) / 2, centreY: (height - 1) / 2, radius: Math.min(width, height) / 2 };
  if (!mirror) return { width, height, ...centred };
  const scale = scaleFrom(
    mirror,
    { width, height },
    "Give this picture's mirror with --mirror CX,CY,R, or its own calibration.",
  );
  const [centreX, centreY] = [mirror.centreX, mirror.centreY].map((place) => (place + 0.5) * scale - 0.5);
  return { width, height, centreX, centreY, radius: mirror.radius * scale };
}
