/** Puts the rows of several topics on one clock, in order of time. `now` is always a wall clock's seconds. */

/** How long a row waits for the other topics to reach its time. With one topic, nothing waits. */
const WAIT_SECONDS = 0.02;
/** Stamps further than this from those of the leading topic are on another clock. */
const SAME_CLOCK_SECONDS = 1;

interface Lane {
  stamp: number;
  offset?: number;
  time: number;
}

interface Waiting {
  time: number;
  row: number[];
  lanes: number[];
  since: number;
}

export class Merger {
  private readonly lanes: Lane[];
  private readonly onRow: (time: number, row: number[], lanes: number[]) => void;
  private readonly waiting: Waiting[] = [];
  /** The first topic to give a stamp sets the clock for all. */
  private lead?: { lane: number; stamp: number; at: number };

  constructor(count: number, onRow: Merger["onRow"]) {
    this.lanes = Array.from({ length: count }, () => ({ stamp: -Infinity, time: -Infinity }));
    this.onRow = onRow;
  }

  /** A row without a stamp is placed at the time of its arrival. */
  add(index: number, stamp: number | undefined, row: number[], now: number): void {
    const { lanes, waiting } = this;
    const time = stamp === undefined ? this.timeAt(now) : this.place(index, stamp, now);
    lanes[index].time = time;
    const before = waiting.findLastIndex((other) => other.time <= time);
    const twin = waiting[before];
    // As in a recording, what was sampled together is one row.
    if (twin?.time === time && !twin.lanes.includes(index)) {
      for (const [c, value] of row.entries()) if (!Number.isNaN(value)) twin.row[c] = value;
      twin.lanes.push(index);
    } else waiting.splice(before + 1, 0, { time, row, lanes: [index], since: now });
    this.release((next) => lanes.every((lane) => lane.time >= next.time));
  }

  /** Gives up on topics that are behind. */
  tick(now: number): void {
    const overdue = this.waiting.findLast(({ since }) => now - since >= WAIT_SECONDS)?.time ?? -Infinity;
    this.release(({ time }) => time <= overdue);
  }

  private timeAt(now: number): number {
    const { lead } = this;
    // If the lead has only been held up, it must not find the clock far ahead when it is back.
    return lead ? lead.stamp + Math.min(now - lead.at, SAME_CLOCK_SECONDS / 2) : now;
  }

  private place(index: number, stamp: number, now: number): number {
    const lane = this.lanes[index];
    const hasGoneBack = stamp < lane.stamp - SAME_CLOCK_SECONDS;
    lane.stamp = stamp;
    if (!this.lead || this.lead.lane === index) {
      if (hasGoneBack) {
        this.release(() => true);
        for (const other of this.lanes) Object.assign(other, { offset: undefined, time: -Infinity });
      }
      this.lead = { lane: index, stamp, at: now };
      return stamp;
    }
    const expected = this.lead.stamp + now - this.lead.at;
    if (lane.offset === undefined || hasGoneBack || stamp + lane.offset > expected + SAME_CLOCK_SECONDS)
      lane.offset = Math.abs(stamp - expected) <= SAME_CLOCK_SECONDS ? 0 : expected - stamp;
    return stamp + lane.offset;
  }

  private release(isDue: (next: Waiting) => boolean): void {
    const { waiting } = this;
    const held = waiting.findIndex((next) => !isDue(next));
    for (const { time, row, lanes } of waiting.splice(0, held < 0 ? waiting.length : held))
      this.onRow(time, row, lanes);
  }
}
