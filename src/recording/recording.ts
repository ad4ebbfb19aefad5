import { differences, presentIn, quantileInPlace, sum } from "../numeric/statistics.ts";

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
  /** Topics of a log that were not decoded, each with the reason. */
  unread?: string[];
}

export interface Columns {
  name: string;
  times: ArrayLike<number>;
  /** A value for each time; NaN is a drop-out. */
  channels: Record<string, ArrayLike<number>> | [name: string, values: ArrayLike<number>][];
  /** A label for each time; an empty one is unlabelled. */
  labels?: readonly string[];
}

const MOST_GAPS_NAMED = 6;

/** A recording from columns that share their times. Rows are put in time order, and what that took is in `repairs`. */
export function createRecording({ name, times, channels, labels }: Columns): Recording {
  const rowTimes = new Float64Array(times);
  const repairs: string[] = [];
  const mended = (count: number, what: string) => count > 0 && repairs.push(`${what}: ${count}`);

  const isInOrder = rowTimes.every((time, row) => Number.isFinite(time) && (row === 0 || time > rowTimes[row - 1]));
  const order = isInOrder ? undefined : timeOrder(rowTimes, mended);
  const sorted = order ? pick(rowTimes, order) : rowTimes;

  const named = Array.isArray(channels) ? channels : Object.entries(channels);
  const built = named.map(([channel, column]) => {
    const values = order ? pick(column, order) : new Float64Array(column);
    if (Number.isFinite(sum(values))) return { name: channel, times: sorted, values };
    return {
      name: channel,
      times: sorted.filter((_, i) => Number.isFinite(values[i])),
      values: values.filter(Number.isFinite),
    };
  });
  const gappy = built.filter(({ values }) => values.length < sorted.length);
  if (gappy.length > MOST_GAPS_NAMED)
    repairs.push(`missing values in ${gappy.length} channels: each keeps its own times`);
  else for (const { name, values } of gappy) mended(sorted.length - values.length, `missing values in ${name}`);
  const spans = labels ? spansOf(sorted, (i) => labels[order ? order[i] : i]) : [];
  return { name, clock: { originNanoseconds: 0n, unit: "s" }, channels: built, rowTimes, spans, repairs };
}

function timeOrder(times: Float64Array, mended: (count: number, what: string) => unknown): Int32Array {
  const order = new Int32Array(times.length).map((_, row) => row).filter((row) => Number.isFinite(times[row]));
  const count = (test: (time: number, before: number) => boolean) =>
    order.reduce((total, row, i) => total + Number(i > 0 && test(times[row], times[order[i - 1]])), 0);
  mended(times.length - order.length, "rows without a time, left out");
  if (
    mended(
      count((time, before) => time < before),
      "rows out of time order, sorted",
    )
  )
    order.sort((a, b) => times[a] - times[b] || a - b);
  mended(
    count((time, before) => time === before),
    "repeated times, kept",
  );
  return order;
}

export function pick(values: ArrayLike<number>, rows: ArrayLike<number>): Float64Array {
  const picked = new Float64Array(rows.length);
  for (let i = 0; i < rows.length; i++) picked[i] = values[rows[i]];
  return picked;
}

/** The rows at which the clock falls far back and then goes over the same times again, as opposed to rows that came late. */
export function findResets(times: Float64Array): number[] {
  const falls: number[] = [];
  for (let i = 1; i < times.length; i++) if (times[i] < times[i - 1]) falls.push(i);
  if (falls.length === 0 || falls.length > times.length / 10) return [];
  const least = 10 * usualInterval(times);
  return falls.filter(
    (i) => times[i - 10] > times[i] && times[i + 10] < times[i - 1] && times[i - 1] - times[i] > least,
  );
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

/** Spans from the moments at which labels begin. Each holds until the next, and the last to the end of the sorted `times`. */
export function spansFrom(changes: Omit<Span, "end">[], times: Float64Array): Span[] {
  const end = times[times.length - 1] + usualInterval(times);
  const sorted = changes.filter(({ start }) => start < end).sort((a, b) => a.start - b.start);
  const starts = Float64Array.from([...sorted.map(({ start }) => start), end]);
  return spansOf(starts, (i) => sorted[i]?.label ?? "");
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

/** The same for many times in turn. It is quickest when they come in order. */
export function createFinder(times: ArrayLike<number>): (time: number) => number {
  let place = -1;
  const fits = (at: number, time: number) =>
    at >= 0 && at + 1 < times.length && times[at] <= time && time < times[at + 1];
  return (time) => {
    if (!fits(place, time)) place = fits(place + 1, time) ? place + 1 : lastAtOrBefore(times, time);
    return place;
  };
}

/** Those of a recording's `rowTimes` that are there, sorted. */
export function inTimeOrder(rowTimes: Float64Array): Float64Array {
  return presentIn(rowTimes).sort();
}

/** The median step between distinct sorted times; 1 if there is none. */
export function usualInterval(times: Float64Array): number {
  const steps = differences(times);
  let count = 0;
  for (let i = 0; i < steps.length; i++) if (steps[i] > 0) steps[count++] = steps[i];
  return quantileInPlace(steps, count, 0.5) || 1;
}

/** The times of the first and the last sample. */
export function timeRange({ channels }: Pick<Recording, "channels">): [first: number, last: number] {
  const filled = channels.filter(({ times }) => times.length > 0);
  return [
    Math.min(...filled.map(({ times }) => times[0])),
    Math.max(...filled.map(({ times }) => times[times.length - 1])),
  ];
}
