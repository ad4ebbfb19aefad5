import { DockhandError } from "../errors.ts";
import { type Matrix, rowOf } from "../numeric/matrix.ts";
import { clamp } from "../numeric/statistics.ts";
import { requireChannels } from "../recording/channels.ts";
import { type Channel, createFinder, inTimeOrder, type Recording, type Span, spansOf } from "../recording/recording.ts";
import { calibrate } from "./confidence.ts";
import { decodeLive, decodeOffline } from "./decode.ts";
import { logScoresOf } from "./emissions.ts";
import { countFrames, type Frames, forEachFrame, framesOf } from "./frames.ts";
import { type Alarm, type GuardReading, worseOf } from "./guard/guard.ts";
import { watchEnvelopes, watchLikelihood } from "./guard/watch.ts";
import type { LabellingModel, TaskModel } from "./model.ts";

export interface SegmentOptions {
  /** Label each sample from the past alone. */
  live?: boolean;
  /** Like `live`, but each label may also use this much of the future. */
  lagSeconds?: number;
}

/** Each array has an entry for each of the recording's `rowTimes`. A row without a time gets "" and NaN. */
export interface Labelling {
  labels: string[];
  /** The chance that the label is right. */
  confidence: Float64Array;
  spans: Span[];
}

export interface Guarding {
  /** 1 is a perfect fit, and an alarm begins below 0. It always uses the past alone. */
  guard: Float64Array;
  /** 1 while an alarm lasts. */
  alarm: Uint8Array;
  alarms: (Alarm & { start: number; end: number })[];
}

export type Segmentation = Labelling & Guarding;

const MOST_LAG_FRAMES = 500;

/** Labels a recording and runs the guard over it. */
export function segment(model: TaskModel, recording: Recording, options: SegmentOptions = {}): Segmentation {
  return { ...label(model, recording, options), ...guard(model, recording) };
}

export function channelsFor({ inputs }: LabellingModel, recording: Recording): Channel[] {
  return requireChannels(
    recording,
    inputs.signals.map(({ name }) => name),
    "the model was trained on",
  );
}

export function label(model: LabellingModel, recording: Recording, { live, lagSeconds }: SegmentOptions): Labelling {
  const mostLag = MOST_LAG_FRAMES * model.frameSeconds;
  if (lagSeconds !== undefined && !(lagSeconds >= 0 && lagSeconds <= mostLag)) {
    throw new DockhandError(
      "bad-option",
      `With this model the lag must be from 0 to ${Number(mostLag.toPrecision(3))} s. For more, label off-line.`,
    );
  }
  const frames = framesOf(model.inputs, model.frameSeconds, channelsFor(model, recording));
  const isLive = live || lagSeconds !== undefined;
  const labeller = (!isLive && model.offline) || model.live;
  const logScores = logScoresOf(labeller.emissions, frames.values);
  const offline = isLive ? undefined : decodeOffline(labeller, logScores);
  // Part of the lag goes on letting a row wait for the frame that holds it, and the rest on the frames after that.
  const wait = Math.min(lagSeconds ?? 0, model.frameSeconds);
  const { labels, probabilities } =
    offline ??
    decodeLive(labeller, model.places, logScores, { seconds: (lagSeconds ?? 0) - wait, times: frames.times });

  const starts = offline ? crossings(frames, labels, offline.posteriors) : frames.times.map((time) => time - wait);
  const frameAt = createFinder(starts);
  const sureness = probabilities.map((probability) => calibrate(labeller.calibration, probability));
  const { rowTimes } = recording;
  const [names, confidence]: [string[], Float64Array] = [[], new Float64Array(rowTimes.length)];
  for (let row = 0; row < rowTimes.length; row++) {
    const frame = Math.max(0, frameAt(rowTimes[row]));
    const hasTime = !Number.isNaN(rowTimes[row]);
    names.push(hasTime ? model.labels[labels[frame]] : "");
    confidence[row] = hasTime ? sureness[frame] : Number.NaN;
  }
  const sorted = inTimeOrder(rowTimes);
  return {
    labels: names,
    confidence,
    spans: spansOf(sorted, (i) => model.labels[labels[Math.max(0, frameAt(sorted[i]))]]),
  };
}

/** When each frame takes over: where two labels' probabilities cross, which places a boundary finer than a frame. */
function crossings({ middles }: Frames, labels: Int32Array, posteriors: Matrix): Float64Array {
  return middles.map((middle, t) => {
    if (t === 0) return middle;
    if (labels[t] === labels[t - 1]) return middles[t - 1] + 0.5 * (middle - middles[t - 1]);
    const lead = (frame: number) => rowOf(posteriors, frame)[labels[t - 1]] - rowOf(posteriors, frame)[labels[t]];
    const share = clamp(lead(t - 1) / (lead(t - 1) - lead(t)) || 0.5, 0.01, 0.99);
    return middles[t - 1] + share * (middle - middles[t - 1]);
  });
}

export function guard(model: TaskModel, recording: Recording): Guarding {
  const [times, readings]: [number[], GuardReading[]] = [[], []];
  const alarms: Guarding["alarms"] = [];
  let open: Alarm | undefined;
  forEachReading(model, channelsFor(model, recording), (time, reading) => {
    if (open) alarms[alarms.length - 1].end = time;
    if (reading.alarm && !open) alarms.push({ ...reading.alarm, start: time, end: time });
    open = reading.alarm;
    if (time !== times.at(-1)) readings[times.push(time) - 1] = reading;
    else readings[times.length - 1] = worseOf(readings[times.length - 1], reading);
  });
  const { rowTimes } = recording;
  const [readingAt, guard, alarm] = [
    createFinder(times),
    new Float64Array(rowTimes.length),
    new Uint8Array(rowTimes.length),
  ];
  for (let row = 0; row < rowTimes.length; row++) {
    const place = readingAt(rowTimes[row]);
    guard[row] = place >= 0 ? readings[place].value : Number.isNaN(rowTimes[row]) ? Number.NaN : 1;
    alarm[row] = place >= 0 && readings[place].alarm ? 1 : 0;
  }
  return { guard, alarm, alarms };
}

function forEachReading(
  model: TaskModel,
  channels: Channel[],
  visit: (time: number, reading: GuardReading) => void,
): void {
  if (model.guard.kind === "envelope") {
    const watch = watchEnvelopes(model, model.guard);
    countFrames(model.guard.frameSeconds, channels);
    forEachFrame(model.inputs, model.guard.frameSeconds, channels, (frame) => visit(frame.time, watch(frame)));
    return;
  }
  const watch = watchLikelihood(model, model.guard);
  const { times, values } = framesOf(model.inputs, model.frameSeconds, channels);
  const { gains, labels } = decodeLive(model.live, model.places, logScoresOf(model.live.emissions, values));
  for (const [t, time] of times.entries()) visit(time, watch(gains[t], labels[t], rowOf(values, t)));
}
