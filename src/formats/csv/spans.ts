/** Span files: `start,end,label`, with times in seconds or as the recording's own time column writes them. */
import { DockhandError } from "../../errors.ts";
import { wordsOf } from "../../recording/names.ts";
import { type Clock, type Recording, type Span, timeRange, usualInterval } from "../../recording/recording.ts";
import { readTextCell, textCell } from "./cells.ts";
import { formatStamp, parseStamp } from "./stamps.ts";
import { findTable } from "./table.ts";

const COLUMNS = ["start", "end", "label"];
const SECONDS: Clock = { originNanoseconds: 0n, unit: "s" };

export function formatSpans(spans: Span[], clock: Clock): string {
  const lines = spans.map(
    ({ start, end, label }) => `${formatStamp(start, clock)},${formatStamp(end, clock)},${textCell(label)}\n`,
  );
  return `${COLUMNS.join()}\n${lines.join("")}`;
}

export function parseSpans(text: string, source: string, recording: Recording): Span[] {
  const refuse = (cause: string) => new DockhandError("bad-labels", `${source}${cause}`);
  const table = findTable(text, source);
  if (!table && text.trim().includes("\n"))
    throw refuse(` has no times. It should have the columns ${COLUMNS.join()}.`);
  if (!table) return [];
  const places = COLUMNS.map((name, c) => table.header?.findIndex((each) => wordsOf(each).includes(name)) ?? c);
  if (places.includes(-1))
    throw refuse(` has no column "${COLUMNS[places.indexOf(-1)]}". It has: ${table.header?.join(", ")}.`);

  const [first, last] = timeRange(recording);
  // Read as milliseconds or since 1970, seconds would cover next to nothing of the recording, so the two cannot be confused.
  let isInSeconds = true;
  table.forEachRow((cells) => {
    isInSeconds &&= parseStamp(cells[places[1]] ?? "", table.mark, SECONDS) <= 10 * last;
  });
  const clock = isInSeconds ? SECONDS : recording.clock;

  const spans: (Span & { row: number })[] = [];
  table.forEachRow((cells, row) => {
    const [from = "", to = "", label = ""] = places.map((c) => cells[c]);
    const [start, end] = [from, to].map((cell) => parseStamp(cell, table.mark, clock));
    if (Number.isNaN(start + end)) throw refuse(`, row ${row}: "${Number.isNaN(start) ? from : to}" is not a time.`);
    if (end < start) throw refuse(`, row ${row}: the span ends at ${to}, before it starts at ${from}.`);
    if (label && end > start) spans.push({ start, end, label: readTextCell(label), row });
  });
  spans.sort((a, b) => a.start - b.start);

  const slack = usualInterval(recording.rowTimes);
  for (const [i, { start, end, row }] of spans.entries()) {
    if (start < spans[i - 1]?.end - 1e-9) throw refuse(`: the spans in rows ${spans[i - 1].row} and ${row} overlap.`);
    if (end < first - slack || start > last + slack) {
      const [from, to] = [first, last].map((time) => formatStamp(time, recording.clock));
      throw refuse(`, row ${row}: the span lies outside ${recording.name}, whose times run from ${from} to ${to}.`);
    }
  }
  return spans.map(({ start, end, label }) => ({ start, end, label }));
}
