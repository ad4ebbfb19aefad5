import { createMatrix } from "../numeric/matrix.ts";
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

/** One run of the task, followed from its first sample in constant memory. */
export class Run {
  status: MonitorStatus = { label: "", confidence: 0, guard: 1, alarm: undefined };
  startTime = Number.NaN;
  private readonly model: TaskModel;
  private readonly framers: Framer[];
  private verdict = { label: 0, confidence: 0 };
  private reading: GuardReading = { value: 1 };
  private readingTime = Number.NaN;
  private time = -Infinity;

  constructor(model: TaskModel) {
    const { inputs, live, guard } = model;
    this.model = model;

    const values = new Float64Array(inputs.signals.length);
    const features = createMatrix(1, live.emissions.machines.vectors.columns);
    const describe = createFeatureStream(live.emissions.features, values.length);
    const follower = new Follower(live, model.places, 0, ({ label, probability }) => {
      this.verdict = { label, confidence: calibrate(live.calibration, probability) };
    });
    const score = scorerOf(live.emissions);
    const watchGain = guard.kind === "likelihood" ? watchLikelihood(model, guard) : undefined;
    this.framers = [
      new Framer(inputs, model.frameSeconds, (frame) => {
        presentMeans(frame, values);
        describe(values, features.data);
        const gain = follower.step(frame.time, score(features));
        if (watchGain) this.read(watchGain(gain, this.verdict.label, values));
      }),
    ];
    if (guard.kind === "envelope") {
      const watch = watchEnvelopes(model, guard);
      this.framers.push(new Framer(inputs, guard.frameSeconds, (frame) => this.read(watch(frame))));
    }
  }

  /** Whether the guard takes the run to be in a step that nothing ever followed. */
  get isAtEnd(): boolean {
    return this.reading.isAtEnd ?? false;
  }

  push(timeSeconds: number, row: ArrayLike<number>): MonitorStatus {
    if (Number.isNaN(this.startTime)) this.startTime = timeSeconds;
    this.time = timeSeconds;
    for (const framer of this.framers) framer.push(timeSeconds, row);
    this.status = {
      label: this.model.labels[this.verdict.label],
      confidence: this.verdict.confidence,
      guard: this.reading.value,
      alarm: this.reading.alarm,
    };
    return this.status;
  }

  private read(reading: GuardReading): void {
    this.reading = this.readingTime === this.time ? worseOf(this.reading, reading) : reading;
    this.readingTime = this.time;
  }
}
