/** What the text of one cell means, and how to write one. */
import { MOMENT } from "../stamps.ts";

const MISSING = /^(|[-–?]|[+-]?(nan|inf|infinity)|n\/?a|#n\/a|#div\/0!|#value!|#num!|null|none|nat|<na>)$/i;
const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const GROUPED = { ".": /^[+-]?[1-9]\d{0,2}([,'\s]\d{3})+(\.\d*)?$/, ",": /^[+-]?[1-9]\d{0,2}([.'\s]\d{3})+(,\d*)?$/ };
const FORMULA = /^'*[=+\-@\t\r]/;

export type DecimalMark = "." | ",";

export function isMissing(cell: string): boolean {
  return MISSING.test(cell);
}

/** The number as JavaScript spells it, or nothing if the cell is not one under this decimal mark. */
export function plainNumber(cell: string, mark: DecimalMark): string | undefined {
  if (mark === "." && DECIMAL.test(cell)) return cell;
  if (/^(true|false)$/i.test(cell)) return cell.length === 4 ? "1" : "0";
  const signed = cell.replace("−", "-");
  const digits = GROUPED[mark].test(signed) ? signed.replace(mark === "." ? /[,'\s]/g : /[.'\s]/g, "") : signed;
  if (mark === "," && digits.includes(".")) return undefined;
  const plain = digits.replace(mark, ".");
  return DECIMAL.test(plain) ? plain : undefined;
}

/** Whether the cell is a measurement or a time, under either decimal mark. */
export function isValue(cell: string): boolean {
  return plainNumber(cell, ".") !== undefined || plainNumber(cell, ",") !== undefined || MOMENT.test(cell);
}

/** Text that a spreadsheet would run as a formula gets an apostrophe, which `readTextCell` takes off again. */
export function textCell(text: string): string {
  const inert = FORMULA.test(text) && !DECIMAL.test(text) ? `'${text}` : text;
  return /[",;\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

export function readTextCell(cell: string): string {
  return (cell.startsWith("'") && FORMULA.test(cell) ? cell.slice(1) : cell).normalize();
}
