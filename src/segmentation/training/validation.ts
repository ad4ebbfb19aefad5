/** What cross-validation inside `train` settles: how far to trust the signal, and what a probability is worth. */
import { type Matrix, rowOf } from "../../numeric/matrix.ts";
import { argmax, clamp, evenly, mean, range, sum } from "../../numeric/statistics.ts";
import { fitCalibration } from "../confidence.ts";
import type { Decoded } from "../decode.ts";
import { toLogScores } from "../emissions.ts";
import type { Labeller } from "../model.ts";
import { type Demonstration, UNLABELLED } from "./demonstrations.ts";
import type { FittedEmissions } from "./emissions.ts";
import type { Take } from "./examples.ts";

/** About this many frames are decoded. */
const MOST_FRAMES = 6000;
/** By Cohen's kappa of the margins alone. Below these, a task without cycles is better followed by order and timing. */
const DISTRUST = [
  { kappa: 0.3, trust: 0.02 },
  { kappa: 0.4, trust: 0.15 },
];
/** Margins that are wrong less often than this earn more trust, up to `most`: they may then overrule the task's order. */
const CLEAN = { error: 0.12, most: 3 };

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
  hasCycles: boolean,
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
  const guesses = trials.flatMap(({ margins, labels, scored }) =>
    scored.map((t) => ({
      truth: labels[t],
      guess: argmax(rowOf(margins, t).map((margin) => (Number.isNaN(margin) ? -Infinity : margin))),
    })),
  );
  const agreement = kappa(guesses, emissions.logPriors.length);
  // The fewer the recordings, the less a clean result says of the next one.
  const earned = clamp(CLEAN.error / (1 - agreement + 0.2 / takes.length) || 1, 1, CLEAN.most);
  const trust = DISTRUST.find((level) => !hasCycles && agreement < level.kappa)?.trust ?? earned;

  const outcomes = trials.flatMap(({ margins, labels, folds, scored }) => {
    const decoded = decode(
      toLogScores(margins, emissions, () => trust),
      folds[0],
      trust,
    );
    return scored.map((t) => ({ probability: decoded.probabilities[t], isRight: decoded.labels[t] === labels[t] }));
  });
  // Frames err together within a sub-task, and sub-tasks within a recording.
  const independent = Math.min((4 * outcomes.length) / emissions.features.typicalFrames, 1.5 * takes.length ** 2);
  return { trust, calibration: fitCalibration(outcomes, independent) };
}

function kappa(pairs: { truth: number; guess: number }[], labelCount: number): number {
  const share = (holds: (pair: (typeof pairs)[number]) => boolean) => pairs.filter(holds).length / pairs.length;
  const chance = sum(
    range(labelCount).map((label) => share(({ truth }) => truth === label) * share(({ guess }) => guess === label)),
  );
  return (share(({ truth, guess }) => truth === guess) - chance) / (1 - chance);
}
