import { DockhandError } from "../../errors.ts";
import { range } from "../../numeric/statistics.ts";
import { channelKey } from "../../recording/names.ts";
import { createRecording, type Recording } from "../../recording/recording.ts";
import { isMissing, MOMENT, plainNumber, readTextCell } from "./cells.ts";
import { findTable, type Table } from "./table.ts";
import { findTimeColumn, readTimes } from "./times.ts";

export interface TableOptions {
  /** The time column as COLUMN, COLUMN:UNIT or :UNIT, where UNIT is s, ms, us or ns. */
  time?: string;
  /** Rows each second. It replaces any time column. */
  rate?: number;
}

const MOST_COLUMNS = 4096;
/** Such as (1.5), 1.5- or 1.5 N. A column of these is a signal that cannot be read, not text to pass over. */
const MISSPELT_NUMBER = /^[^\p{L}\d]{0,2}\d+[.,]\d+ ?\D{0,3}$/u;

/** A recording from delimited text, or nothing if that holds no numeric signal. `source` names it in messages. */
export function parseCsv(
  text: string,
  name: string,
  source: string,
  options: TableOptions = {},
): Recording | undefined {
  const table = findTable(text, source);
  if (!table) return undefined;
  if (table.width > MOST_COLUMNS)
    throw new DockhandError("too-large", `${source} has ${table.width} columns; the limit is ${MOST_COLUMNS}.`);
  const names = range(table.width).map((c) => table.header?.[c] ?? `column${c + 1}`);
  const twice = names.find((each, c) => each && names.findIndex((other) => channelKey(other) === channelKey(each)) < c);
  if (twice) throw new DockhandError("bad-recording", `${source} has two columns named "${twice}". Rename one.`);

  const [, wanted, unit = ""] = /^(.*?)(?::(s|ms|us|ns))?$/s.exec(options.time ?? "") ?? [];
  const namedTime = findTimeColumn(names, source, wanted);
  const namedLabel = names.findIndex((each) => channelKey(each) === "label");
  const { columns, rows, repairs, firstCells } = readColumns(table, source, [namedTime, namedLabel]);
  const timeColumn = namedTime < 0 && isClock(columns[0], table) ? 0 : namedTime;
  const labelColumn = table.header || columns.at(-1)?.numbers.some(Number.isFinite) ? namedLabel : table.width - 1;

  const textColumns: number[] = [];
  const signals = range(table.width).filter((c) => {
    if (c === timeColumn || c === labelColumn) return false;
    const { numbers, texts } = columns[c];
    const [found, words] = [numbers.filter(Number.isFinite).length, texts.filter(Boolean).length];
    const i = texts.findIndex(Boolean);
    const isText = words > found && !MISSPELT_NUMBER.test(texts[i]);
    if (isText) textColumns.push(c);
    if (words === 0 || isText) return words === 0 && found > 0;
    throw new DockhandError(
      "bad-recording",
      `${source}, row ${rows[i]}: "${texts[i]}" in column ${names[c]} is not a number.`,
    );
  });
  if (signals.length === 0) return undefined;

  const cellsOf = (c: number) => (c === 0 ? firstCells : rows.map((_, i) => columns[c].texts[i] ?? ""));
  const hints = [unit, names[timeColumn], table.units?.[timeColumn] ?? ""];
  const timed =
    timeColumn >= 0 &&
    !options.rate &&
    readTimes({ cells: cellsOf(timeColumn), rows, mark: table.mark, hints }, source);
  const key = timed && textColumns.find((c) => isLongFormat(timed.times, columns[c].texts));
  if (typeof key === "number") {
    throw new DockhandError(
      "bad-recording",
      `${source} has a row for each "${names[key]}" at each time. Give each of them a column of its own.`,
    );
  }
  repairs.push(...textColumns.map((c) => `column of text, left out: ${names[c]}`));
  if (!table.header)
    repairs.push(`no header: columns are numbered${timeColumn < 0 ? "" : ", and the first is taken as the time"}`);
  if (!timed && !options.rate) repairs.push("no time column: each row counts as one second (see --time and --rate)");
  const recording = createRecording({
    name,
    times: timed ? timed.times : rows.map((_, i) => i / (options.rate ?? 1)),
    channels: signals.map((c) => [names[c], columns[c].numbers]),
    labels:
      labelColumn < 0
        ? undefined
        : cellsOf(labelColumn).map((cell) => (/^(NA|NaN|nan|#N\/A|NULL|null)$/.test(cell) ? "" : readTextCell(cell))),
  });
  return { ...recording, clock: timed ? timed.clock : recording.clock, repairs: [...repairs, ...recording.repairs] };
}

/** A cell is a number or a text. `texts` has holes where there are numbers. */
interface Column {
  numbers: number[];
  texts: string[];
}

function readColumns({ width, mark, header, forEachRow }: Table, source: string, asText: number[]) {
  const columns: Column[] = range(width).map(() => ({ numbers: [], texts: [] }));
  const keepsText = range(width).map((c) => asText.includes(c));
  const [rows, repairs, firstCells]: [number[], string[], string[]] = [[], [], []];
  let short: string | undefined;
  forEachRow((cells, row) => {
    if (header?.every((name, c) => cells[c] === name))
      return void repairs.push(`the header again, left out: row ${row}`);
    // Writers drop an empty last cell. Any other short row may only be the end of a file that was cut off.
    const fits = cells.length >= width - 1 && (cells.length <= width || !cells.slice(width).some(Boolean));
    const misfit = fits ? undefined : `row ${row} has ${cells.length} cells, not ${width}`;
    if (short || (misfit && cells.length > width))
      throw new DockhandError("bad-recording", `${source}: ${short ?? misfit}.`);
    short = misfit;
    if (short) return;
    for (let c = 0; c < width; c++) {
      const cell = cells[c] ?? "";
      const plain = keepsText[c] ? undefined : plainNumber(cell, mark);
      columns[c].numbers.push(plain === undefined ? Number.NaN : Number(plain));
      if (plain === undefined && (keepsText[c] || !isMissing(cell))) columns[c].texts[rows.length] = cell;
    }
    firstCells.push(cells[0]);
    rows.push(row);
  });
  if (short) repairs.push(`last row left out: ${short}`);
  return { columns, rows, repairs, firstCells };
}

/** Whether a first column that no name marks as the time holds dates or, with no header, only ever rises. */
function isClock({ numbers, texts }: Column, { header }: Table): boolean {
  return MOMENT.test(texts[0] ?? "") || (!header && numbers.every((value, i) => i === 0 || value > numbers[i - 1]));
}

/** Whether most rows share their time with the row before, and differ from it in this column. */
function isLongFormat(times: Float64Array, texts: string[]): boolean {
  return times.filter((time, i) => time === times[i - 1] && texts[i] !== texts[i - 1]).length > times.length / 3;
}
