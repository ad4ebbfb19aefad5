/** CSV or JSON Lines as they arrive, a sheet at a time, read by the rules for files. */
import { DockhandError } from "../../errors.ts";
import { readSheet } from "../csv/read.ts";
import { findTable, type Table } from "../csv/table.ts";
import { isWhole, sheetOfLines } from "../tables/jsonl.ts";
import { withJointsByName } from "../tables/long.ts";
import type { Sheet } from "../tables/sheet.ts";

const MOST_LINE_CHARACTERS = 2 ** 20;
/** How many lines are held back to tell where a table begins, or what its commas mean. */
const MOST_UNDECIDED = 100;
const SURE_ROWS = 10;
const RESET = /^\s*(reset|\{\s*"reset"\s*:\s*true\s*\})\s*$/i;

/** `check` throws for a sheet that lacks what is wanted, which tells the table from a title that holds a number. */
export async function* sheetsOf(
  chunks: AsyncIterable<Uint8Array>,
  source: string,
  check: (sheet: Sheet) => void,
): AsyncGenerator<Sheet | "reset"> {
  let table: Table | undefined;
  let isJson: boolean | undefined;
  let held: string[] = [];
  let linesBefore = 0;

  /** Nothing if later lines may yet make sense of these. */
  function read(lines: string[], mayWait: boolean, mayBeCut: boolean): Sheet | undefined {
    if (isJson) {
      const numbered = lines.flatMap((text, i) => (text.trim() ? { text, number: linesBefore + i + 1 } : []));
      const cut = mayBeCut && linesBefore > 0 && !isWhole(lines[0]);
      if (!cut) return sheetOfLines(numbered, source);
      return { ...sheetOfLines([], source), repairs: [`last row left out: line ${linesBefore + 1} is cut off`] };
    }
    const text = lines.join("\n");
    const next = attempt(mayWait, () => table?.continued(text, linesBefore) ?? findTable(text, source));
    if (!next && mayWait) return undefined;
    if (!next) throw new DockhandError("bad-recording", `${source} holds no table of numbers, as CSV or JSON Lines.`);
    const sheet = attempt(mayWait && !table, () => withJointsByName(readSheet(next, source, {}), source));
    if (!sheet) return undefined;
    if (!table && !attempt(mayWait && sheet.rows.length < SURE_ROWS, () => [check(sheet)])) return undefined;
    const short = sheet.repairs.find((repair) => repair.startsWith("last row"));
    if (short && !mayBeCut) throw new DockhandError("bad-recording", `${source}: ${short.replace(/^.*?: /, "")}.`);
    table = next;
    return sheet;
  }

  function* take(lines: string[], mayWait: boolean, mayBeCut = false, isRetry = false): Generator<Sheet> {
    held = held.concat(lines);
    const first = held.find((line) => line.trim());
    if (first === undefined) return;
    isJson ??= first.trimStart().startsWith("{");
    let sheet: Sheet | undefined;
    try {
      sheet = read(held, mayWait && held.length < MOST_UNDECIDED, mayBeCut);
    } catch (error) {
      // What came before a bad line counts, however the stream was cut into chunks.
      for (const line of isRetry ? [] : held.splice(0)) yield* take([line], true, false, true);
      throw error;
    }
    if (!sheet) return;
    linesBefore += held.length;
    held = [];
    yield sheet;
  }

  for await (const { lines, isCut } of linesOf(chunks, source)) {
    for (
      let at = lines.findIndex((line) => RESET.test(line));
      at >= 0;
      at = lines.findIndex((line) => RESET.test(line))
    ) {
      yield* take(lines.splice(0, at), true);
      lines[0] = "";
      yield "reset";
    }
    yield* take(lines, !isCut, isCut);
  }
  yield* take([], false);
  if (isJson === undefined) throw new DockhandError("bad-recording", `${source} is empty.`);
}

function attempt<T>(mayFail: boolean, work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (mayFail && error instanceof DockhandError) return undefined;
    throw error;
  }
}

/** The whole lines of each chunk, and at the end any that has no line break. */
async function* linesOf(chunks: AsyncIterable<Uint8Array>, source: string) {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  let [rest, wasReturn] = ["", false];
  for await (const chunk of chunks) {
    let text: string;
    try {
      text = decoder.decode(chunk, { stream: true });
    } catch (cause) {
      throw new DockhandError("unreadable-file", `${source} is not UTF-8 text.`, { cause });
    }
    const lines = (rest + text.slice(Number(wasReturn && text.startsWith("\n")))).split(/\r\n?|\n/);
    wasReturn = text.endsWith("\r");
    rest = lines.pop() ?? "";
    if (rest.length > MOST_LINE_CHARACTERS)
      throw new DockhandError("too-large", `${source} has a line of over ${MOST_LINE_CHARACTERS} characters.`);
    yield { lines, isCut: false };
  }
  if (rest) yield { lines: [rest], isCut: true };
}
