/** Turns samples that come at any times into evenly spaced frames, from the past alone. */
import { DockhandError } from "../errors.ts";
import { createMatrix, type Matrix } from "../numeric/matrix.ts";
import { clamp } from "../numeric/statistics.ts";
import { type Channel, timeRange } from "../recording/recording.ts";
import { forEachRow } from "../recording/rows.ts";
import { createUnwrapper } from "./rotations.ts";
import type { Inputs, Signal } from "./signals.ts";

/** Values are in standard deviations from the trained centre. The arrays are reused. */
export interface Frame {
  /** The time of the row that completed the frame. Nothing later has shaped it. */
  time: number;
  /** The middle of the samples that it holds. */
  middle: number;
  means: Float64Array;
  /** The extremes, so that a short spike survives a long frame. */
  lows: Float64Array;
  highs: Float64Array;
  /** 1 where the signal is lost; the other arrays then hold its last value. */
  lost: Uint8Array;
}

/** A silence is filled with at most this many frames, so that a clock's leap costs no time. */
const LONGEST_FILL = 2000;
const FARTHEST = 1e6;
/** Limits on the means, and on their change in a frame. One wild sample must not linger in the running features. */
const TAME = { value: 50, step: 5 };
const MOST_VALUES = 2e8;

export class Framer {
  private readonly signals: Signal[];
  private readonly period: number;
  private readonly onFrame: (frame: Frame) => void;
  private readonly unwrap: (values: Float64Array) => void;
  private readonly frame: Frame;
  private readonly row: Float64Array;
  private readonly sums: Float64Array;
  private readonly counts: Int32Array;
  private readonly last: Float64Array;
  private readonly lastTimes: Float64Array;
  /** Each channel's last two intervals, by which a slower stream than in training is told from a drop-out. */
  private readonly intervals: Float64Array;
  private readonly earlierIntervals: Float64Array;
  private origin = Number.NaN;
  private frames = 0;
  private opened = Number.NaN;

  constructor(inputs: Inputs, periodSeconds: number, onFrame: (frame: Frame) => void) {
    const array = (value = 0) => new Float64Array(inputs.signals.length).fill(value);
    this.signals = inputs.signals;
    this.period = periodSeconds;
    this.onFrame = onFrame;
    this.unwrap = createUnwrapper(inputs);
    this.frame = {
      time: 0,
      middle: 0,
      means: array(Number.NaN),
      lows: array(),
      highs: array(),
      lost: Uint8Array.from(array()),
    };
    this.row = array();
    this.sums = array();
    this.counts = Int32Array.from(array());
    this.last = array(Number.NaN);
    this.lastTimes = array();
    this.intervals = array(Infinity);
    this.earlierIntervals = array(Infinity);
  }

  /** Takes one row, with NaN where a channel has no sample. The first sample at or after a frame's time closes it. */
  push(time: number, values: ArrayLike<number>): void {
    const { row, signals } = this;
    if (Number.isNaN(this.origin)) {
      this.origin = time;
      this.lastTimes.fill(time);
    }
    for (let c = 0; c < row.length; c++) row[c] = Number.isFinite(values[c]) ? values[c] : Number.NaN;
    this.unwrap(row);
    for (let c = 0; c < row.length; c++)
      row[c] = clamp((row[c] - signals[c].centre) / signals[c].scale, -FARTHEST, FARTHEST);

    // The slack keeps jitter in the stamps from moving samples between frames.
    const due = Math.floor((time - this.origin) / this.period + 0.25) + 1;
    for (this.frames = Math.max(this.frames, due - LONGEST_FILL); this.frames < due - 1; ) {
      this.close(this.origin + this.frames * this.period, time);
    }
    for (let c = 0; c < row.length; c++) if (!Number.isNaN(row[c])) this.take(c, time);
    if (Number.isNaN(this.opened)) this.opened = time;
    if (this.frames < due) this.close(time, time);
  }

