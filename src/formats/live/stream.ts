/** Feeds a monitor from a stream of text, such as a pipe. */
import { DockhandError } from "../../errors.ts";
import type { Clock } from "../../recording/recording.ts";
import { Slots } from "../../recording/slots.ts";
import type { Feed } from "../../segmentation/feed.ts";
import type { ReadOptions } from "../reader.ts";
import type { Sheet } from "../tables/sheet.ts";
import { findTimeColumns, readTimes } from "../tables/times.ts";
import { sheetsOf } from "./sheets.ts";

/** Lines of JSON may each hold only some of the channels. By this many, all must have shown. */
const SPARSE_ROWS = 1000;

export class TextStream {
  /** The feed's times are on this. */
  clock: Clock = { unit: "s", originNanoseconds: 0n };
  /** Rows that had no time, and so could not be used. */
  timelessRows = 0;
  private readonly feed: Feed;
  private readonly source: string;
  private readonly options: Pick<ReadOptions, "time" | "rate" | "rename">;
  private timeNames?: string[];
  private isClockKnown = false;
  private rows = 0;

  constructor(feed: Feed, source: string, options: TextStream["options"]) {
    this.feed = feed;
    this.source = source;
    this.options = options;
  }

  /** Yields what was repaired after each batch of rows. It reads no more until it is asked to, so none is dropped. */
  async *follow(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<string[]> {
    const { feed, source, options } = this;
    const newSlots = () => new Slots(feed.monitor.channels, options.rename ?? {}, source);
    const placesIn = (slots: Slots, { columns }: Sheet) => slots.placesOf(columns.map(({ name }) => name));
    const check = (sheet: Sheet) => {
      const trial = newSlots();
      placesIn(trial, sheet);
      trial.requireAll();
    };
    const slots = newSlots();
    for await (const sheet of sheetsOf(chunks, source, check)) {
      if (sheet === "reset") {
        feed.reset();
        continue;
      }
      const places = placesIn(slots, sheet);
      if (this.rows + sheet.rows.length >= SPARSE_ROWS) slots.requireAll();
      const wasUndecided = !this.timeNames;
      if (sheet.columns.length > 0) this.take(sheet, places);
      const isCounted = wasUndecided && this.timeNames?.length === 0 && !options.rate;
      yield isCounted ? ["no time column: each row counts as one second (see --time and --rate)"] : sheet.repairs;
    }
    feed.flush();
    slots.requireAll();
  }

  private take(sheet: Sheet, places: number[]): void {
    const used = sheet.columns.flatMap((column, c) => (places[c] < 0 ? [] : { ...column, place: places[c] }));
    for (const [i, time] of this.timesOf(sheet).entries()) {
      const row = this.feed.monitor.channels.map(() => Number.NaN);
      for (const { name, numbers, texts, place } of used) {
        row[place] = numbers[i];
        if (!texts[i]) continue;
        const where = `${this.source}, row ${sheet.rows[i]}`;
        throw new DockhandError("bad-recording", `${where}: "${texts[i]}" in column ${name} is not a number.`);
      }
      if (Number.isFinite(time)) this.feed.take(time, row);
      else this.timelessRows++;
    }
    this.rows += sheet.rows.length;
  }

  private timesOf(sheet: Sheet): Float64Array {
    const { source, options, rows } = this;
    const blank = new Float64Array(sheet.rows.length);
    this.timeNames ??= options.rate ? [] : findTimeColumns(sheet, source, options.time).map(({ name }) => name);
    if (this.timeNames.length === 0) return blank.map((_, i) => (rows + i) / (options.rate ?? 1));
    const columns = this.timeNames.flatMap((name) => sheet.columns.find((column) => column.name === name) ?? []);
    if (columns.length < this.timeNames.length) return blank.fill(Number.NaN);
    const { clock, times } = readTimes(
      columns,
      sheet,
      source,
      options.time,
      this.isClockKnown ? this.clock : undefined,
    );
    // A time of zero does not show its unit.
    this.isClockKnown ||= clock.originNanoseconds > 0n || times.some(Boolean);
    this.clock = clock;
    return times;
  }
}
