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
}

/** An alarm ends only once the value is back above this, so that it does not chatter. */
const CLEARS_ABOVE = 0.25;

/** The reading after `previous`. `explain` is called only when an alarm begins. */
export function nextReading(previous: GuardReading, value: number, explain: () => Alarm): GuardReading {
  if (previous.alarm) return value > CLEARS_ABOVE ? { value } : { value, alarm: previous.alarm };
  return value < 0 ? { value, alarm: explain() } : { value };
}

/** One row can complete many frames, as after a silence. It then shows the worst of them. */
export function worseOf(a: GuardReading, b: GuardReading): GuardReading {
  return { value: Math.min(a.value, b.value), alarm: a.alarm ?? b.alarm };
}
