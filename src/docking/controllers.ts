// What steers the final approach: the learned policy, or Nav2's law as a baseline.
import type { ContinuousActorCritic } from "../learning/continuous.ts";
import { clamp } from "../numeric/statistics.ts";
import { type Pose, wrapAngle } from "./geometry.ts";
import { steer } from "./steering-task.ts";

/** From the robot's pose in the dock's frame to the curve that it should take, and the speed that it may not pass. */
export type Controller = (offset: Pose) => { curvature: number; mostMetresPerSecond?: number };

export function learnedController(network: ContinuousActorCritic): Controller {
  return (offset) => ({ curvature: steer(network, offset) });
}

export interface Nav2Gains {
  kPhi: number;
  kDelta: number;
  /** How far past the dock the target lies. */
  pastMetres: number;
}

export const NAV2_GAINS = {
  nav2: { kPhi: 3, kDelta: 2, pastMetres: 0.25 },
  /** The best that `bench/nav2-gains.js` finds. */
  "nav2-tuned": { kPhi: 4, kDelta: 6, pastMetres: 0.1 },
} satisfies Record<string, Nav2Gains>;

const NAV2 = { slowest: 0.1, fastest: 0.25, slowingMetres: 0.25, radiansPerSecond: 0.75 };

/** Park and Kuipers' smooth control law (2011), with the speeds of Nav2's docking server. */
export function nav2Controller({ kPhi, kDelta, pastMetres }: Nav2Gains): Controller {
  return ({ x, y, heading }) => {
    const r = Math.hypot(pastMetres - x, y);
    const sight = Math.atan2(-y, pastMetres - x);
    const [phi, delta] = [-sight, wrapAngle(heading - sight)];
    const curvature =
      -(kDelta * (delta - Math.atan(-kPhi * phi)) + (1 + kPhi / (1 + (kPhi * phi) ** 2)) * Math.sin(delta)) / r;
    const { slowest, fastest, slowingMetres, radiansPerSecond } = NAV2;
    const wanted = Math.min(fastest / (1 + 0.4 * curvature ** 2), (fastest * r) / slowingMetres, Math.sqrt(5 * r));
    return {
      curvature,
      mostMetresPerSecond: Math.min(clamp(wanted, slowest, fastest), radiansPerSecond / Math.abs(curvature)),
    };
  };
}
