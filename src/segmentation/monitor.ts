import { DockhandError } from "../errors.ts";
import { extent } from "../numeric/statistics.ts";
import { channelKey } from "../recording/names.ts";
import type { Alarm } from "./guard/guard.ts";
import type { TaskModel } from "./model.ts";
import { Restarter } from "./restart.ts";
import { type MonitorStatus, Run } from "./run.ts";

export type { MonitorStatus };

export interface MonitorEvent extends MonitorStatus {
  event: "subtask" | "alarm" | "clear" | "restart";
  time: number;
}

/** The callbacks are called before `push` returns: for an alarm first, so that a stop waits for nothing. */
export interface MonitorOptions {
  /** Called with the first sub-task, and with each change. */
  onSubtask?: (event: MonitorEvent) => void;
  onAlarm?: (event: MonitorEvent & { alarm: Alarm }) => void;
  /** Called with those, with the end of each alarm, and with each fresh start. */
  onEvent?: (event: MonitorEvent) => void;
  /** Start afresh, with no alarm, when a finished task begins again. */
  repeats?: boolean;
}

const WARMING_FRAMES = 50;

/** Follows a live signal in constant memory. It gives what `segment` with `live` gives for the same samples. */
export class Monitor {
  /** The order in which `push` takes an array of values. */
  readonly channels: string[];
  readonly model: TaskModel;
  /** The label is "" until there has been a sample. */
  status: MonitorStatus;
  private readonly options: MonitorOptions;
  private readonly columns: Map<string, number>;
  private readonly bridgeSeconds: number;
  private run: Run;
  private restarter?: Restarter;
  private interruption?: Alarm;
  private time = -Infinity;
  private sampledAt = Number.NaN;

  constructor(model: TaskModel, options: MonitorOptions = {}) {
    const { signals } = model.inputs;
    this.model = model;
    this.options = options;
    this.channels = signals.map(({ name }) => name);
    this.columns = new Map(this.channels.map((name, c) => [channelKey(name), c]));
    [this.bridgeSeconds] = extent(signals.map(({ bridgeSeconds }) => bridgeSeconds));
    // The first frames load and compile the code, which no real sample should have to wait for.
    const [rehearsal, centres] = [new Run(model), signals.map(({ centre }) => centre)];
    for (let frame = 0; frame < WARMING_FRAMES; frame++) rehearsal.push(frame * model.frameSeconds, centres);
    this.run = this.begin();
    this.status = this.run.status;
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
    let hasSample = false;
    for (let c = 0; c < row.length && !hasSample; c++) hasSample = Number.isFinite(row[c]);
    this.time = timeSeconds;
    if (hasSample || Number.isNaN(this.sampledAt)) this.sampledAt = timeSeconds;
    // A recording has no empty rows, so they must change nothing until they amount to a silence.
    if (!hasSample && timeSeconds - this.sampledAt <= this.bridgeSeconds) return this.status;

    // Only an alarm can turn out to be a new run, so nothing else waits for that question.
    if (!this.run.push(timeSeconds, row).alarm) this.announce(timeSeconds, false);
    const fresh = this.restarter?.take(timeSeconds, row, this.run);
    this.run = fresh ?? this.run;
    return this.announce(timeSeconds, fresh !== undefined);
  }

  /** Forgets the run so far. The next sample may have any time. */
  reset(): void {
    const { time } = this;
    this.run = this.begin();
    [this.time, this.sampledAt] = [-Infinity, Number.NaN];
    if (time > -Infinity) this.announce(time, true);
  }

  /** Raises an alarm for a cause that the samples cannot show, such as a dead link. Without one, it withdraws that. */
  interrupt(timeSeconds: number, cause?: Pick<Alarm, "message" | "channel">): void {
    this.interruption = cause && (this.interruption ?? { kind: "lost", label: this.status.label, ...cause });
    this.announce(timeSeconds, false);
  }

  private begin(): Run {
    if (this.options.repeats) this.restarter = new Restarter(this.model);
    return new Run(this.model);
  }

  private announce(time: number, isFresh: boolean): MonitorStatus {
    const { run, interruption, status: before } = this;
    const { onEvent, onAlarm, onSubtask } = this.options;
    const status = interruption ? { ...run.status, guard: -1, alarm: interruption } : run.status;
    const { alarm, label } = status;
    this.status = status;
    if (alarm && !before.alarm) {
      const event = { ...status, event: "alarm" as const, time, alarm };
      onAlarm?.(event);
      onEvent?.(event);
    }
    if (isFresh) onEvent?.({ ...status, event: "restart", time });
    if (before.alarm && !alarm) onEvent?.({ ...status, event: "clear", time });
    if (label && (isFresh || label !== before.label)) {
      const event = { ...status, event: "subtask" as const, time };
      onSubtask?.(event);
      onEvent?.(event);
    }
    return status;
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
