// A stand-in for a marker detector such as AprilTag's: the landmark's pose with noise, while it is in plain view.
import { DEGREE, intoFrame, lengthOf, type Pose } from "../../docking/geometry.ts";
import type { RobotSettings } from "../../docking/settings.ts";
import type { Random } from "../../numeric/random.ts";
import type { Office } from "./office.ts";
import { isOutOfSight } from "./starts.ts";

const RANGE_METRES = 3;
const WIDEST_SLANT = 70 * DEGREE;

/** In the robot's frame, heading into the landmark's face. */
export function detectLandmark(settings: RobotSettings, office: Office, robot: Pose, random: Random): Pose | undefined {
  const from = intoFrame(office.landmark, robot);
  const metres = lengthOf(from);
  if (metres > RANGE_METRES || -from.x < metres * Math.cos(WIDEST_SLANT) || isOutOfSight(settings, office, robot))
    return undefined;
  const { x, y, heading } = intoFrame(robot, office.landmark);
  const deviation = 0.002 + 0.002 * metres ** 2;
  return {
    x: random.normal(x, deviation),
    y: random.normal(y, deviation),
    heading: random.normal(heading, (0.5 + 0.5 * metres) * DEGREE),
  };
}
