/** Where a labeller goes wrong: by sub-task, at the boundaries, and in its confidence. */
import { mean, quantile, range, sum } from "../numeric/statistics.ts";
import { labelsAt, lastAtOrBefore, type Recording, type Span } from "../recording/recording.ts";
import { type Comparison, foundRuns, labelledPart, runsOf, type Scores, score } from "./metrics.ts";
import type { Labelling } from "./segment.ts";

export interface Trial {
  recording: Recording;
  labelling: Labelling;
}

/** Shares are percentages. */
export interface Diagnosis extends Scores {
  subTasks: { label: string; samples: number; precision: number; recall: number; f1: number }[];
  /** Samples, with a row for each true sub-task and a column for each predicted one, in the order of `subTasks`. */
  confusions: number[][];
  /** From each true start of a sub-task to the predicted start of the same one. `delaySeconds` keeps the sign. */
  boundaries: { count: number; found: number; errorSeconds: Spread; delaySeconds: Spread };
  /** Samples by their confidence, in tenths, with how many were right. `error` is the mean gap between the two. */
  calibration: { error: number; bins: { confidence: number; right: number; samples: number }[] };
}

interface Spread {
  p50: number;
  p90: number;
}

export function compare({ recording, labelling }: Trial): Comparison {
  return { truth: labelsAt(recording.spans, recording.rowTimes), predicted: labelling.labels };
}

export function diagnose(trials: Trial[]): Diagnosis {
  const comparisons = trials.map(compare);
  const labels = [
    ...new Set(
      trials.flatMap(({ recording, labelling }) => [...recording.spans, ...labelling.spans].map(({ label }) => label)),
    ),
  ];
  const index = new Map(labels.map((label, i) => [label, i]));
  const confusions = labels.map(() => labels.map(() => 0));
  const bins = range(10).map(() => ({ confidence: 0, right: 0, samples: 0 }));
  for (const [r, { truth, predicted }] of comparisons.entries()) {
    for (const [i, label] of truth.entries()) {
      if (!label) continue;
      confusions[index.get(label) ?? 0][index.get(predicted[i]) ?? 0]++;
      const confidence = trials[r].labelling.confidence[i];
      const bin = bins[Math.min(Math.floor(10 * confidence), 9)];
      bin.confidence += confidence;
      bin.right += Number(label === predicted[i]);
      bin.samples++;
    }
  }

  const runs = comparisons.map(labelledPart).map(({ truth, predicted }) => [runsOf(truth), runsOf(predicted)]);
  const [allRuns, hits] = [runs.flat(2), runs.flatMap(([truth, predicted]) => foundRuns(truth, predicted))];
  const percent = (part: number, whole: number) => (whole > 0 ? (100 * part) / whole : 0);
  const subTasks = labels.map((label, i) => ({
    label,
    samples: sum(confusions[i]),
    precision: percent(confusions[i][i], sum(confusions.map((row) => row[i]))),
    recall: percent(confusions[i][i], sum(confusions[i])),
    f1: percent(
      2 * hits.filter(({ value }) => value === label).length,
      allRuns.filter(({ value }) => value === label).length,
    ),
  }));

  const delays = trials.flatMap(({ recording, labelling }) => startDelays(recording.spans, labelling.spans));
  const found = delays.filter(Number.isFinite);
  const spread = (values: number[]) => ({ p50: quantile(values, 0.5), p90: quantile(values, 0.9) });
  const filled = bins.filter(({ samples }) => samples > 0);
  return {
    ...score(comparisons),
    subTasks,
    confusions,
    boundaries: {
      count: delays.length,
      found: 100 * mean(delays.map((delay) => Number(Number.isFinite(delay)))),
      errorSeconds: spread(found.map(Math.abs)),
      delaySeconds: spread(found),
    },
    calibration: {
      error: percent(
        sum(filled.map(({ confidence, right }) => Math.abs(confidence - right))),
        sum(filled.map(({ samples }) => samples)),
      ),
      bins: filled.map(({ confidence, right, samples }) => ({
        confidence: percent(confidence, samples),
        right: percent(right, samples),
        samples,
      })),
    },
  };
}

/** For each span that directly follows another: how late the first predicted span of its label that overlaps it began. */
function startDelays(truth: Span[], predicted: Span[]): number[] {
  const starts = predicted.map(({ start }) => start);
  return truth
    .filter(({ start, label }, i) => truth[i - 1]?.end === start && truth[i - 1].label !== label)
    .map(({ start, end, label }) => {
      const overlapping = predicted.slice(Math.max(0, lastAtOrBefore(starts, start)), lastAtOrBefore(starts, end) + 1);
      return (overlapping.find((span) => span.label === label && span.start < end)?.start ?? Number.NaN) - start;
    });
}
