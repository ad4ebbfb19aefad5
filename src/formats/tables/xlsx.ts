/** Excel workbooks. A sheet is laid out as freely as a text table, so it is read as one. */
import Papa from "papaparse";
import readWorkbook from "read-excel-file/node";
import { parseCsv } from "../csv/read.ts";
import { readBytes, reading } from "../files.ts";
import type { Reader } from "../reader.ts";

/** A workbook is zipped XML, which unpacks to many times its size. */
const MOST_BYTES = 100e6;

export const read: Reader = async ({ path, name }, options) => {
  const bytes = await readBytes(path, MOST_BYTES);
  const sheets = await reading(path, () => readWorkbook(Buffer.from(bytes)));
  const partsOf = ({ sheet, data }: (typeof sheets)[number], name: string) =>
    parseCsv(
      Papa.unparse(
        data.map((row) => row.map(withoutDayZero)),
        { delimiter: "\t" },
      ),
      { name, path: `${path}, sheet ${sheet}` },
      options,
    );
  const filled = sheets.filter(
    ({ data }) => data.filter((row) => row.some((cell) => typeof cell === "number")).length > 1,
  );
  if (filled.length <= 1) return sheets.length > 0 ? partsOf(filled[0] ?? sheets[0], name) : [];
  return filled.flatMap((each) => partsOf(each, `${name}_${each.sheet.replace(/[^\p{L}\d._-]/gu, "_")}`));
};

/** Excel keeps a time of day, or a duration, as a moment at the start of its calendar in 1900 or 1904. */
function withoutDayZero(cell: unknown): unknown {
  return cell instanceof Date && cell.getUTCFullYear() <= 1904 ? cell.toISOString().slice(11, -1) : cell;
}
