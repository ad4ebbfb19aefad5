/**
 * Learns the scaling of the features. An RBF kernel suffers from every feature that does not matter, so a small first
 * set of SVMs is trained, and each feature is then weighted by how much their decisions depend on it: one step of a
 * recursive feature machine (Radhakrishnan et al. 2024), on the diagonal only.
 */
import { columnOf, selectRows } from "../../numeric/matrix.ts";
import { deviation, evenly, mean, median, presentIn, range, sum } from "../../numeric/statistics.ts";
import { sensitivity } from "../../svm/sensitivity.ts";
import { type SvmOptions, trainOneVsAll } from "../../svm/train.ts";
import { type FeatureKind, type FeatureSet, featureKinds } from "../features.ts";
import { type Scaling, scaleRows } from "../scaling.ts";
import type { Examples } from "./examples.ts";

/** Levels carry over least from one operator or sensor to the next, and speeds most. */
const FIRST_WEIGHTS: Record<FeatureKind, number> = { level: 0.8, offset: 1, trend: 1, speed: 1.15 };
const LIVE_LEVEL_WEIGHT = 0.55;
/** In mean absolute deviations. Narrower would make a spike look like any other high value. */
const SQUASH_WIDTH = 6;
const PILOT = { examples: 1000, probes: 128 };
/** No feature's importance falls below this share of the mean. */
const LEAST_IMPORTANCE = 0.02;

export function learnScaling(examples: Examples, features: FeatureSet, svm: SvmOptions): Scaling {
  const picks = evenly(examples.points.rows, PILOT.examples);
  const [pilot, labels] = [selectRows(examples.points, picks), picks.map((i) => examples.labels[i])];
  const columns = range(pilot.columns).map((k) => presentIn(columnOf(pilot, k)));
  const centres = columns.map((values) => median(values) || 0);
  const spreads = columns.map((values, k) =>
    Math.max(SQUASH_WIDTH * mean(values.map((value) => Math.abs(value - centres[k]))) || 0, 1e-6),
  );
  scaleRows(pilot, { centres, spreads, weights: centres.map(() => 1) });

  const kinds = featureKinds(features);
  const firstWeights = features.context === "past" ? { ...FIRST_WEIGHTS, level: LIVE_LEVEL_WEIGHT } : FIRST_WEIGHTS;
  const squashed = centres.map((_, k) => columnOf(pilot, k));
  const deviations = squashed.map(deviation);
  // The squared shares add up to 1, so that the points' total variance is 1 however many features there are.
  const weightsOf = (shares: number[]) => {
    const total = Math.sqrt(sum(shares.map((share) => share ** 2))) || 1;
    return shares.map((share, k) => (share > 0 ? share / total / deviations[k] : 0));
  };
  const shares = squashed.map((values, k) =>
    deviations[k] > 1e-3 ? firstWeights[kinds[k % kinds.length]] * (explainedShare(values, labels) + 0.005) ** 0.15 : 0,
  );
  const first = weightsOf(shares);
  for (let i = 0; i < pilot.data.length; i++) pilot.data[i] *= first[i % pilot.columns];
  const importance = sensitivity(
    trainOneVsAll(pilot, labels, svm),
    selectRows(pilot, evenly(pilot.rows, PILOT.probes)),
  );
  const usual = mean(importance) || 1;
  return {
    centres,
    spreads,
    weights: weightsOf(shares.map((share, k) => share * Math.sqrt(importance[k] / usual + LEAST_IMPORTANCE))),
  };
}

/** The share of the variance that lies between the labels' means. */
function explainedShare(values: Float64Array, labels: number[]): number {
  const centre = mean(values);
  const [sums, counts]: number[][] = [[], []];
  for (const [i, label] of labels.entries()) {
    sums[label] = (sums[label] ?? 0) + values[i] - centre;
    counts[label] = (counts[label] ?? 0) + 1;
  }
  return (
    sums.reduce((total, each, label) => total + each ** 2 / counts[label], 0) / (values.length * deviation(values) ** 2)
  );
}
