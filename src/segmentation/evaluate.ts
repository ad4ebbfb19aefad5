import { DockhandError } from "../errors.ts";
import { evenly, range } from "../numeric/statistics.ts";
import type { Recording } from "../recording/recording.ts";
import { compare, type Diagnosis, diagnose } from "./diagnostics.ts";
import { type Scores, score } from "./metrics.ts";
import type { LabellingModel } from "./model.ts";
import { type Labelling, label } from "./segment.ts";
import { type TrainOptions, trainLabellers } from "./train.ts";

export interface EvaluateOptions extends TrainOptions {
  /** The names of the recordings to test in each fold. By default there are five folds, dealt in name order. */
  folds?: string[][];
  /** Train each fold on only this many recordings, evenly spaced in name order. */
  demos?: number;
  /** Lets the live labels use this much of the future. */
  lagSeconds?: number;
}

export interface EvaluatedRun {
  recording: Recording;
  fold: number;
  offline: Labelling & Scores;
  live: Labelling & Scores;
}

export interface Evaluation {
  offline: Diagnosis;
  live: Diagnosis;
  runs: EvaluatedRun[];
}

const DEFAULT_FOLDS = 5;

/** Cross-validates by whole recordings: each is labelled by a model that never saw it. */
export function evaluate(recordings: Recording[], options: EvaluateOptions = {}): Evaluation {
  const { demos = Infinity, lagSeconds, onProgress } = options;
  if (!(demos >= 1)) throw new DockhandError("bad-option", "At least one demonstration is needed.");
  const labelled = recordings.filter(({ spans }) => spans.length > 0).sort((a, b) => (a.name < b.name ? -1 : 1));
  if (labelled.length < 2) {
    throw new DockhandError(
      "bad-labels",
      `Evaluating takes at least two labelled recordings, one to learn from and one to test. Found ${labelled.length}.`,
    );
  }
  const folds = options.folds
    ? namedFolds(recordings, options.folds)
    : range(DEFAULT_FOLDS).map((fold) => labelled.filter((_, i) => i % DEFAULT_FOLDS === fold));
  const tests = folds.map((fold) => fold.filter(({ spans }) => spans.length > 0)).filter(({ length }) => length > 0);
  if (tests.length === 0) throw new DockhandError("bad-option", "The folds name no labelled recording.");

  const runs = tests.flatMap((tested, fold) => {
    onProgress?.("Folds", fold, tests.length);
    const others = labelled.filter((recording) => !tested.includes(recording));
    if (others.length === 0)
      throw new DockhandError("bad-option", `Fold ${fold + 1} tests every recording, which leaves none to learn from.`);
    const { model } = trainLabellers(
      evenly(others.length, demos).map((i) => others[i]),
      { ...options, onProgress: undefined },
    );
    return tested.map((recording) => testRun(model, recording, fold, lagSeconds));
  });
  return summarise(runs);
}

/** Scores a trained model on labelled recordings, which it should not have been trained on. */
export function evaluateModel(model: LabellingModel, recordings: Recording[]): Evaluation {
  return summarise(recordings.map((recording) => testRun(model, recording, 0)));
}

function testRun(model: LabellingModel, recording: Recording, fold: number, lagSeconds?: number): EvaluatedRun {
  const scored = (labelling: Labelling) => ({ ...labelling, ...score([compare({ recording, labelling })]) });
  return {
    recording,
    fold,
    offline: scored(label(model, recording, {})),
    live: scored(label(model, recording, { live: true, lagSeconds })),
  };
}

function summarise(runs: EvaluatedRun[]): Evaluation {
  const diagnosis = (mode: "offline" | "live") =>
    diagnose(runs.map((run) => ({ recording: run.recording, labelling: run[mode] })));
  return { offline: diagnosis("offline"), live: diagnosis("live"), runs };
}

function namedFolds(recordings: Recording[], folds: string[][]): Recording[][] {
  return folds.map((names) =>
    names.map((name) => {
      const recording = recordings.find((each) => each.name === name || `${each.name}.csv` === name);
      if (recording) return recording;
      throw new DockhandError("bad-option", `The folds name "${name}", which is not among the recordings.`);
    }),
  );
}
