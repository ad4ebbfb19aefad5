/** Gives a monitor the rows of a real stream, whose clock may stumble or start again. It drops none. */
import type { Monitor } from "./monitor.ts";

type Row = ArrayLike<number>;

export class Feed {
  /** Rows that came after a later one, and were taken at that one's time. */
  lateRows = 0;
  /** A clock that goes back further than this, and runs on from there, has begun a new run. */
  readonly leapSeconds: number;
  readonly monitor: Monitor;
  time = -Infinity;
  private readonly onRow?: (time: number, row: Row) => void;
  private suspect?: { time: number; row: Row };

  constructor(monitor: Monitor, onRow?: (time: number, row: Row) => void) {
    this.monitor = monitor;
    this.onRow = onRow;
    this.leapSeconds = Math.max(1, 10 * monitor.model.frameSeconds);
  }

  /** It may keep `row` until the next call. */
  take(time: number, row: Row): void {
    const { suspect } = this;
    if (time >= this.time - this.leapSeconds) {
      this.flush();
      this.push(time, row);
    } else if (suspect && time > suspect.time) {
      this.suspect = undefined;
      this.reset();
      this.push(suspect.time, suspect.row);
      this.push(time, row);
    } else {
      this.flush();
      this.suspect = { time, row };
    }
  }

  reset(): void {
    this.flush();
    this.monitor.reset();
    this.time = -Infinity;
  }

  /** Call at the end of the stream. */
  flush(): void {
    const { suspect } = this;
    this.suspect = undefined;
    if (suspect) this.push(suspect.time, suspect.row);
  }

  private push(time: number, row: Row): void {
    if (time < this.time) this.lateRows++;
    else this.time = time;
    this.monitor.push(this.time, row);
    this.onRow?.(this.time, row);
  }
}
