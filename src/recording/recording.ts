import { median } from "../numeric/statistics.ts";

/** One signal. Times are seconds from the recording's origin and never decrease. A drop-out is simply no sample. */
export interface Channel {
  name: string;
  times: Float64Array;
  values: Float64Array;
}

/** A sub-task from `start` up to, but not including, `end`, in seconds from the recording's origin. */
export interface Span {
  start: number;
  end: number;
  label: string;
}

export type TimeUnit = "s" | "ms" | "us" | "ns" | "iso";

export interface Clock {
  originNanoseconds: bigint;
  /** How the source wrote its times, so that exports can do the same. */
  unit: TimeUnit;
}

/** What every reader and simulator produces. */
export interface Recording {
  name: string;
  clock: Clock;
  channels: Channel[];
  /** The time of each row of the source, in the source's order; NaN if it had none. Samples are scored at these. */
  rowTimes: Float64Array;
  /** In order and without overlap. What no span covers is unlabelled. */
  spans: Span[];
  /** What was mended or assumed on reading, in words. */
  repairs: string[];
}

export interface Columns {
  name: string;
  times: ArrayLike<number>;
  /** A value for each time; NaN is a drop-out. */
  channels: Record<string, ArrayLike<number>> | [name: string, values: ArrayLike<number>][];
  /** A label for each time; an empty one is unlabelled. */
  labels?: readonly string[];
}

/** A recording from columns that share their times. Rows are put in time order, and what that took is in `repairs`. */
export function createRecording({ name, times, channels, labels }: Columns): Recording {
  const rowTimes = Float64Array.from(times);
  const repairs: string[] = [];
  const mended = (count: number, what: string) => count > 0 && repairs.push(`${what}: ${count}`);

  const order = Int32Array.from(rowTimes.keys()).filter((row) => Number.isFinite(rowTimes[row]));
  mended(rowTimes.length - order.length, "rows without a time, left out");
  if (
    mended(order.filter((row, i) => rowTimes[row] < rowTimes[order[i - 1]]).length, "rows out of time order, sorted")
  ) {
    order.sort((a, b) => rowTimes[a] - rowTimes[b] || a - b);
  }
  const sorted = pick(rowTimes, order);
  mended(sorted.filter((time, i) => time === sorted[i - 1]).length, "repeated times, kept");

  const named = Array.isArray(channels) ? channels : Object.entries(channels);
  const built = named.map(([channel, column]) => {
    const values = pick(column, order);
    if (values.every(Number.isFinite)) return { name: channel, times: sorted, values };
    const present = values.filter(Number.isFinite);
    mended(values.length - present.length, `missing values in ${channel}`);
    return { name: channel, times: sorted.filter((_, i) => Number.isFinite(values[i])), values: present };
  });
  const spans = labels ? spansOf(sorted, (i) => labels[order[i]]) : [];
  return { name, clock: { originNanoseconds: 0n, unit: "s" }, channels: built, rowTimes, spans, repairs };
}

function pick(values: ArrayLike<number>, rows: Int32Array): Float64Array {
  const picked = new Float64Array(rows.length);
  for (let i = 0; i < rows.length; i++) picked[i] = values[rows[i]];
  return picked;
}

/** Runs of one label over sorted times. The last ends one usual interval after its last sample. */
export function spansOf(times: Float64Array, labelAt: (index: number) => string): Span[] {
  const spans: Span[] = [];
  for (let first = 0, next = 1; first < times.length; first = next++) {
    const label = labelAt(first);
    while (next < times.length && labelAt(next) === label) next++;
    const end = times[next] ?? times[next - 1] + usualInterval(times);
    const last = spans.at(-1);
    if (last?.label === label && last.end === times[first]) last.end = end;
    else if (label && end > times[first]) spans.push({ start: times[first], end, label });
  }
  return spans;
}

/** The label at each time, or "" where there is none. */
export function labelsAt(spans: Span[], times: ArrayLike<number>): string[] {
  const starts = spans.map(({ start }) => start);
  return Array.from(times, (time) => {
    const span = spans[lastAtOrBefore(starts, time)];
    return span && time < span.end ? span.label : "";
  });
}

/** The index of the last of the sorted `times` that is not after `time`, or -1. */
export function lastAtOrBefore(times: ArrayLike<number>, time: number): number {
  let [low, high] = [0, times.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (times[middle] <= time) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** The median step between distinct sorted times; 1 if there is none. */
export function usualInterval(times: Float64Array): number {
  return median(times.map((time, i) => time - times[i - 1]).filter((step) => step > 0)) || 1;
}

/** The times of the first and the last sample. */
export function timeRange({ channels }: Pick<Recording, "channels">): [first: number, last: number] {
  const filled = channels.filter(({ times }) => times.length > 0);
  return [
    Math.min(...filled.map(({ times }) => times[0])),
    Math.max(...filled.map(({ times }) => times[times.length - 1])),
  ];
}
