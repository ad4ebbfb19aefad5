/** Accuracy, edit score and F1@50, as the action segmentation literature counts them (Lea et al. 2017). */
import { mean, range, sum } from "../numeric/statistics.ts";

/** Percentages. */
export interface Scores {
  accuracy: number;
  edit: number;
  f1: number;
}

/** One recording's labels, a pair for each sample. Samples whose true label is empty are not scored. */
export interface Comparison {
  truth: readonly string[];
  predicted: readonly string[];
}

/** A run of equal values, from index `start` up to `end`. */
export interface Run<T> {
  value: T;
  start: number;
  end: number;
}

export function runsOf<T>(values: ArrayLike<T>): Run<T>[] {
  const runs: Run<T>[] = [];
  for (let start = 0, end = 1; start < values.length; start = end++) {
    while (end < values.length && values[end] === values[start]) end++;
    runs.push({ value: values[start], start, end });
  }
  return runs;
}

export function labelledPart({ truth, predicted }: Comparison): Comparison {
  return { truth: truth.filter(Boolean), predicted: predicted.filter((_, i) => truth[i]) };
}

/** Accuracy is pooled over samples, F1 over segments, and the edit score is a mean over recordings. */
export function score(comparisons: Comparison[]): Scores {
  const scored = comparisons.map(labelledPart).filter(({ truth }) => truth.length > 0);
  const runs = scored.map(({ truth, predicted }) => [runsOf(truth), runsOf(predicted)]);
  const right = sum(scored.map(({ truth, predicted }) => truth.filter((label, i) => label === predicted[i]).length));
  return {
    accuracy: (100 * right) / sum(scored.map(({ truth }) => truth.length)),
    edit: 100 * mean(runs.map(([a, b]) => 1 - editDistance(a, b) / Math.max(a.length, b.length))),
    f1: (200 * sum(runs.map(([a, b]) => foundRuns(a, b).length))) / runs.flat(2).length,
  };
}

/** The true runs that a predicted run of the same label overlaps by at least half of their union. */
export function foundRuns(truth: Run<string>[], predicted: Run<string>[]): Run<string>[] {
  let first = 0;
  return truth.filter(({ value, start, end }) => {
    while (predicted[first].end <= start) first++;
    for (let i = first; predicted[i]?.start < end; i++) {
      const other = predicted[i];
      const shared = Math.min(end, other.end) - Math.max(start, other.start);
      if (other.value === value && 2 * shared >= Math.max(end, other.end) - Math.min(start, other.start)) return true;
    }
    return false;
  });
}

function editDistance(a: Run<string>[], b: Run<string>[]): number {
  const row = range(b.length + 1);
  for (const [i, { value }] of a.entries()) {
    let diagonal = row[0];
    row[0] = i + 1;
    for (let j = 1; j <= b.length; j++) {
      const best = Math.min(row[j] + 1, row[j - 1] + 1, diagonal + Number(value !== b[j - 1].value));
      diagonal = row[j];
      row[j] = best;
    }
  }
  return row[b.length];
}
