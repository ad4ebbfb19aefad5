import { DockhandError } from "../errors.ts";
import { createMatrix } from "../numeric/matrix.ts";
import { channelKey } from "../recording/names.ts";
import { calibrate } from "./confidence.ts";
import { scorerOf } from "./emissions.ts";
import { createFeatureStream } from "./features.ts";
import { Follower } from "./follower.ts";
import { Framer, presentMeans } from "./frames.ts";
import { type Alarm, type GuardReading, worseOf } from "./guard/guard.ts";
import { watchEnvelopes, watchLikelihood } from "./guard/watch.ts";
import type { TaskModel } from "./model.ts";

export interface MonitorStatus {
  label: string;
  confidence: number;
  /** 1 is a perfect fit, and an alarm begins below 0. */
  guard: number;
  alarm?: Alarm;
}

/** Follows a live signal in constant memory. It gives what `segment` with `live` gives for the same samples. */
export class Monitor {
  /** The order in which `push` takes an array of values. */
  readonly channels: string[];
  private readonly model: TaskModel;
  private readonly framers: Framer[];
  private readonly columns: Map<string, number>;
  private verdict = { label: 0, probability: 0 };
  private reading: GuardReading = { value: 1 };
  private readingTime = Number.NaN;
  private time = -Infinity;

  constructor(model: TaskModel) {
    const { inputs, live, guard } = model;
    this.model = model;
    this.channels = inputs.signals.map(({ name }) => name);
    this.columns = new Map(this.channels.map((name, c) => [channelKey(name), c]));

    const values = new Float64Array(this.channels.length);
    const features = createMatrix(1, live.emissions.machines.vectors.columns);
    const describe = createFeatureStream(live.emissions.features, values.length);
    const follower = new Follower(live, model.places, 0, (verdict) => {
      this.verdict = verdict;
    });
    const watchGain = guard.kind === "likelihood" ? watchLikelihood(model, guard) : undefined;
    this.framers = [
      new Framer(inputs, model.frameSeconds, (frame) => {
        presentMeans(frame, values);
        describe(values, features.data);
        const gain = follower.step(frame.time, scorerOf(live.emissions)(features));
        if (watchGain) this.read(watchGain(gain, this.verdict.label, values));
      }),
    ];
    if (guard.kind === "envelope") {
      const watch = watchEnvelopes(model, guard);
      this.framers.push(new Framer(inputs, guard.frameSeconds, (frame) => this.read(watch(frame))));
    }
  }

  /**
   * Takes the samples of one moment, by name or in the order of `channels`. Leave out, or give NaN for, a channel with
   * nothing new. Silence is noticed only as time passes, so push `{}` now and then if the source may go quiet.
   */
  push(timeSeconds: number, values: Record<string, number> | ArrayLike<number>): MonitorStatus {
    if (!(timeSeconds >= this.time && Number.isFinite(timeSeconds))) {
      throw new DockhandError(
        "bad-recording",
        `A monitor takes samples in time order, but ${timeSeconds} s came after ${this.time} s.`,
      );
    }
    const row = this.rowOf(values);
    this.time = timeSeconds;
    for (const framer of this.framers) framer.push(timeSeconds, row);
    return {
      label: this.model.labels[this.verdict.label],
      confidence: calibrate(this.model.live.calibration, this.verdict.probability),
      guard: this.reading.value,
      alarm: this.reading.alarm,
    };
  }

  private read(reading: GuardReading): void {
    this.reading = this.readingTime === this.time ? worseOf(this.reading, reading) : reading;
    this.readingTime = this.time;
  }

  private rowOf(values: Record<string, number> | ArrayLike<number>): ArrayLike<number> {
    if (Array.isArray(values) || ArrayBuffer.isView(values)) {
      const row = values as ArrayLike<number>;
      if (row.length === this.channels.length) return row;
      throw new DockhandError(
        "missing-channel",
        `Got ${row.length} values for the channels ${this.channels.join(", ")}.`,
      );
    }
    const row = this.channels.map(() => Number.NaN);
    for (const [name, value] of Object.entries(values)) {
      const column = this.columns.get(channelKey(name));
      if (column !== undefined) row[column] = value;
    }
    return row;
  }
}
