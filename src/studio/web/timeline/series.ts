/** Cuts a long signal down to what a screen can show, with no spike and no gap lost. */
import { evenly, median } from "../../../numeric/statistics.ts";
import { lastAtOrBefore } from "../../../recording/recording.ts";

const BLOCK = 16;
/** A step of more than this many usual ones is a gap. */
const GAP_STEPS = 5;

export class Series {
  readonly times: ArrayLike<number>;
  readonly values: ArrayLike<number>;
  /** The index of the sample before each gap. */
  readonly gaps: number[] = [];
  /** For each block of samples, the index of its lowest and of its highest. */
  private readonly extremes: Int32Array;

  constructor(times: ArrayLike<number>, values: ArrayLike<number>, { hasGaps = true } = {}) {
    this.times = times;
    this.values = values;
    this.extremes = new Int32Array(2 * Math.ceil(values.length / BLOCK));
    for (let start = 0; start < values.length; start += BLOCK) {
      let [low, high] = [start, start];
      for (let i = start; i < start + BLOCK && i < values.length; i++) {
        if (values[i] < values[low]) low = i;
        if (values[i] > values[high]) high = i;
      }
      this.extremes.set([low, high], (2 * start) / BLOCK);
    }
    const steps = evenly(Math.max(times.length - 1, 0), 2000).map((i) => times[i + 1] - times[i]);
    const longest = hasGaps ? GAP_STEPS * median(steps.filter((step) => step > 0)) : Infinity;
    for (let i = 0; i + 1 < times.length; i++) if (times[i + 1] - times[i] > longest) this.gaps.push(i);
  }

  /** Nothing in a gap. */
  valueAt(time: number): number | undefined {
    const i = lastAtOrBefore(this.times, time);
    return time > this.times[i] && this.hasGapAfter(i) ? undefined : this.values[i];
  }

  /** The lowest and highest sample of each column up to `until`, with a null in each gap that is wide enough to show. */
  thin(from: number, to: number, columns: number, until = Infinity): [times: number[], values: (number | null)[]] {
    const { times, values } = this;
    const [xs, ys]: [number[], (number | null)[]] = [[], []];
    const stop = Math.min(lastAtOrBefore(times, to) + 2, lastAtOrBefore(times, until) + 1);
    const width = (to - from) / columns;
    let previous = -1;
    const keep = (i: number) => {
      if (i <= previous) return;
      xs.push(times[i]);
      ys.push(values[i]);
      previous = i;
    };
    for (let start = Math.max(lastAtOrBefore(times, from), 0), end = 0; start < stop; start = end) {
      // Columns are fixed in time, not on the screen, so that a line does not shimmer as it is panned.
      const edge = (Math.floor(times[start] / width) + 1) * width;
      end = Math.min(Math.max(lastAtOrBefore(times, edge), start) + 1, stop);
      const [low, high] = this.extremesIn(start, end);
      if (previous < 0 || ys.at(-1) === null) keep(start);
      keep(Math.min(low, high));
      keep(Math.max(low, high));
      const isAtGap = end < stop && this.hasGapAfter(end - 1);
      if (isAtGap || end === stop) keep(end - 1);
      if (!isAtGap) continue;
      xs.push(times[end - 1]);
      ys.push(null);
    }
    return [xs, ys];
  }

  /** The gaps in view, each at least a column wide and with those of one column joined. */
  gapsIn(from: number, to: number, columns: number): [start: number, end: number][] {
    const { times, gaps } = this;
    const found: [number, number][] = [];
    for (let time = from; time < to; ) {
      const gap = gaps[lastAtOrBefore(gaps, lastAtOrBefore(times, time) - 1) + 1];
      if (gap === undefined || times[gap] > to) break;
      time = Math.max(times[gap + 1], times[gap] + (to - from) / columns);
      found.push([times[gap], time]);
    }
    return found;
  }

  private hasGapAfter(i: number): boolean {
    return this.gaps.length > 0 && this.gaps[lastAtOrBefore(this.gaps, i)] === i;
  }

  private extremesIn(start: number, end: number): [low: number, high: number] {
    const { values, extremes } = this;
    let [low, high] = [start, start];
    for (let i = start; i < end; ) {
      const isBlock = i % BLOCK === 0 && i + BLOCK <= end;
      const least = isBlock ? extremes[(2 * i) / BLOCK] : i;
      const most = isBlock ? extremes[(2 * i) / BLOCK + 1] : i;
      if (values[least] < values[low]) low = least;
      if (values[most] > values[high]) high = most;
      i += isBlock ? BLOCK : 1;
    }
    return [low, high];
  }
}
