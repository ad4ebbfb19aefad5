import { type FrameSize, hasShapeOf, omniCamera, panTiltLens } from "../../docking/cameras.ts";
import { bearingOf, DEGREE, lengthOf, wrapAngle } from "../../docking/geometry.ts";
import type { RobotSettings } from "../../docking/settings.ts";
import { range } from "../../numeric/statistics.ts";
import { type Camera, type Lens, pixelToPlane } from "../../vision/camera.ts";
import type { Colour } from "../../vision/image.ts";
import { CONDITIONS, type Conditions } from "./conditions.ts";
import { Renderer, TILE } from "./renderer.ts";

export const FRAME = { width: 640, height: 480 };

const STRUT_DEGREES = [60, 180, 300];
const HOUSING: Colour = [12, 12, 14];
const BODY: Colour = [48, 48, 54];

/** A simulated robot's cameras, ready to draw. One rig serves any number of missions, one after another. */
export interface Rig {
  /** The given settings, with the simulated mirror and its struts. */
  settings: RobotSettings;
  conditions: Conditions;
  omni: Camera;
  forwardLens: Lens;
  renderers: Record<"omni" | "panTilt", Renderer>;
}

export function buildRig(given: RobotSettings, conditions = CONDITIONS.nominal): Rig {
  const strutDegrees = given.omni.strutDegrees.length > 0 ? given.omni.strutDegrees : STRUT_DEGREES;
  // A calibration for frames of another shape cannot be drawn, so the simulator's own lens stands in for it.
  const drawable = (lens: RobotSettings["omni"]["lens"]) => (lens && hasShapeOf(lens, FRAME) ? lens : undefined);
  const settings = {
    ...given,
    omni: { ...given.omni, mirror: undefined, lens: drawable(given.omni.lens), strutDegrees },
    panTilt: { ...given.panTilt, lens: drawable(given.panTilt.lens) },
  };
  return rigFor(settings, conditions, FRAME, FRAME);
}

/** The cameras just as the settings describe them, for a mission in another process that has only those to go by. */
export function buildDescribedRig(settings: RobotSettings, conditions: Conditions): Rig {
  const { omni, panTilt } = settings;
  return rigFor(settings, conditions, drawableSize(omni.mirror ?? omni.lens), drawableSize(panTilt.lens));
}

/** The size nearest to the usual one that has a picture's shape and whole tiles. */
function drawableSize(shape: FrameSize = FRAME): FrameSize {
  const widths = range(80).map((i) => FRAME.width + TILE * (i % 2 === 0 && i < 30 ? -i / 2 : Math.ceil(i / 2)));
  const sizes = widths.map((width) => ({
    width,
    height: TILE * Math.round((width * shape.height) / shape.width / TILE),
  }));
  const exact = sizes.find(({ width, height }) => width * shape.height === height * shape.width);
  return exact ?? sizes.find((size) => hasShapeOf(size, shape)) ?? FRAME;
}

function rigFor(settings: RobotSettings, conditions: Conditions, omniSize: FrameSize, forwardSize: FrameSize): Rig {
  const { camera: omni, disc } = omniCamera(settings, omniSize);
  const { blindMetres, strutDegrees, strutWidthDegrees } = settings.omni;

  // The body and the struts are a little smaller than the settings say, since those are meant to cover them.
  const cover = (x: number, y: number) => {
    if (Math.hypot(x - disc.centreX, y - disc.centreY) > disc.radius) return HOUSING;
    const floor = pixelToPlane(omni, { x, y });
    if (!floor) return undefined;
    if (lengthOf(floor) < blindMetres - 0.02) return BODY;
    const offAxis = (degrees: number) => Math.abs(wrapAngle(bearingOf(floor) - degrees * DEGREE));
    return strutDegrees.some((degrees) => offAxis(degrees) < 0.4 * strutWidthDegrees * DEGREE) ? HOUSING : undefined;
  };
  const lens = panTiltLens(settings, forwardSize);
  const { noiseLevels } = conditions;
  const renderers = { omni: new Renderer(omni.lens, noiseLevels, cover), panTilt: new Renderer(lens, noiseLevels) };
  return { settings, conditions, omni, forwardLens: lens, renderers };
}
