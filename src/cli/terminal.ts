import type { OnProgress } from "../progress.ts";

const BAR_WIDTH = 24;
const CLEAR_LINE = "\r\x1b[K";
const { stderr, stdout } = process;

let barIsShown = false;
let lastShown = performance.now();

/** A result, on stdout. */
export function print(text: string): void {
  clearBar();
  stdout.write(`${text}\n`);
}

/** A remark, on stderr. */
export function note(text: string): void {
  clearBar();
  stderr.write(`${text}\n`);
}

/** A bar on a terminal, and a line every few seconds in a log. Quick work shows nothing. */
export const showProgress: OnProgress = (stage, done, total) => {
  if (performance.now() - lastShown < (stderr.isTTY ? 100 : 3000)) return;
  lastShown = performance.now();
  if (!stderr.isTTY) return note(`${stage}: ${done} of ${total}`);
  const bar = "█".repeat(Math.round((BAR_WIDTH * done) / total)).padEnd(BAR_WIDTH, "░");
  showStatus(`${bar} ${done}/${total} ${stage}`);
};

/** A line on a terminal that the next one replaces. */
export function showStatus(text: string): void {
  if (!stderr.isTTY) return;
  stderr.write(CLEAR_LINE + text.slice(0, (stderr.columns || 80) - 1));
  barIsShown = true;
}

function clearBar(): void {
  if (barIsShown) stderr.write(CLEAR_LINE);
  barIsShown = false;
}

/** Aligned columns under a header row. Columns of numbers are set to the right. */
export function formatTable(rows: (string | number)[][]): string {
  const cells = rows.map((row) => row.map(String));
  const columns = cells[0].map((_, c) => ({
    width: cells.reduce((widest, row) => Math.max(widest, row[c].length), 0),
    isNumeric: cells.slice(1).every((row) => /^(-?\d.*|-?)$/.test(row[c])) && c > 0,
  }));
  const pad = (cell: string, c: number) => cell[columns[c].isNumeric ? "padStart" : "padEnd"](columns[c].width);
  return cells.map((row) => row.map(pad).join("  ").trimEnd()).join("\n");
}
