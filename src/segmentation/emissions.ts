/**
 * From the SVMs' margins to the HMM's emissions (Castellani et al., equation 3): a sigmoid gives P(j|x), and Bayes'
 * rule gives P(x|j) = P(j|x) P(x) / P(j). P(x) is the same for every state and is left out.
 */
import { logSumExp } from "../hmm/trellis.ts";
import { createMatrix, type Matrix, rowOf } from "../numeric/matrix.ts";
import { createDecider } from "../svm/machines.ts";
import { forEachFeatureBlock } from "./features.ts";
import type { Emissions } from "./model.ts";
import { scaleRow } from "./scaling.ts";

/** With the softmax, the chance that a frame's margins mean nothing. It bounds what one wild frame can do. */
const DOUBT = 0.01;

/** Turns one frame's margins into log scores, in place. A margin that is NaN is no evidence either way. */
export function toLogScores(
  margins: Float64Array,
  emissions: Omit<Emissions, "machines" | "features">,
  weight = 1,
): void {
  const { link, slope, evidence, logPriors } = emissions;
  const logTotal =
    link === "softmax" ? logSumExp(margins.map((margin) => slope * (Number.isNaN(margin) ? -1 : margin))) : 0;
  for (let j = 0; j < margins.length; j++) {
    const z = slope * margins[j];
    const logPosterior =
      link === "softmax"
        ? Math.log(Math.exp(z - logTotal) + DOUBT / margins.length)
        : Math.min(z, 0) - Math.log1p(Math.exp(-Math.abs(z)));
    margins[j] = Number.isNaN(z) ? 0 : weight * evidence * (logPosterior - logPriors[j]);
  }
}

/** From rows of features, which it scales in place, to rows of log scores. */
export type Scorer = (features: Matrix<Float64Array>) => Matrix<Float64Array>;

const scorers = new WeakMap<Emissions, Scorer>();

/** Laying out the support vectors costs more than scoring a short recording, so it is done once for each model. */
export function scorerOf(emissions: Emissions): Scorer {
  const known = scorers.get(emissions);
  if (known) return known;
  const decide = createDecider(emissions.machines);
  const scorer: Scorer = (features) => {
    const present = Array.from({ length: features.rows }, (_, i) => scaleRow(rowOf(features, i), emissions.scaling));
    const scores = decide(features);
    // Evidence fades quickly as channels go missing, to none when all are lost.
    for (let i = 0; i < scores.rows; i++) toLogScores(rowOf(scores, i), emissions, present[i] ** 2);
    return scores;
  };
  scorers.set(emissions, scorer);
  return scorer;
}

export function logScoresOf(emissions: Emissions, frames: Matrix): Matrix<Float64Array> {
  const logScores = createMatrix(frames.rows, emissions.logPriors.length);
  forEachFeatureBlock(emissions.features, frames, (block, first) => {
    logScores.data.set(scorerOf(emissions)(block).data, first * logScores.columns);
  });
  return logScores;
}
