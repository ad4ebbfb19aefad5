/**
 * What the SVMs see of a frame. The paper gives them the raw samples. With context, each channel also brings its
 * departure from its overall level and from running means at four time scales, and its running speed at three.
 */
import { createMatrix, type Matrix, rowOf } from "../numeric/matrix.ts";
import { evenly, quantileInPlace } from "../numeric/statistics.ts";

export interface FeatureSet {
  /** "past" looks back from each frame, and "both" also forward. */
  context: "none" | "past" | "both";
  /** Frames in a typical sub-task, which sets the time scales. */
  typicalFrames: number;
}

/** In typical sub-tasks. */
const TREND_SCALES = [0.06, 0.2, 0.6, 2];
const SPEED_SCALES = [0.02, 0.15, 0.8];
const OVERALL_SCALE = 200;
const TRENDS = TREND_SCALES.length;
const SCALES = TRENDS + SPEED_SCALES.length;
const BLOCK_FRAMES = 2048;
const MEDIAN_FRAMES = 400;

export type FeatureKind = "level" | "offset" | "trend" | "speed";

/** The features of one channel. A row holds them channel after channel. */
export function featureKinds({ context }: FeatureSet): FeatureKind[] {
  const oneWay = [...TREND_SCALES.map(() => "trend" as const), ...SPEED_SCALES.map(() => "speed" as const)];
  return context === "none" ? ["level"] : ["level", "offset", ...oneWay, ...(context === "both" ? oneWay : [])];
}

/** Running means of each channel and of its speed. They begin as plain averages, so the first frame leaves no mark. */
class Trends {
  private readonly rates: Float64Array;
  private readonly means: Float64Array;
  private readonly previous: Float64Array;
  private readonly seen: Float64Array;

  constructor(channels: number, typicalFrames: number) {
    this.rates = Float64Array.from([...TREND_SCALES, ...SPEED_SCALES], (scale) => rateOf(scale * typicalFrames));
    this.means = new Float64Array(channels * SCALES);
    this.previous = new Float64Array(channels);
    this.seen = new Float64Array(channels);
  }

  /** Writes each channel's features at `offset`, `stride` apart. A channel that is NaN gives NaN. */
  step(values: ArrayLike<number>, target: Float64Array, offset: number, stride: number): void {
    const { rates, means, previous, seen } = this;
    for (let c = 0, at = offset; c < previous.length; c++, at += stride) {
      const value = values[c];
      if (Number.isNaN(value)) {
        target.fill(Number.NaN, at, at + SCALES);
        continue;
      }
      const least = 1 / ++seen[c];
      const speed = seen[c] > 1 ? Math.abs(value - previous[c]) : 0;
      previous[c] = value;
      for (let k = 0, m = c * SCALES; k < SCALES; k++, m++) {
        const isTrend = k < TRENDS;
        const mean = means[m] + Math.max(rates[k], least) * ((isTrend ? value : speed) - means[m]);
        // A mean that fades to nothing would pass through the denormal numbers, which are slow.
        means[m] = Math.abs(mean) > 1e-100 ? mean : 0;
        target[at + k] = isTrend ? value - mean : Math.sqrt(mean);
      }
    }
  }
}

/** The weight of the newest frame in a running mean over about this many. */
export function rateOf(frames: number): number {
  return 1 - Math.exp(-1 / Math.max(frames, 0.5));
}

/** Returns a function that writes the backward-looking features of each frame of one stream in turn. */
export function createFeatureStream(
  set: FeatureSet,
  channels: number,
): (values: ArrayLike<number>, row: Float64Array) => void {
  if (set.context === "none") return (values, row) => row.set(values);
  const stride = featureKinds(set).length;
  const trends = new Trends(channels, set.typicalFrames);
  const [overall, seen] = [new Float64Array(channels), new Float64Array(channels)];
  const rate = rateOf(OVERALL_SCALE * set.typicalFrames);
  return (values, row) => {
    for (let c = 0; c < channels; c++) {
      if (!Number.isNaN(values[c])) overall[c] += Math.max(rate, 1 / ++seen[c]) * (values[c] - overall[c]);
      row[c * stride] = values[c];
      row[c * stride + 1] = values[c] - overall[c];
    }
    trends.step(values, row, 2, stride);
  };
}

/** Visits the features of all frames, a block at a time so that memory stays flat. The block is reused. */
export function forEachFeatureBlock(
  set: FeatureSet,
  frames: Matrix,
  visit: (block: Matrix<Float64Array>, first: number) => void,
): void {
  const stride = featureKinds(set).length;
  const whole = createMatrix(Math.min(frames.rows, BLOCK_FRAMES), stride * frames.columns);
  const forward = createFeatureStream(set, frames.columns);
  for (let first = 0; first < frames.rows; first += BLOCK_FRAMES) {
    const rows = Math.min(BLOCK_FRAMES, frames.rows - first);
    const block = { rows, columns: whole.columns, data: whole.data.subarray(0, rows * whole.columns) };
    for (let i = 0; i < rows; i++) forward(rowOf(frames, first + i), rowOf(block, i));
    if (set.context === "both") addFuture(set, frames, block, first);
    visit(block, first);
  }
}

/** Adds the same trends in reversed time, and measures the offset from the median, which a fault does not drag along. */
function addFuture(set: FeatureSet, frames: Matrix, block: Matrix<Float64Array>, first: number): void {
  const stride = featureKinds(set).length;
  const backward = new Trends(frames.columns, set.typicalFrames);
  // Twenty of the longest time scale: what lies beyond has died away.
  const end = Math.min(frames.rows, first + block.rows + Math.ceil(20 * Math.max(...TREND_SCALES) * set.typicalFrames));
  for (let t = end - 1; t >= first; t--) {
    backward.step(
      rowOf(frames, t),
      block.data,
      Math.min(t - first, block.rows - 1) * block.columns + 2 + SCALES,
      stride,
    );
  }
  const reach = Math.ceil(OVERALL_SCALE * set.typicalFrames);
  const [from, to] = [Math.max(0, first - reach), Math.min(frames.rows, first + block.rows + reach)];
  const picks = evenly(to - from, MEDIAN_FRAMES);
  const sample = new Float64Array(picks.length);
  for (let c = 0; c < frames.columns; c++) {
    let count = 0;
    for (const t of picks) {
      sample[count] = frames.data[(from + t) * frames.columns + c];
      if (!Number.isNaN(sample[count])) count++;
    }
    const middle = quantileInPlace(sample, count, 0.5);
    for (let at = c * stride; at < block.data.length; at += block.columns) block.data[at + 1] = block.data[at] - middle;
  }
}
