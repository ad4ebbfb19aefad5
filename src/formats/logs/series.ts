/** Gathers the fields of one topic's messages, and turns them into channels. */
import { type Channel, createRecording, pick } from "../../recording/recording.ts";

interface Field {
  values: number[];
  /** The message that each value came from. Absent while every message has given one. */
  rows?: number[];
}

export class TopicSeries {
  readonly logTimes: bigint[] = [];
  /** The same array, unless the time is taken from a field. */
  readonly stamps: bigint[];
  readonly fields = new Map<string, Field>();

  constructor(isStamped: boolean) {
    this.stamps = isStamped ? [] : this.logTimes;
  }

  /** Begins a message. */
  open(logTime: bigint, stamp: bigint): void {
    this.logTimes.push(logTime);
    if (this.stamps !== this.logTimes) this.stamps.push(stamp);
  }

  add(name: string, value: number): void {
    const row = this.logTimes.length - 1;
    let field = this.fields.get(name);
    if (!field) {
      field = { values: [] };
      this.fields.set(name, field);
    }
    if (field.values.length !== row) field.rows ??= [...field.values.keys()];
    field.rows?.push(row);
    field.values.push(value);
  }

  /** `times` has an entry for each message. Fields that are in all of them share one array of times. */
  toChannels(times: Float64Array): { channels: Channel[]; repairs: string[] } {
    const isDense = ({ rows, values }: Field) => !rows && values.length === times.length;
    const fields = [...this.fields];
    const dense = fields
      .filter(([, field]) => isDense(field))
      .map(([name, { values }]): [string, number[]] => [name, values]);
    const { channels, repairs } = createRecording({ name: "", times, channels: dense });
    const all = fields.map(([name, field]) => {
      if (isDense(field)) return channels.shift() as Channel;
      const own = field.rows ? pick(times, field.rows) : times.subarray(0, field.values.length);
      return createRecording({ name: "", times: own, channels: [[name, field.values]] }).channels[0];
    });
    return { channels: all.filter(({ values }) => values.length > 0), repairs };
  }
}
