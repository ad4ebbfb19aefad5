/**
 * Makes a decoder's probability mean what it says: a logistic curve (Platt 1999) fitted on held-out recordings.
 * A prior holds the curve when there is little to fit it on, and it always rises.
 */
import { clamp } from "../numeric/statistics.ts";

export interface Calibration {
  slope: number;
  intercept: number;
}

export const UNCALIBRATED: Calibration = { slope: 1, intercept: 0 };
/** Decoders are too sure of themselves, by about this much, before any held-out recording says how much. */
const PRIOR: Calibration = { slope: 0.5, intercept: 0 };
const PRIOR_WEIGHT = { slope: 8, intercept: 2 };
const LEAST_SLOPE = 0.15;

function logit(probability: number): number {
  const bounded = clamp(probability, 1e-4, 1 - 1e-4);
  return Math.log(bounded / (1 - bounded));
}

function curve({ slope, intercept }: Calibration, input: number): number {
  return 1 / (1 + Math.exp(-(slope * input + intercept)));
}

export function calibrate(calibration: Calibration, probability: number): number {
  return curve(calibration, logit(probability));
}

/** Neighbouring frames err together, so the outcomes count as only `independent` observations in all. */
export function fitCalibration(
  outcomes: { probability: number; isRight: boolean }[],
  independent: number,
): Calibration {
  const weight = independent / outcomes.length;
  const fit = { ...PRIOR };
  const logits = outcomes.map(({ probability }) => logit(probability));
  // Newton's method on one parameter at a time, with a normal prior on each.
  for (let round = 0; round < 80; round++) {
    const name = round % 2 ? "slope" : "intercept";
    let [gradient, curvature] = [PRIOR_WEIGHT[name] * (PRIOR[name] - fit[name]), PRIOR_WEIGHT[name]];
    for (let i = 0; i < logits.length; i++) {
      const input = name === "slope" ? logits[i] : 1;
      const predicted = curve(fit, logits[i]);
      gradient += weight * input * (Number(outcomes[i].isRight) - predicted);
      curvature += weight * input ** 2 * predicted * (1 - predicted);
    }
    fit[name] += clamp(gradient / curvature, -0.3, 0.3);
    fit.slope = Math.max(fit.slope, LEAST_SLOPE);
  }
  return fit;
}
