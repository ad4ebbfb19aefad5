/** Delimited text. */
import { DockhandError } from "../../errors.ts";
import { range } from "../../numeric/statistics.ts";
import { channelKey } from "../../recording/names.ts";
import { readText } from "../files.ts";
import type { Part, Reader, ReadOptions, Source } from "../reader.ts";
import { UNEVEN_JOINTS } from "../tables/long.ts";
import { partsOfSheet, placeOfLabels } from "../tables/parts.ts";
import { checkSize, emptyColumn, type Sheet, setNumber } from "../tables/sheet.ts";
import { isMissing, plainNumber } from "./cells.ts";
import { spreadLists } from "./lists.ts";
import { findTable, type Table } from "./table.ts";
import { PREDICTIONS } from "./write.ts";

/** What spreadsheets and pandas call columns that had no names. */
const MADE_UP_NAME = /^(column|col|var|v|field)? ?\d+$/i;

export const read: Reader = async (source, options) => {
  const text = await readText(source.path);
  if (!text.trim()) throw new DockhandError("bad-recording", `${source.path} is empty.`);
  const isAside = PREDICTIONS.test(text) || (/\.(txt|dat)$/i.test(source.path) && isProse(text));
  return isAside && !source.isNamed ? [] : parseCsv(text, source, options);
};

export function parseCsv(text: string, source: Pick<Source, "name" | "path">, options: ReadOptions = {}): Part[] {
  const table = findTable(text, source.path);
  return table ? partsOfSheet(readSheet(table, source.path, options), source, options) : [];
}

function isProse(text: string): boolean {
  const end = text.slice(-4096);
  return end.replace(/\D/g, "").length < end.replace(/\s/g, "").length / 4;
}

export function readSheet(
  { width, mostRows, mark, header, units, forEachRow }: Table,
  path: string,
  options: ReadOptions,
): Sheet {
  checkSize(mostRows, width, path);
  const names = range(width).map((c) => header?.[c] ?? `column${c + 1}`);
  const keys = names.map(channelKey);
  const twice = names.find((_, c) => keys[c] && keys.indexOf(keys[c]) < c);
  if (twice) throw new DockhandError("bad-recording", `${path} has two columns named "${twice}". Rename one.`);

  const columns = names.map((name, c) => ({ ...emptyColumn(name, mostRows), unit: units?.[c] }));
  const label = placeOfLabels(names, options);
  const [rows, repairs]: [number[], string[]] = [[], []];
  let short: string | undefined;
  forEachRow((cells, row) => {
    if (header?.every((name, c) => cells[c] === name))
      return void repairs.push(`the header again, left out: row ${row}`);
    // Writers drop an empty last cell. Any other short row may only be the end of a file that was cut off.
    const fits = cells.length >= width - 1 && (cells.length <= width || !cells.slice(width).some(Boolean));
    const misfit = fits ? undefined : `row ${row} has ${cells.length} cells, not ${width}`;
    if (short || (misfit && cells.length > width))
      throw new DockhandError(
        "bad-recording",
        `${path}: ${short ?? misfit}.${names.includes("field.name0") ? ` ${UNEVEN_JOINTS}` : ""}`,
      );
    short = misfit;
    if (short) return;
    for (let c = 0; c < width; c++) {
      const cell = cells[c];
      if (!cell) continue;
      // Most cells are plain decimals. The test of the second character keeps out 0x10 and 0b11.
      const quick = mark === "." && c !== label && !(cell.charCodeAt(1) > 57) ? Number(cell) : Number.NaN;
      const plain = Number.isFinite(quick) ? cell : c === label ? undefined : plainNumber(cell, mark);
      if (plain !== undefined)
        setNumber(columns[c], rows.length, Number.isFinite(quick) ? quick : Number(plain), plain);
      else if (c === label || !isMissing(cell)) columns[c].texts[rows.length] = cell;
    }
    rows.push(row);
  });
  if (short) repairs.push(`last row left out: ${short}`);
  for (const column of columns) column.numbers = column.numbers.subarray(0, rows.length);
  const spread = columns.flatMap((column, c) => (c === label ? column : spreadLists(column, width, path)));
  return { columns: spread, rows, repairs, hasNames: !names.every((name) => MADE_UP_NAME.test(name)) };
}
