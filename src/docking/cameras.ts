import { DockhandError } from "../errors.ts";
import { type Camera, type MirrorDisc, mirrorLens, mountCamera, pinholeLens } from "../vision/camera.ts";
import { DEGREE } from "./geometry.ts";
import type { Aim } from "./robot.ts";
import type { RobotSettings } from "./settings.ts";

export type FrameSize = Pick<MirrorDisc, "width" | "height">;

/** The omnidirectional camera, for frames of a given size. */
export function omniCamera({ omni }: RobotSettings, size: FrameSize): { camera: Camera; disc: MirrorDisc } {
  const disc = fitDisc(omni.mirror, size);
  const camera = mountCamera(mirrorLens(disc, omni.rimDegrees * DEGREE, omni.mirrored), {
    forwardMetres: 0,
    heightMetres: omni.heightMetres,
    panRadians: omni.turnDegrees * DEGREE,
    tiltRadians: Math.PI / 2,
  });
  return { camera, disc };
}

export function panTiltCamera({ panTilt }: RobotSettings, { width, height }: FrameSize, aim: Aim): Camera {
  return mountCamera(pinholeLens(width, height, panTilt.fieldDegrees * DEGREE), { ...panTilt, ...aim });
}

/** A mirror that was measured at one resolution holds at another, but not in a picture of another shape. */
function fitDisc(mirror: MirrorDisc | undefined, { width, height }: FrameSize): MirrorDisc {
  const centred = { centreX: (width - 1) / 2, centreY: (height - 1) / 2, radius: Math.min(width, height) / 2 };
  if (!mirror) return { width, height, ...centred };
  const scale = width / mirror.width;
  if (Math.abs((scale * mirror.height) / height - 1) > 0.01) {
    throw new DockhandError(
      "bad-picture",
      `The picture is ${width} x ${height}, but the robot's mirror was measured in one of ` +
        `${mirror.width} x ${mirror.height}. Give this picture's with --mirror CX,CY,R.`,
    );
  }
  const [centreX, centreY] = [mirror.centreX, mirror.centreY].map((place) => (place + 0.5) * scale - 0.5);
  return { width, height, centreX, centreY, radius: mirror.radius * scale };
}
