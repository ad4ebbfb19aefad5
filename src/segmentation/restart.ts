/**
 * Tells a task that has begun again from one that has gone wrong. Once a run has finished, a few new ones are begun
 * beside it, one after another. If the guard objects to the old run and not to one of these, that one takes over.
 * Until then a monitor gives just what `segment` gives.
 */
import type { TaskModel } from "./model.ts";
import { Run } from "./run.ts";

/** In typical sub-tasks: how far apart the new runs begin, and how long the guard needs to judge one by. */
const SPACING = 0.25;
const LEAST_AGE = 0.15;
const MOST_CANDIDATES = 3;
/** A new run must fit well, not just escape an alarm. */
const LEAST_GUARD = 0.25;

export class Restarter {
  private readonly model: TaskModel;
  private readonly typicalSeconds: number;
  private readonly periodSeconds: number;
  private readonly previous: { time: number; values: Float64Array };
  private candidates: Run[] = [];
  private endSeenAt = -Infinity;

  constructor(model: TaskModel) {
    const { live, guard, frameSeconds, inputs } = model;
    this.periodSeconds = guard.kind === "envelope" ? guard.frameSeconds : frameSeconds;
    this.model = model;
    this.typicalSeconds = live.emissions.features.typicalFrames * frameSeconds;
    this.previous = { time: Number.NaN, values: new Float64Array(inputs.signals.length) };
  }

  /** Takes each row after `run` has. Gives the run that should take over, if one should. */
  take(time: number, values: ArrayLike<number>, run: Run): Run | undefined {
    const { previous } = this;
    const { alarm } = run.status;
    if (run.isAtEnd && !alarm) this.endSeenAt = time;
    if (time - this.endSeenAt > this.typicalSeconds) {
      this.candidates.length = 0;
      previous.time = Number.NaN;
      return undefined;
    }
    // One that begins just before a frame of the old run's guard has seen the same samples when that guard objects.
    const frameAt = (at: number) => Math.floor((at - run.startTime) / this.periodSeconds);
    const ageOf = (candidate?: Run) => (time - (candidate?.startTime ?? -Infinity)) / this.typicalSeconds;
    if (!alarm && frameAt(time) > frameAt(previous.time) && ageOf(this.candidates.at(-1)) > SPACING) {
      const candidate = new Run(this.model);
      candidate.push(previous.time, previous.values);
      this.candidates = [...this.candidates.slice(1 - MOST_CANDIDATES), candidate];
    }
    previous.time = time;
    previous.values.set(values);
    const fits = (candidate: Run) => candidate.push(time, values).guard >= LEAST_GUARD;
    if (!alarm) {
      this.candidates = this.candidates.filter(fits);
      return undefined;
    }
    this.endSeenAt = -Infinity;
    return this.candidates.find((candidate) => ageOf(candidate) >= LEAST_AGE && fits(candidate));
  }
}
