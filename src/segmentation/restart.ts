/**
 * Tells a task that has begun again from one that has gone wrong. It is asked only when the guard objects to what
 * follows a finished run, so until then a monitor gives just what `segment` gives.
 */
import type { TaskModel } from "./model.ts";
import { type MonitorStatus, Run } from "./run.ts";

/** How long ago the new run may have begun, in typical sub-tasks. The guard needs the last of these to judge by. */
const LOOKBACKS = [1.5, 1, 0.7, 0.5, 0.35, 0.25];
/** A new run must fit well, not just escape an alarm. */
const LEAST_GUARD = 0.25;
const MOST_ROWS = 100_000;

export class Restarter {
  private readonly model: TaskModel;
  private readonly typicalSeconds: number;
  private readonly rows: { time: number; values: Float64Array }[] = [];
  private endSeenAt = -Infinity;

  constructor(model: TaskModel) {
    this.model = model;
    this.typicalSeconds = model.live.emissions.features.typicalFrames * model.frameSeconds;
  }

  /** Takes each row with what `run` made of it. Gives a new run, brought up to this row, if that explains an alarm away. */
  take(time: number, values: ArrayLike<number>, run: Run, { alarm }: MonitorStatus) {
    const { rows, typicalSeconds } = this;
    if (run.isAtEnd && !alarm) this.endSeenAt = time;
    if (time - this.endSeenAt > typicalSeconds) {
      rows.length = 0;
      return undefined;
    }
    rows.push({ time, values: Float64Array.from(values) });
    const reach = LOOKBACKS[0] * typicalSeconds;
    if (time - rows[0].time > 2 * reach || rows.length > MOST_ROWS) rows.splice(0, rows.length >> 1);
    if (!alarm) return undefined;
    this.endSeenAt = -Infinity;
    for (const lookback of LOOKBACKS) {
      const fresh = this.replay(time - lookback * typicalSeconds);
      if (fresh) return fresh;
    }
    return undefined;
  }

  private replay(since: number): { run: Run; status: MonitorStatus } | undefined {
    if (this.rows[0].time > since) return undefined;
    const run = new Run(this.model);
    let status: MonitorStatus | undefined;
    for (const { time, values } of this.rows.slice(this.rows.findLastIndex(({ time }) => time <= since))) {
      status = run.push(time, values);
      if (status.guard < LEAST_GUARD) return undefined;
    }
    return status && { run, status };
  }
}
