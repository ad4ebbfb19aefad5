/** Runs either guard over one stream. */
import type { Frame } from "../frames.ts";
import type { TaskModel } from "../model.ts";
import type { EnvelopeGuard } from "./envelope.ts";
import { explainLoss, explainMisfit } from "./explain.ts";
import { type Alarm, createAlarmLatch, type GuardReading } from "./guard.ts";
import { createLogDensity, createShortfall, type LikelihoodGuard } from "./likelihood.ts";
import { createMeasurer } from "./measures.ts";
import { Tracker } from "./tracker.ts";

/** The guard's value while a signal is lost. */
const LOST = -1;

/** Returns a function from each of the guard's own frames to its reading. */
export function watchEnvelopes(model: TaskModel, guard: EnvelopeGuard): (frame: Frame) => GuardReading {
  const { threshold, stuckFrames } = guard;
  const tracker = new Tracker(guard, guard.typicalFrames, { threshold });
  const measure = createMeasurer(guard);
  const countRepeats = createRepeatCounter(stuckFrames.length);
  const row = new Float32Array(guard.limits.columns);
  const read = createAlarmLatch(guard.typicalFrames / 2);

  return (frame) => {
    measure(frame, row);
    const value = 1 - tracker.step(row) / threshold;
    const repeats = countRepeats(frame);
    const silent = frame.lost.indexOf(1);
    const dead = silent >= 0 ? silent : stuckFrames.findIndex((most, c) => most > 0 && repeats[c] > most);
    const reading = read(dead >= 0 ? LOST : value, () => {
      if (dead < 0) return explainMisfit(model, guard, tracker.worstMoment());
      return explainLoss(
        model.labels[guard.steps[guard.stages[tracker.stage]].label],
        model.inputs.signals[dead],
        silent < 0,
      );
    });
    if (reading.alarm) tracker.forgetPeaks();
    reading.isAtEnd = guard.steps[guard.stages[tracker.stage]].next.length === 0;
    return reading;
  };
}

/** Returns a function that gives, for each channel, how many frames in a row have held one and the same value. */
export function createRepeatCounter(channels: number): (frame: Frame) => Float64Array {
  const [repeats, last] = [new Float64Array(channels), new Float64Array(channels)];
  return ({ lows, highs }) => {
    for (let c = 0; c < channels; c++) repeats[c] = lows[c] === last[c] && highs[c] === last[c] ? repeats[c] + 1 : 0;
    last.set(highs);
    return repeats;
  };
}

/** Returns a function from each frame's gain, live label and values (NaN if lost) to the paper's Guard. */
export function watchLikelihood(
  model: TaskModel,
  guard: LikelihoodGuard,
): (gain: number, label: number, values: Float64Array) => GuardReading {
  const [shortfall, logDensity] = [createShortfall(guard), createLogDensity(guard.density)];
  const read = createAlarmLatch(1 / guard.rate);
  return (gain, label, values) => {
    const value = 1 - shortfall(gain + logDensity({ rows: 1, columns: values.length, data: values })[0]);
    const silent = values.findIndex(Number.isNaN);
    const explain = (): Alarm => {
      const name = model.labels[label];
      if (silent >= 0) return explainLoss(name, model.inputs.signals[silent], false);
      return {
        kind: "likelihood",
        label: name,
        message: `The signals in "${name}" follow the model less well than in any demonstration.`,
      };
    };
    return read(silent >= 0 ? LOST : value, explain);
  };
}
