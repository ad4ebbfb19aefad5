// An extended Kalman filter for a handful of states. Slopes are taken numerically, so a model is just a function.

export interface Belief {
  mean: number[];
  covariance: number[][];
}

const NUDGE = 1e-6;

const nudged = (state: number[], i: number) => state.map((value, k) => (k === i ? value + NUDGE : value));
const dot = (a: number[], b: number[]) => a.reduce((total, value, i) => total + value * b[i], 0);

export function createBelief(mean: number[], deviations: number[]): Belief {
  return { mean, covariance: deviations.map((deviation, i) => mean.map((_, k) => (k === i ? deviation ** 2 : 0))) };
}

/** Forgets what was known of one state. */
export function restart({ mean, covariance }: Belief, i: number, value: number, deviation: number): void {
  mean[i] = value;
  for (let k = 0; k < mean.length; k++) covariance[i][k] = covariance[k][i] = k === i ? deviation ** 2 : 0;
}

/** `noises` gives, from the model's slopes, each independent disturbance as its effect on every state. */
export function predict(
  belief: Belief,
  model: (state: number[]) => number[],
  noises: (slopes: number[][]) => number[][],
): void {
  const { mean, covariance } = belief;
  const next = model(mean);
  const slopes = mean.map((_, i) => model(nudged(mean, i)).map((value, k) => (value - next[k]) / NUDGE));
  const rows = mean.map((_, k) => slopes.map((slope) => slope[k]));
  const disturbances = noises(slopes);
  belief.mean = next;
  belief.covariance = rows.map((row, i) => {
    const spread = covariance.map((column) => dot(row, column));
    return rows.map((other, k) =>
      disturbances.reduce((total, noise) => total + noise[i] * noise[k], dot(spread, other)),
    );
  });
}

/** Takes in one measurement, given as an error that should be zero. False if it is over `gate` deviations out. */
export function observe(
  belief: Belief,
  error: (state: number[]) => number,
  deviation: number,
  gate = Infinity,
): boolean {
  const { mean, covariance } = belief;
  const found = error(mean);
  const slope = mean.map((_, i) => (error(nudged(mean, i)) - found) / NUDGE);
  const spread = covariance.map((row) => dot(row, slope));
  const variance = dot(slope, spread) + deviation ** 2;
  if (!(found ** 2 <= gate ** 2 * variance)) return false;
  for (let i = 0; i < mean.length; i++) {
    mean[i] -= (spread[i] * found) / variance;
    for (let k = 0; k < mean.length; k++) covariance[i][k] -= (spread[i] * spread[k]) / variance;
  }
  return true;
}
