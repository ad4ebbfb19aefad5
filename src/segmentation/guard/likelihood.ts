/**
 * The paper's Guard (Castellani et al., section V): the probability of the best path so far. That shrinks without end,
 * so this watches its rate of fall, smoothed. Decoding can leave P(x) out of equation 3, but the Guard cannot, or a
 * signal unlike anything in training would score well. The paper does not say how it got P(x): here, by Parzen windows.
 */
import type { Matrix } from "../../numeric/matrix.ts";
import { createDecider, type Machines } from "../../svm/machines.ts";

export interface LikelihoodGuard {
  kind: "likelihood";
  /** One "machine" whose decision is P(x), up to a factor. */
  density: Machines;
  /** The weight of the newest frame in the running mean. */
  rate: number;
  /** The mean gain in log probability for each frame of the demonstrations, and the shortfall at which to alarm. */
  usualGain: number;
  threshold: number;
}

const LEAST_DENSITY = 1e-12;

/** Returns a function from frames to each one's log P(x). A lost channel is put at its centre. */
export function createLogDensity(density: Machines): (frames: Matrix) => Float64Array {
  const decide = createDecider(density);
  return (frames) =>
    decide({ ...frames, data: frames.data.map((value) => value || 0) }).data.map((value) =>
      Math.log(value + LEAST_DENSITY),
    );
}

/** Returns a function from each frame's gain in log probability to the smoothed shortfall, in thresholds. */
export function createShortfall({ rate, usualGain, threshold }: LikelihoodGuard): (gain: number) => number {
  let shortfall = 0;
  return (gain) => {
    shortfall += rate * (usualGain - gain - shortfall);
    return Math.max(shortfall, 0) / threshold;
  };
}
