/** Learns either guard from good runs, and sets its thresholds. */
import { columnOf, inFloat32, matrixOf, rowOf } from "../../numeric/matrix.ts";
import { concatenate, evenly, extent, mean, median, presentIn, range } from "../../numeric/statistics.ts";
import { labelsAt } from "../../recording/recording.ts";
import { decodeLive } from "../decode.ts";
import { logScoresOf } from "../emissions.ts";
import { rateOf } from "../features.ts";
import { countFrames, forEachFrame } from "../frames.ts";
import type { EnvelopeGuard, Envelopes } from "../guard/envelope.ts";
import type { GuardModel } from "../guard/guard.ts";
import { createLogDensity, createShortfall, type LikelihoodGuard } from "../guard/likelihood.ts";
import { createMeasurer, MEASURES, type Measuring } from "../guard/measures.ts";
import { Tracker } from "../guard/tracker.ts";
import { createRepeatCounter } from "../guard/watch.ts";
import type { TaskModel } from "../model.ts";
import type { Settings } from "../settings.ts";
import type { Course, Demonstration } from "./demonstrations.ts";
import { createEnvelopeBuilder, findStays, type MeasuredRun, type Stay } from "./envelopes.ts";
import { thresholdFor } from "./threshold.ts";

/** Finer than the labeller's frames, so that an alarm comes sooner. */
const FRAMES_PER_SUB_TASK = 60;
const FOLDS = 20;
const PARZEN_WINDOWS = 1000;
const LEAST_THRESHOLD = { envelope: 0.6, likelihood: 1 };
/** Stands in for the held-out peak when there is only one demonstration. */
const LONE_PEAK = 4;

export function learnGuard(
  course: Course,
  labeller: Pick<TaskModel, "live" | "places">,
  kind: Settings["guard"],
  falseAlarmRate: number,
): GuardModel {
  return kind === "envelope"
    ? learnEnvelopeGuard(course, falseAlarmRate)
    : learnLikelihoodGuard(course, labeller, falseAlarmRate);
}

function learnLikelihoodGuard(
  course: Course,
  { live, places }: Pick<TaskModel, "live" | "places">,
  falseAlarmRate: number,
): LikelihoodGuard {
  const frames = course.demonstrations.map((each) => each.frames);
  const rows = frames.flatMap((each) =>
    evenly(each.rows, Math.ceil(PARZEN_WINDOWS / frames.length)).map((t) => rowOf(each, t).map((value) => value || 0)),
  );
  const width = rows.length ** (-1 / (frames[0].columns + 4)); // Scott's rule.
  const coefficients = inFloat32(matrixOf([rows.map(() => 1 / rows.length)]));
  const density = { gamma: 0.5 / width ** 2, vectors: inFloat32(matrixOf(rows)), coefficients, biases: [0] };
  const logDensity = createLogDensity(density);
  const gains = frames.map((each) => {
    const decoded = decodeLive(live, places, logScoresOf(live.emissions, each));
    return logDensity(each).map((value, t) => value + decoded.gains[t]);
  });
  const rate = rateOf(course.typicalSeconds / course.frameSeconds / 4);
  const unscaled = { kind: "likelihood", density, rate, usualGain: mean(gains.map(mean)), threshold: 1 } as const;
  const peaks = gains.map((each) => extent(each.map(createShortfall(unscaled)))[1]);
  return { ...unscaled, threshold: thresholdFor(peaks, falseAlarmRate, LEAST_THRESHOLD.likelihood) };
}

function learnEnvelopeGuard(course: Course, falseAlarmRate: number): EnvelopeGuard {
  const { demonstrations, inputs, sampleSeconds, typicalSeconds } = course;
  const frameSeconds = Math.min(
    course.frameSeconds,
    sampleSeconds * Math.max(1, Math.round(typicalSeconds / FRAMES_PER_SUB_TASK / sampleSeconds)),
  );
  const typicalFrames = typicalSeconds / frameSeconds;
  const rests = inputs.signals.map((_, c) => {
    const values = presentIn(concatenate(demonstrations.map(({ frames }) => columnOf(frames, c))));
    const middle = median(values) || 0;
    for (let i = 0; i < values.length; i++) values[i] = Math.abs(values[i] - middle);
    return { median: middle, spread: Math.max(median(values) || 0, 0.05) };
  });
  const runs = demonstrations.map((each) => measureRun(course, each, frameSeconds, { typicalFrames, rests }));
  const stays = findStays(runs, typicalFrames);

  const envelopesWithout = createEnvelopeBuilder(stays, typicalFrames);
  const folds = Math.min(FOLDS, runs.length);
  const heldOut = (fold: number) => {
    const envelopes = envelopesWithout((r) => r % folds === fold);
    return range(runs.length)
      .filter((r) => r % folds === fold)
      .map((r) => peakOf(runs[r], stays[r], envelopes, typicalFrames));
  };
  const peaks = folds > 1 ? range(folds).flatMap(heldOut) : [LONE_PEAK];
  const threshold = thresholdFor(peaks, falseAlarmRate, LEAST_THRESHOLD.envelope);

  const stuckFrames = rests.map((_, c) => {
    const longest = extent(runs.map(({ longestRepeats }) => longestRepeats[c]))[1];
    return longest > typicalFrames / 4 ? 0 : Math.ceil(Math.max(5 * longest, typicalFrames / 2, 20));
  });
  return {
    kind: "envelope",
    frameSeconds,
    typicalFrames,
    rests,
    ...envelopesWithout(() => false),
    threshold,
    stuckFrames,
  };
}

function measureRun(
  { inputs, labels }: Course,
  { channels, spans }: Demonstration,
  frameSeconds: number,
  measuring: Measuring,
) {
  const [measure, countRepeats] = [createMeasurer(measuring), createRepeatCounter(channels.length)];
  const columns = MEASURES * channels.length;
  const measures = { rows: 0, columns, data: new Float32Array(columns * countFrames(frameSeconds, channels)) };
  const middles: number[] = [];
  const longestRepeats = new Float64Array(channels.length);
  forEachFrame(inputs, frameSeconds, channels, (frame) => {
    measure(frame, rowOf(measures, measures.rows++));
    middles.push(frame.middle);
    const repeats = countRepeats(frame);
    for (let c = 0; c < repeats.length; c++) longestRepeats[c] = Math.max(longestRepeats[c], repeats[c]);
  });
  return {
    measures,
    labels: Int32Array.from(labelsAt(spans, middles), (name) => labels.indexOf(name)),
    longestRepeats,
  };
}

function peakOf({ measures }: MeasuredRun, stays: Stay[], envelopes: Envelopes, typicalFrames: number): number {
  let peak = 0;
  let tracker: Tracker | undefined;
  for (const { start, end, stages } of stays) {
    // Nobody has said that a stray unlabelled stretch is good, so it is passed over.
    tracker =
      stages.length > 0 ? (tracker ?? new Tracker(envelopes, typicalFrames, { startsAnywhere: start > 0 })) : undefined;
    for (let t = start; tracker && t < end; t++) peak = Math.max(peak, tracker.step(rowOf(measures, t)));
  }
  return peak;
}
