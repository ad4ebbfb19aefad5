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

/** Places in a list of recordings. */
export interface Fold {
  train: number[];
  test: number[];
}

type TestedRun = Pick<EvaluatedRun, "offline" | "live">;

const DEFAULT_FOLDS = 5;

/** Cross-validates by whole recordings: each is labelled by a model that never saw it. */
export function evaluate(recordings: Recording[], options: EvaluateOptions = {}): Evaluation {
  const folds = planFolds(recordings, options);
  const results = folds.map((fold, f) => {
    options.onProgress?.("Folds", f, folds.length);
    return testFold(recordings, fold, options);
  });
  return gatherFolds(recordings, folds, results);
}

export function planFolds(recordings: Recording[], options: EvaluateOptions): Fold[] {
  const { demos = Infinity } = options;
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

  const places = new Map(recordings.map((recording, r) => [recording, r]));
  const placesOf = (some: Recording[]) => some.map((recording) => places.get(recording) as number);
  return tests.map((tested, fold) => {
    const others = labelled.filter((recording) => !tested.includes(recording));
    if (others.length > 0)
      return { train: placesOf(evenly(others.length, demos).map((i) => others[i])), test: placesOf(tested) };
    throw new DockhandError("bad-option", `Fold ${fold + 1} tests every recording, which leaves none to learn from.`);
  });
}

export function testFold(recordings: Recording[], { train, test }: Fold, options: EvaluateOptions): TestedRun[] {
  const { model } = trainLabellers(
    train.map((r) => recordings[r]),
    { ...options, onProgress: undefined },
  );
  return test.map((r) => testRun(model, recordings[r], options.lagSeconds));
}

export function gatherFolds(recordings: Recording[], folds: Fold[], results: TestedRun[][]): Evaluation {
  return summarise(
    folds.flatMap(({ test }, fold) => test.map((r, i) => ({ recording: recordings[r], fold, ...results[fold][i] }))),
  );
}

/** Scores a trained model on labelled recordings, which it should not have been trained on. */
export function evaluateModel(model: LabellingModel, recordings: Recording[]): Evaluation {
  return summarise(recordings.map((recording) => ({ recording, fold: 0, ...testRun(model, recording) })));
}

function testRun(model: LabellingModel, recording: Recording, lagSeconds?: number): TestedRun {
  const scored = (labelling: Labelling) => ({ ...labelling, ...score([compare({ recording, labelling })]) });
  return {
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
