/**
 * The paper's Guard (Castellani et al., section V): the probability of the best path so far. That shrinks without end,
 * so this watches its rate of fall, smoothed. P(x) drops out of the hybrid's emissions, so a signal unlike anything in
 * training can still score well here: the default guard is the one to rely on.
 */
export interface LikelihoodGuard {
  kind: "likelihood";
  /** The weight of the newest frame in the running mean. */
  rate: number;
  /** The mean gain in log probability for each frame of the demonstrations, and the shortfall at which to alarm. */
  usualGain: number;
  threshold: number;
}

/** Returns a function from each frame's gain to the smoothed shortfall, in thresholds. */
export function createShortfall({ rate, usualGain, threshold }: LikelihoodGuard): (gain: number) => number {
  let shortfall = 0;
  return (gain) => {
    shortfall += rate * (usualGain - gain - shortfall);
    return Math.max(shortfall, 0) / threshold;
  };
}
