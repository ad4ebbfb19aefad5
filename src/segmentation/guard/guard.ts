import type { EnvelopeGuard } from "./envelope.ts";
import type { LikelihoodGuard } from "./likelihood.ts";

export type GuardModel = LikelihoodGuard | EnvelopeGuard;

export interface Alarm {
  kind: "signal" | "order" | "duration" | "lost" | "likelihood";
  /** The sub-task that the guard takes the run to be in. */
  label: string;
  channel?: string;
  /** What was seen and what was expected, in words. */
  message: string;
}

/** As in the paper, the value falls as a run leaves the model: 1 is a perfect fit, and an alarm begins below 0. */
export interface GuardReading {
  value: number;
  /** One and the same object for as long as it lasts. */
  alarm?: Alarm;
  /** The run is in a step that no demonstration went on from. The paper's guard cannot tell. */
  isAtEnd?: boolean;
}

const CLEARS_ABOVE = 0.25;

/**
 * Returns a function from each frame's value to its reading. `explain` is called only when an alarm begins.
 * An alarm ends once the value has been well above 0 for `calmFrames`, so that one fault is one alarm.
 */
export function createAlarmLatch(calmFrames: number): (value: number, explain: () => Alarm) => GuardReading {
  let alarm: Alarm | undefined;
  let calm = 0;
  return (value, explain) => {
    calm = value > CLEARS_ABOVE ? calm + 1 : 0;
    if (value < 0) alarm ??= explain();
    else if (calm > calmFrames) alarm = undefined;
    return { value, alarm };
  };
}

/** One row can complete many frames, as after a silence. It then shows the worst of them. */
export function worseOf(a: GuardReading, b: GuardReading): GuardReading {
  return { value: Math.min(a.value, b.value), alarm: a.alarm ?? b.alarm, isAtEnd: b.isAtEnd };
}
