/** Span files: `start,end,label`, in seconds, in frames, or as the recording's own time column writes them. */
import { DockhandError } from "../../errors.ts";
import { range } from "../../numeric/statistics.ts";
import { wordsOf } from "../../recording/names.ts";
import {
  type Clock,
  inTimeOrder,
  type Recording,
  type Span,
  timeRange,
  usualInterval,
} from "../../recording/recording.ts";
import { isValue, plainNumber, readTextCell, textCell } from "../csv/cells.ts";
import { findTable, type Table } from "../csv/table.ts";
import { formatStamp, parseStamp, unitNamedIn } from "../stamps.ts";
import { checkedSpans, type Times, timesOn, type Written } from "./written.ts";

const COLUMNS = {
  start: /\b(start|begin|from|onset)/,
  end: /\b(end|stop|to\b|offset|finish|until)/,
  label: /\b(label|sub ?task|gesture|phase|action|class|activity|annotation|name|step|state)/,
};
const IN_FRAMES = /\b(frames?|samples?|rows?|index|idx)\b/;
const SECONDS: Clock = { originNanoseconds: 0n, unit: "s" };

export function formatSpans(spans: Span[], clock: Clock): string {
  const lines = spans.map(
    ({ start, end, label }) => `${formatStamp(start, clock)},${formatStamp(end, clock)},${textCell(label)}\n`,
  );
  return `${Object.keys(COLUMNS).join()}\n${lines.join("")}`;
}

export function parseSpans(text: string, source: string, recording: Recording): Span[] {
  const table = findTable(text, source);
  if (!table && text.trim().includes("\n"))
    throw new DockhandError("bad-labels", `${source} has no times. It should have the columns start,end,label.`);
  if (!table) return [];
  const rows: { cells: string[]; row: number }[] = [];
  table.forEachRow((cells, row) => rows.push({ cells, row }));
  const places = findColumns(table, rows[0].cells, source);
  const written = rows.map(({ cells, row }): Written => {
    const [from, to] = places.map((c) => plainNumber(cells[c] ?? "", table.mark) ?? cells[c] ?? "");
    // Between spaces, a last label may be of several words.
    const label =
      table.delimiter === " " && places[2] === 2
        ? cells.slice(2, table.header?.[3] ? 3 : undefined).join(" ")
        : cells[places[2]];
    if (table.delimiter !== " " && cells.slice(table.width).some(Boolean))
      throw new DockhandError("bad-labels", `${source}: row ${row} has ${cells.length} cells, not ${table.width}.`);
    return { from, to, label: readTextCell(label ?? ""), place: `row ${row}` };
  });
  const heading = table.header && wordsOf(`${table.header[places[0]]} ${table.units?.[places[0]] ?? ""}`).join(" ");
  return checkedSpans(written, timesOf(written, heading, source, recording), source, recording);
}

function findColumns({ header, width }: Table, first: string[], source: string): number[] {
  if (!header && width >= 3) return isValue(first[0]) ? [0, 1, 2] : [1, 2, 0];
  if (!header) throw new DockhandError("bad-labels", `${source} has ${width} columns. It should have start,end,label.`);
  const names = header.map((name) => wordsOf(name).join(" "));
  const places: number[] = [];
  for (const [role, pattern] of Object.entries(COLUMNS)) {
    const free = range(names.length).filter((c) => !places.includes(c));
    const place = free.find((c) => names[c] === role) ?? free.find((c) => pattern.test(names[c]));
    if (place === undefined)
      throw new DockhandError("bad-labels", `${source} has no column "${role}". It has: ${header.join(", ")}.`);
    places.push(place);
  }
  return places;
}

/** What the header states or else, of seconds, the recording's own clock and frames, the first that fits the recording. */
function timesOf(written: Written[], heading: string | undefined, source: string, recording: Recording): Times {
  const { clock, rowTimes } = recording;
  const [first, last] = timeRange(recording);
  const unit = unitNamedIn(heading ?? "");
  const fits = (times: Times) =>
    written
      .map(times)
      .every(
        ([start, end]) =>
          start <= last + usualStep && end >= first - usualStep && end - first <= 2 * (last - first) + usualStep,
      );
  const usualStep = usualInterval(rowTimes);
  if (IN_FRAMES.test(heading ?? "")) return inFrames(written, rowTimes);
  const clocks = unit
    ? [
        { ...SECONDS, unit },
        { ...clock, unit },
      ]
    : [SECONDS, clock];
  const fitting = clocks.find((each) => fits(timesOn(each)));
  const mayBeFrames =
    !unit && written.every(({ from, to }) => /^\d+$/.test(from + to) && Number(to) <= 1.05 * rowTimes.length + 1);
  const countsRows = first === 0 && usualStep === 1;
  if (mayBeFrames && (!fitting || (heading === undefined && countsRows))) return inFrames(written, rowTimes);
  if (
    mayBeFrames &&
    heading === undefined &&
    fitting === clock &&
    Math.abs(parseStamp("1", clock) / usualStep - 1) > 0.01
  ) {
    const cure = "Add the header start_frame,end_frame,label or start,end,label";
    throw new DockhandError("bad-labels", `${source} could be in frames or in ${clock.unit}. ${cure}.`);
  }
  // A last span may run far past the end, but seconds cannot be ten times too large.
  return timesOn(
    fitting ?? clocks.find((each) => written.every(({ to }) => parseStamp(to, each) <= 10 * last)) ?? clocks[1],
  );
}

/** Frames count from 0 and an end is not included, unless each span starts just after the last, as in JIGSAWS. */
function inFrames(written: Written[], rowTimes: Float64Array): Times {
  const times = inTimeOrder(rowTimes);
  const [starts, ends] = [new Set(written.map(({ from }) => Number(from))), written.map(({ to }) => Number(to))];
  const includesEnd =
    ends.some((end) => starts.has(end + 1)) &&
    !ends.some((end) => starts.has(end) && !written.some(({ from, to }) => from === to));
  const base = Number(includesEnd && !starts.has(0) && (starts.has(1) || ends.includes(times.length)));
  const step = usualInterval(times);
  const timeOf = (frame: number) => times[frame] ?? times[times.length - 1] + (frame - times.length + 1) * step;
  const frameOf = (cell: string) => (/^\d+(\.0*)?$/.test(cell) ? Number(cell) - base : Number.NaN);
  return ({ from, to }) => [timeOf(frameOf(from)), timeOf(frameOf(to) + Number(includesEnd))];
}