  private take(c: number, time: number): void {
    const { lows, highs } = this.frame;
    const value = this.row[c];
    if (this.counts[c] === 0 || value < lows[c]) lows[c] = value;
    if (this.counts[c] === 0 || value > highs[c]) highs[c] = value;
    this.sums[c] += value;
    this.counts[c]++;
    if (time > this.lastTimes[c]) {
      this.earlierIntervals[c] = this.intervals[c];
      this.intervals[c] = time - this.lastTimes[c];
    }
    this.last[c] = value;
    this.lastTimes[c] = time;
  }

  /** Emits the frame at `time`, while the row at `now` is in hand. */
  private close(time: number, now: number): void {
    const { frame, row, last, lastTimes } = this;
    for (let c = 0; c < row.length; c++) {
      const pace = Math.min(this.intervals[c], this.earlierIntervals[c]);
      const bridge = Math.max(
        this.signals[c].bridgeSeconds,
        pace < Infinity ? 2.5 * pace : Number.isNaN(row[c]) ? 0 : Infinity,
      );
      frame.lost[c] = Number(this.counts[c] === 0 && time - lastTimes[c] > bridge);
      let mean = this.sums[c] / this.counts[c];
      if (this.counts[c] === 0) {
        const isBetween = !Number.isNaN(row[c]) && now > time && now - lastTimes[c] <= bridge;
        const rise = isBetween ? ((row[c] - last[c]) * (time - lastTimes[c])) / (now - lastTimes[c]) : 0;
        mean = frame.lows[c] = frame.highs[c] = last[c] + rise;
      }
      const before = Number.isNaN(frame.means[c]) ? mean : frame.means[c];
      frame.means[c] = clamp(clamp(mean, before - TAME.step, before + TAME.step), -TAME.value, TAME.value);
    }
    frame.time = now;
    frame.middle = Number.isNaN(this.opened) ? time : (this.opened + time) / 2;
    this.onFrame(frame);
    this.frames++;
    this.opened = Number.NaN;
    this.sums.fill(0);
    this.counts.fill(0);
  }
}

/** A whole recording's frames: a row each, with NaN where the signal is lost or has not begun. */
export interface Frames {
  times: Float64Array;
  middles: Float64Array;
  values: Matrix<Float64Array>;
}

export function forEachFrame(
  inputs: Inputs,
  periodSeconds: number,
  channels: Channel[],
  visit: (frame: Frame) => void,
): void {
  const framer = new Framer(inputs, periodSeconds, visit);
  forEachRow(channels, (time, values) => framer.push(time, values));
}

/** The frame's means, with NaN where the signal is lost. */
export function presentMeans({ means, lost }: Frame, target: Float64Array, offset = 0): void {
  for (let c = 0; c < means.length; c++) target[offset + c] = lost[c] ? Number.NaN : means[c];
}

export function framesOf(inputs: Inputs, periodSeconds: number, channels: Channel[]): Frames {
  const most = countFrames(periodSeconds, channels);
  const { data, columns } = createMatrix(most, channels.length);
  const [times, middles] = [new Float64Array(most), new Float64Array(most)];
  let rows = 0;
  forEachFrame(inputs, periodSeconds, channels, (frame) => {
    presentMeans(frame, data, rows * columns);
    times[rows] = frame.time;
    middles[rows++] = frame.middle;
  });
  return {
    times: times.subarray(0, rows),
    middles: middles.subarray(0, rows),
    values: { rows, columns, data: data.subarray(0, rows * columns) },
  };
}

/** At most how many frames the channels come to. Refuses more than can be held. */
export function countFrames(periodSeconds: number, channels: Channel[]): number {
  let previous = timeRange({ channels })[0];
  let seconds = 0;
  const clocks = [...new Map(channels.map((channel) => [channel.times, channel])).values()];
  forEachRow(clocks, (time) => {
    seconds += Math.min(time - previous, (LONGEST_FILL + 1) * periodSeconds);
    previous = time;
  });
  const frames = Math.ceil(seconds / periodSeconds) + 2;
  if (frames * (channels.length + 10) <= MOST_VALUES) return frames;
  throw new DockhandError(
    "too-large",
    `${Math.round(seconds)} s of ${channels.length} channels is too long for a model with frames of ${periodSeconds.toPrecision(2)} s. ` +
      "Check the unit of the time column (--time), or split the recording.",
  );
}
