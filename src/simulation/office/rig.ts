import { omniCamera, panTiltCamera } from "../../docking/cameras.ts";
import { bearingOf, DEGREE, lengthOf, wrapAngle } from "../../docking/geometry.ts";
import type { RobotSettings } from "../../docking/settings.ts";
import { type Camera, pixelToPlane } from "../../vision/camera.ts";
import type { Colour } from "../../vision/image.ts";
import { Renderer } from "./renderer.ts";

export const FRAME = { width: 640, height: 480 };

const STRUT_DEGREES = [60, 180, 300];
const HOUSING: Colour = [12, 12, 14];
const BODY: Colour = [48, 48, 54];

/** How rough the simulated world is. */
export interface Conditions {
  /** The standard deviation of each channel of each pixel, in levels of 255. */
  noiseLevels: number;
  /** The share by which the light differs across the room. */
  lightVariation: number;
  /** The standard deviation of the share by which each wheel slips, for each mission and again for each step. */
  slip: number;
}

export const ORDINARY: Conditions = { noiseLevels: 4, lightVariation: 0.3, slip: 0.02 };

/** A simulated robot's cameras, ready to draw. One rig serves any number of missions, one after another. */
export interface Rig {
  /** The given settings, with the simulated mirror and its struts. */
  settings: RobotSettings;
  conditions: Conditions;
  omni: Camera;
  renderers: Record<"omni" | "panTilt", Renderer>;
}

export function buildRig(given: RobotSettings, conditions = ORDINARY): Rig {
  const strutDegrees = given.omni.strutDegrees.length > 0 ? given.omni.strutDegrees : STRUT_DEGREES;
  const settings = { ...given, omni: { ...given.omni, mirror: undefined, strutDegrees } };
  const { camera: omni, disc } = omniCamera(settings, FRAME);
  const { blindMetres, strutWidthDegrees } = settings.omni;

  // The body and the struts are a little smaller than the settings say, since those are meant to cover them.
  const cover = (x: number, y: number) => {
    if (Math.hypot(x - disc.centreX, y - disc.centreY) > disc.radius) return HOUSING;
    const floor = pixelToPlane(omni, { x, y });
    if (!floor) return undefined;
    if (lengthOf(floor) < blindMetres - 0.02) return BODY;
    const offAxis = (degrees: number) => Math.abs(wrapAngle(bearingOf(floor) - degrees * DEGREE));
    return strutDegrees.some((degrees) => offAxis(degrees) < 0.4 * strutWidthDegrees * DEGREE) ? HOUSING : undefined;
  };
  const { lens } = panTiltCamera(settings, FRAME, { panRadians: 0, tiltRadians: 0 });
  const { noiseLevels } = conditions;
  const renderers = { omni: new Renderer(omni.lens, noiseLevels, cover), panTilt: new Renderer(lens, noiseLevels) };
  return { settings, conditions, omni, renderers };
}
