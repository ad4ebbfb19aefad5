/** Finds the table in a text file: its delimiter, its header, where its data begins, and its decimal mark. */
import Papa from "papaparse";
import { DockhandError } from "../../errors.ts";
import { argmax, median, range } from "../../numeric/statistics.ts";
import { type DecimalMark, isMissing, isValue, plainNumber } from "./cells.ts";

const DELIMITERS = [",", ";", "\t", "|", " "];
/** The layout is judged from this much of the top. */
const SAMPLE = { rows: 100, characters: 2 ** 20 };

/** A comment mark, or a byte-order mark that some earlier tool misread and saved as part of a column's name. */
const HEADER_DEBRIS = /^(#\s*|ï»¿)/;

/** The spaces in `0.5,[1 2 3]` part no columns. */
const LIST_IN_A_CELL = /\d[,;\t]"?[[(]([-\d]|np\.|$)/;

/** Gets the trimmed cells of a row, and the row's number as a spreadsheet shows it. */
type Visit = (cells: string[], row: number) => void;

export interface Table {
  /** Absent if the file has no header. */
  header?: string[];
  /** The row below the header, if that is not data. */
  units?: string[];
  delimiter: string;
  width: number;
  mostRows: number;
  mark: DecimalMark;
  /** Visits each row of data, passing over empty rows and comments. */
  forEachRow(visit: Visit): void;
  /** The next lines of a stream, as a table of the same layout. */
  continued(text: string, rowsBefore: number): Table;
}

/** Nothing if the text holds no numbers. */
export function findTable(rawText: string, source: string): Table | undefined {
  const text = rawText.replace(/\r\n?/g, "\n");
  const top = text.slice(0, SAMPLE.characters).split("\n", SAMPLE.rows).join("\n");
  const trials = DELIMITERS.map((delimiter) => {
    const rows: string[][] = [];
    parse(top, delimiter, (cells) => rows.push(cells));
    return rows;
  });
  const choice = argmax(trials.map((rows, d) => meritOf(rows, DELIMITERS[d])));
  const layout = findLayout(trials[choice]);
  if (!layout) return undefined;

  const delimiter = DELIMITERS[choice];
  const tableOf = (part: string, rowsBefore: number, known?: DecimalMark): Table => {
    const forEachRow = (visit: Visit) =>
      parse(part, delimiter, (cells, place, hasBadQuote) => {
        const row = rowsBefore + place;
        if (hasBadQuote)
          throw new DockhandError("bad-recording", `${source}, row ${row}: a quotation mark is not closed.`);
        if (row > layout.rowsAbove && cells.some(Boolean) && !isComment(cells)) visit(cells, row);
      });
    const mayUseCommas = delimiter === "," ? /"[-\d.]*,\d/.test(part) : /\d,\d/.test(part);
    const mark = known ?? (mayUseCommas ? findDecimalMark(forEachRow, source) : undefined);
    let mostRows = 1;
    for (let at = part.indexOf("\n"); at >= 0; at = part.indexOf("\n", at + 1)) mostRows++;
    const continued = (more: string, before: number) => tableOf(more, before, mark);
    return { ...layout, delimiter, mostRows, forEachRow, mark: mark ?? ".", continued };
  };
  return tableOf(text, 0);
}

/** Commas and spaces also turn up inside cells, so another delimiter that every row has is the one. */
function meritOf(rows: string[][], delimiter: string): number {
  if (delimiter === " " && rows.some((cells) => cells.some((cell) => LIST_IN_A_CELL.test(cell)))) return 0;
  const values = rows.flat().filter(isValue).length;
  const filled = rows.filter((cells) => cells.some(Boolean));
  const isEverywhere = filled.filter((cells) => cells.length > 1 && cells.some(isValue)).length >= filled.length / 2;
  return isEverywhere && !", ".includes(delimiter) && !filled.at(-1)?.some(isRow) ? 4 * values : values;
}

function isRow(cell: string): boolean {
  return /,.*,/.test(cell);
}

function parse(
  text: string,
  delimiter: string,
  visit: (cells: string[], row: number, hasBadQuote: boolean) => void,
): void {
  let row = 0;
  Papa.parse<string[]>(text, {
    delimiter,
    newline: "\n",
    step: ({ data, errors }) => {
      // Columns that are aligned with spaces have no empty cells.
      const cells = (delimiter === " " ? data.filter(Boolean) : data).map((cell) => cell.trim());
      visit(cells, ++row, errors.length > 0);
    },
  });
}

function isComment(cells: string[]): boolean {
  return cells[0].startsWith("#") && !isMissing(cells[0]) && !cells.slice(1).some(isValue);
}

function findLayout(rows: string[][]) {
  const filled = rows.filter((cells) => cells.some(isValue));
  if (filled.length === 0) return undefined;
  const width = Math.ceil(median(filled.map((cells) => cells.length)));
  const isNumeric = range(width).map((c) => {
    const cells = filled.map((row) => row[c] ?? "").filter((cell) => !isMissing(cell));
    return 2 * cells.filter(isValue).length > cells.length;
  });
  // A line such as "Rate,100" is not data. A first row with one bad cell is, and gets its own message.
  const isData = (cells: string[] = [], slack = 0) => {
    const words = cells.filter((cell, c) => isNumeric[c] && !isMissing(cell) && !isValue(cell)).length;
    const present = cells.filter(Boolean).length;
    return (
      cells.filter(isValue).length + slack > words && 2 * cells.length > width && (words === 0 || 2 * present > width)
    );
  };
  const rowsAbove = rows.findIndex(
    (cells, row) =>
      isData(cells) ||
      (row > 0 &&
        cells.some(isValue) &&
        cells.length === width &&
        isData(cells, 1) &&
        isData(rows[row + 1]) &&
        rows[row - 1].length === width &&
        !rows[row - 1].some(isValue)),
  );
  if (rowsAbove < 0) return undefined;

  // A title fills few cells and units repeat themselves, so the header is the row with the most different names.
  const above = rows.slice(0, rowsAbove).map((cells) => (cells[0] === "#" ? cells.slice(1) : cells));
  const candidates = above.filter((cells) => 2 * cells.filter(Boolean).length >= width && cells.length >= width - 1);
  const names = (cells: string[]) => new Set(cells.slice(0, width).filter((cell) => cell && !isValue(cell))).size;
  const place = argmax(candidates.map((cells) => names(cells) - (cells.length === width ? 0 : 1.5)));
  const header = candidates.at(place)?.map((name) => name.replace(HEADER_DEBRIS, ""));
  return { header, units: candidates.at(place + 1), rowsAbove, width: Math.max(width, header?.length ?? 0) };
}

/** The first number that can be read in only one way decides. */
function findDecimalMark(forEachRow: Table["forEachRow"], source: string): DecimalMark | undefined {
  let mark: DecimalMark | undefined;
  let doubt: string | undefined;
  forEachRow((cells, row) => {
    for (let c = 0; !mark && c < cells.length; c++) {
      const [withPoint, withComma] = [plainNumber(cells[c], "."), plainNumber(cells[c], ",")];
      if (withPoint === withComma) continue;
      if (withPoint === undefined || withComma === undefined) mark = withPoint === undefined ? "," : ".";
      else doubt ??= `row ${row}: "${cells[c]}" could be ${withPoint} or ${withComma}`;
    }
  });
  if (mark || !doubt) return mark;
  throw new DockhandError(
    "bad-recording",
    `${source}, ${doubt}. Save it with decimal points and no thousands separators.`,
  );
}
