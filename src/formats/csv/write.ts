import type { Recording } from "../../recording/recording.ts";
import { textCell } from "./cells.ts";
import { formatStamp } from "./stamps.ts";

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
