import { labelsAt, lastAtOrBefore, type Recording } from "../../recording/recording.ts";
import { formatStamp } from "../stamps.ts";
import { textCell } from "./cells.ts";

/** How `segment --format samples` begins its files. */
export const PREDICTIONS = /^time,label,confidence,guard,alarm\r?\n/;

/** A `time` column with a line for each row of the recording's source, then `columns`. NaN is an empty cell. */
export function formatRows(
  { rowTimes, clock }: Recording,
  columns: Record<string, ArrayLike<number | string>>,
): string {
  const cell = (value: number | string) =>
    typeof value === "string" ? textCell(value) : Number.isNaN(value) ? "" : value;
  const values = Object.values(columns);
  const lines = Array.from(
    rowTimes,
    (time, i) => `${formatStamp(time, clock)},${values.map((column) => cell(column[i])).join()}\n`,
  );
  return `time,${Object.keys(columns).map(textCell).join()}\n${lines.join("")}`;
}

/** Every channel, and the labels. */
export function formatRecording(recording: Recording): string {
  const { channels, rowTimes, spans } = recording;
  const columns = channels.map(({ name, times, values }) => {
    const valueAt = (time: number, row: number) => {
      const i = times[row] === time && times.length === rowTimes.length ? row : lastAtOrBefore(times, time);
      return times[i] === time ? values[i] : Number.NaN;
    };
    return [name, rowTimes.map(valueAt)];
  });
  return formatRows(recording, { ...Object.fromEntries(columns), label: labelsAt(spans, rowTimes) });
}
