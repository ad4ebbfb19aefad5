/** Trains the SVMs, and on the same kernel cache, one more set without each fold, for honest margins on the demonstrations. */
import { createMatrix, inFloat32, type Matrix, rowOf, selectRows } from "../../numeric/matrix.ts";
import { range, sum } from "../../numeric/statistics.ts";
import { createDecider, dropUnused } from "../../svm/machines.ts";
import { removeDependentVectors } from "../../svm/reduce.ts";
import { trainMachines } from "../../svm/train.ts";
import { type FeatureSet, forEachFeatureBlock } from "../features.ts";
import type { Emissions } from "../model.ts";
import { scaleRows } from "../scaling.ts";
import type { Settings } from "../settings.ts";
import { chooseExamples, type Take } from "./examples.ts";
import { learnScaling } from "./relevance.ts";

/** A row of the paper's Table I. */
export interface MachineSummary {
  examples: number;
  seconds: number;
  supportVectors: number;
  /** Absent if dependent vectors were not looked for. */
  independent?: number;
}

export interface FittedEmissions {
  emissions: Emissions;
  summaries: MachineSummary[];
  /** The widest gap that the solver left. */
  gap: number;
  /** A take's margins, each from SVMs that did not see that frame's fold. NaN for a sub-task that they never saw. */
  heldOutMargins(take: Take): Matrix<Float64Array>;
}

export function fitEmissions(
  takes: Take[],
  features: FeatureSet,
  labelCount: number,
  settings: Settings,
): FittedEmissions {
  const examples = chooseExamples(takes, features, labelCount, settings.examples);
  const { points, labels, folds } = examples;
  const scaling = features.context === "none" ? undefined : learnScaling(examples, features, settings);
  scaleRows(points, scaling);
  // Model files hold float32, so that is what is trained on.
  points.data.set(new Float32Array(points.data));

  const everyLabel = range(labelCount);
  const heldOut = range(settings.folds).map((fold) => folds.map((each) => Number(each !== fold)));
  const problems = [undefined, ...heldOut].flatMap((weights) => everyLabel.map((positive) => ({ positive, weights })));
  const all = trainMachines(points, labels, problems, settings);
  const whole = dropUnused({
    gamma: all.gamma,
    vectors: all.vectors,
    coefficients: selectRows(all.coefficients, everyLabel),
    biases: all.biases.slice(0, labelCount),
  });
  const reduction = settings.removesDependentVectors ? removeDependentVectors(whole) : undefined;

  const counts = everyLabel.map((label) => labels.filter((each) => each === label).length);
  const logPriors = counts.map((count) => settings.priorPower * Math.log((count + 0.5) / labels.length));
  const { link, slope } = settings;
  const evidence = Math.min(1, settings.independentFrames / features.typicalFrames);
  const summaries = everyLabel.map((m) => ({
    examples: labels.length,
    seconds: all.fits[m].seconds,
    supportVectors: rowOf(whole.coefficients, m).filter((value) => value !== 0).length,
    independent: reduction?.counts[m].independent,
  }));

  const isSeen = heldOut.map((weights) =>
    everyLabel.map((label) => sum(weights.filter((_, i) => labels[i] === label)) > 0),
  );
  let decide: ReturnType<typeof createDecider> | undefined;
  const heldOutMargins = (take: Take) => {
    const margins = createMatrix(take.frames.rows, labelCount);
    forEachFeatureBlock(features, take.frames, (block, first) => {
      scaleRows(block, scaling);
      decide ??= createDecider(all);
      const decisions = decide(block);
      for (let i = 0; i < block.rows; i++) {
        const fold = take.folds[first + i];
        const own = rowOf(decisions, i).subarray((fold + 1) * labelCount, (fold + 2) * labelCount);
        rowOf(margins, first + i).set(own.map((margin, label) => (isSeen[fold][label] ? margin : Number.NaN)));
      }
    });
    return margins;
  };
  const { vectors, coefficients, ...rest } = reduction?.machines ?? whole;
  const machines = { ...rest, vectors: inFloat32(vectors), coefficients: inFloat32(coefficients) };
  const emissions = { features, scaling, machines, link, slope, evidence, logPriors };
  return { emissions, summaries, gap: Math.max(...all.fits.map(({ gap }) => gap)), heldOutMargins };
}
