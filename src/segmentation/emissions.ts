/**
 * From the SVMs' margins to the HMM's emissions (Castellani et al., equation 3): a sigmoid gives P(j|x), and Bayes'
 * rule gives P(x|j) = P(j|x) P(x) / P(j). P(x) is the same for every state and is left out.
 */
import { createMatrix, type Matrix } from "../numeric/matrix.ts";
import { logSumExp } from "../numeric/statistics.ts";
import { createDecider } from "../svm/machines.ts";
import { forEachFeatureBlock } from "./features.ts";
import type { Emissions } from "./model.ts";
import { scaleRows } from "./scaling.ts";

/** With the softmax, the chance that a frame's margins mean nothing. It bounds what one wild frame can do. */
const DOUBT = 0.01;

/** A stretch that no SVM was trained on scores this share of the best sub-task: plausible, but never the first choice. */
const UNTRAINED_SHARE = 0.35;

/**
 * A row of log scores for each row of margins, times `weightOf` that row. A margin that is NaN is no evidence.
 * There is a column for each sub-task, and a last one for a stretch that no SVM was trained on.
 */
export function toLogScores(
  margins: Matrix,
  { link, slope, evidence, logPriors }: Emissions,
  weightOf: (row: number) => number,
): Matrix<Float64Array> {
  const logScores = createMatrix(margins.rows, margins.columns + 1);
  const { columns } = margins;
  const [scores, scaled] = [logScores.data, new Float64Array(columns)];
  for (let t = 0, at = 0; t < margins.rows; t++, at += columns + 1) {
    for (let j = 0; j < columns; j++)
      scaled[j] = slope * (Number.isNaN(margins.data[t * columns + j]) ? -1 : margins.data[t * columns + j]);
    const logTotal = link === "softmax" ? logSumExp(scaled) : 0;
    const weight = weightOf(t) * evidence;
    let best = -Infinity;
    for (let j = 0; j < columns; j++) {
      const z = scaled[j];
      const logPosterior =
        link === "softmax"
          ? Math.log(Math.exp(z - logTotal) + DOUBT / columns)
          : Math.min(z, 0) - Math.log1p(Math.exp(-Math.abs(z)));
      scores[at + j] = Number.isNaN(margins.data[t * columns + j]) ? 0 : weight * (logPosterior - logPriors[j]);
      best = Math.max(best, scores[at + j]);
    }
    scores[at + columns] = UNTRAINED_SHARE * best;
  }
  return logScores;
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
    const present = scaleRows(features, emissions.scaling);
    // Evidence fades quickly as channels go missing, to none when all are lost.
    return toLogScores(decide(features), emissions, (row) => present[row] ** 2);
  };
  scorers.set(emissions, scorer);
  return scorer;
}

export function logScoresOf(emissions: Emissions, frames: Matrix): Matrix<Float64Array> {
  const logScores = createMatrix(frames.rows, emissions.logPriors.length + 1);
  forEachFeatureBlock(emissions.features, frames, (block, first) => {
    logScores.data.set(scorerOf(emissions)(block).data, first * logScores.columns);
  });
  return logScores;
}
