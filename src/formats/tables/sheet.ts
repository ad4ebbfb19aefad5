/** Columns of cells, as every kind of table comes to before it is given a meaning. */
import { DockhandError } from "../../errors.ts";
import { isMissing, plainNumber } from "../csv/cells.ts";

const MOST_COLUMNS = 4096;
const MOST_CELLS = 3e8;
/** A number this large may be a time since 1970, with more digits than a float holds. */
const STAMP_SIZE = 1e8;

export interface Column {
  name: string;
  /** NaN where the cell is empty or text. */
  numbers: Float64Array;
  /** With holes where it is not text. */
  texts: string[];
  /** How numbers were spelt, where that may matter. */
  spellings: string[];
  /** From a row of units. */
  unit?: string;
  /** Whether the file gives it the type of a time. */
  isTime?: boolean;
}

export interface Sheet {
  columns: Column[];
  /** Each row's number in the file, for messages. */
  rows: ArrayLike<number>;
  /** False if the columns were only numbered. */
  hasNames: boolean;
  repairs: string[];
}

export function checkSize(rows: number, columns: number, source: string): void {
  if (columns > MOST_COLUMNS)
    throw new DockhandError("too-large", `${source} has ${columns} columns; the limit is ${MOST_COLUMNS}.`);
  if (rows * columns > MOST_CELLS)
    throw new DockhandError("too-large", `${source} has ${rows} rows; the limit is ${MOST_CELLS / 1e6} million cells.`);
}

export function emptyColumn(name: string, rows: number): Column {
  return { name, numbers: new Float64Array(rows).fill(Number.NaN), texts: [], spellings: [] };
}

export function setNumber(column: Column, row: number, value: number, spelt: string | number | bigint): void {
  column.numbers[row] = value;
  if (value >= STAMP_SIZE && typeof spelt !== "number") column.spellings[row] = String(spelt);
}

/** A number in quotation marks is a number, and keeps its spelling in case it is a label. */
function setText(column: Column, row: number, text: string): void {
  const plain = plainNumber(text, ".");
  column.numbers[row] = Number(plain);
  (plain === undefined && !isMissing(text) ? column.texts : column.spellings)[row] = text;
}

export function cellOf({ numbers, texts, spellings }: Column, row: number): string {
  return texts[row] ?? spellings[row] ?? (Number.isNaN(numbers[row]) ? "" : String(numbers[row]));
}

/** For formats whose cells have types, and whose columns turn up as they are met. */
export function createSheetBuilder(rows: number, source: string) {
  const columns = new Map<string, Column>();
  const set = (row: number, name: string, value: number | bigint | string) => {
    let column = columns.get(name);
    if (!column) {
      checkSize(rows, columns.size + 1, source);
      column = emptyColumn(name, rows);
      columns.set(name, column);
    }
    if (typeof value !== "string") setNumber(column, row, Number(value), value);
    else setText(column, row, value.trim());
  };
  const finish = (): Sheet => ({
    columns: [...columns.values()],
    rows: new Int32Array(rows).map((_, row) => row + 1),
    hasNames: true,
    repairs: [],
  });
  return { set, finish };
}

/** The rows for each value of `keyOf`, in order of first appearance. */
export function groupRows(rows: Iterable<number>, keyOf: (row: number) => string): Map<string, number[]> {
  const groups = new Map<string, number[]>();
  for (const row of rows) {
    const key = keyOf(row);
    if (!groups.get(key)?.push(row)) groups.set(key, [row]);
  }
  return groups;
}

export function pickRows(sheet: Sheet, rows: number[]): Sheet {
  const pickText = (cells: string[]) => (cells.length === 0 ? cells : rows.map((row) => cells[row]));
  const columns = sheet.columns.map((column) => {
    const numbers = new Float64Array(rows.length);
    for (let i = 0; i < rows.length; i++) numbers[i] = column.numbers[rows[i]];
    return { ...column, numbers, texts: pickText(column.texts), spellings: pickText(column.spellings) };
  });
  return { ...sheet, columns, rows: rows.map((row) => sheet.rows[row]) };
}
