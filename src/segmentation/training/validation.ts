/** What cross-validation inside `train` settles: how far to trust the signal, and what a probability is worth. */
import { type Matrix, rowOf } from "../../numeric/matrix.ts";
import { argmax, evenly, mean, range, sum } from "../../numeric/statistics.ts";
import { fitCalibration } from "../confidence.ts";
import type { Decoded } from "../decode.ts";
import { toLogScores } from "../emissions.ts";
import type { Labeller } from "../model.ts";
import { type Demonstration, UNLABELLED } from "./demonstrations.ts";
import type { FittedEmissions } from "./emissions.ts";
import type { Take } from "./examples.ts";

/** About this many frames are decoded. */
const MOST_FRAMES = 6000;
/** Tried in turn, if the margins alone are this poor by Cohen's kappa. Each must get `gain` more of the frames right. */
const DOUBT = { trusts: [0.15, 0.02], kappa: 0.3, gain: 0.02 };

/** Neighbours in name order share a fold, as they often share an operator. A lone demonstration is cut in time. */
export function assignFolds(demonstrations: Demonstration[], folds: number): Take[] {
  const count = Math.min(folds, demonstrations.length);
  return demonstrations.map(({ frames, labels }, r) => ({
    frames,
    labels,
    folds: labels.map((_, t) =>
      Math.floor(demonstrations.length > 1 ? (r * count) / demonstrations.length : (t * folds) / labels.length),
    ),
  }));
}

/** `decode` labels a take's scores with an HMM that was built without that take's fold. */
export function validate(
  takes: Take[],
  { emissions, heldOutMargins }: FittedEmissions,
  decode: (logScores: Matrix<Float64Array>, fold: number, trust: number) => Decoded,
): Pick<Labeller, "trust" | "calibration"> {
  const frames = mean(takes.map(({ labels }) => labels.length));
  const trials = evenly(takes.length, Math.max(3, Math.round(MOST_FRAMES / frames))).map((r) => {
    const rows = Math.min(takes[r].frames.rows, MOST_FRAMES);
    const margins = heldOutMargins({ ...takes[r], frames: { ...takes[r].frames, rows } });
    // A sub-task that only this fold has says nothing of how the final SVMs will do.
    const scored = range(rows).filter(
      (t) => takes[r].labels[t] !== UNLABELLED && !Number.isNaN(rowOf(margins, t)[takes[r].labels[t]]),
    );
    return { ...takes[r], margins, scored };
  });
  const attempt = (trust: number) => {
    const outcomes = trials.flatMap(({ margins, labels, folds, scored }) => {
      const logScores = { ...margins, data: margins.data.slice() };
      for (let t = 0; t < margins.rows; t++) toLogScores(rowOf(logScores, t), emissions, trust);
      const decoded = decode(logScores, folds[0], trust);
      return scored.map((t) => ({ probability: decoded.probabilities[t], isRight: decoded.labels[t] === labels[t] }));
    });
    return { trust, outcomes, accuracy: mean(outcomes.map(({ isRight }) => Number(isRight))) };
  };

  const guesses = trials.flatMap(({ margins, labels, scored }) =>
    scored.map((t) => ({
      truth: labels[t],
      guess: argmax(rowOf(margins, t).map((margin) => (Number.isNaN(margin) ? -Infinity : margin))),
    })),
  );
  let best = attempt(1);
  for (const trust of kappa(guesses, emissions.logPriors.length) < DOUBT.kappa ? DOUBT.trusts : []) {
    const other = attempt(trust);
    if (other.accuracy > best.accuracy + DOUBT.gain) best = other;
  }
  return {
    trust: best.trust,
    calibration: fitCalibration(best.outcomes, (4 * best.outcomes.length) / emissions.features.typicalFrames),
  };
}

function kappa(pairs: { truth: number; guess: number }[], labelCount: number): number {
  const share = (holds: (pair: (typeof pairs)[number]) => boolean) => pairs.filter(holds).length / pairs.length;
  const chance = sum(
    range(labelCount).map((label) => share(({ truth }) => truth === label) * share(({ guess }) => guess === label)),
  );
  return (share(({ truth, guess }) => truth === guess) - chance) / (1 - chance);
}
