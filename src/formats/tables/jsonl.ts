/** JSON Lines: an object for each row, nested as deep as it likes. */
import { DockhandError } from "../../errors.ts";
import { explain, readText } from "../files.ts";
import { createFlattener } from "../messages/fields.ts";
import type { Reader } from "../reader.ts";
import { partsOfSheet } from "./parts.ts";
import { createSheetBuilder, type Sheet } from "./sheet.ts";

/** Python writes NaN, which JSON lacks, and a stamp in nanoseconds has more digits than JSON.parse keeps. */
const AWKWARD = /NaN|Infinity|[^\d.]\d{16}/;
const AWKWARD_TOKEN = /"(?:[^"\\]|\\.)*"|(NaN|-?Infinity)|(?<![\d.-])(\d{16,19})(?![\d.eE])/g;

export const read: Reader = async (source, options) => {
  const lines = (await readText(source.path))
    .split(/\r\n?|\n/)
    .flatMap((text, i) => (text.trim() ? [{ text: text.trimEnd().replace(/,$/, ""), number: i + 1 }] : []));
  const cutOff = lines.length > 1 && !isWhole(lines[lines.length - 1].text) ? lines.pop() : undefined;
  const repairs = cutOff ? [`last row left out: line ${cutOff.number} is cut off`] : [];
  return partsOfSheet({ ...sheetOfLines(lines, source.path), repairs }, source, options);
};

export function sheetOfLines(lines: { text: string; number: number }[], path: string): Sheet {
  const { set, finish } = createSheetBuilder(lines.length, path);
  const flatten = createFlattener("");
  for (const [row, { text, number }] of lines.entries()) {
    flatten(parseLine(text, `${path}, line ${number}`), (name, value) => set(row, name, value));
  }
  return { ...finish(), rows: lines.map(({ number }) => number) };
}

function parseLine(line: string, place: string): unknown {
  const mend = (token: string, missing?: string, digits?: string) =>
    missing ? "null" : digits ? `"${digits}"` : token;
  try {
    return JSON.parse(AWKWARD.test(line) ? line.replace(AWKWARD_TOKEN, mend) : line);
  } catch (cause) {
    throw new DockhandError("bad-recording", `${place} is not JSON: ${explain(cause)}.`, { cause });
  }
}

export function isWhole(line: string): boolean {
  try {
    return parseLine(line, "") !== undefined;
  } catch {
    return false;
  }
}
