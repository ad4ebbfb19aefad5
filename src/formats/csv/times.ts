/** Which column of a table is the time, and what its cells come to in seconds. */
import { DockhandError } from "../../errors.ts";
import { channelKey, wordsOf } from "../../recording/names.ts";
import { type Clock, usualInterval } from "../../recording/recording.ts";
import { type DecimalMark, isMissing } from "./cells.ts";
import { clockOf, parseStamp, unitNamedIn } from "./stamps.ts";

/** Best first, once any unit is taken off. */
const TIME_NAMES = [/^(time|t)$/, /^(time ?stamp|stamp|date ?time)$/, /^(elapsed|(\w+ )?time( \w+)?|\w+ timestamp)$/];

/** -1 if there is none. `wanted` is the user's COLUMN. */
export function findTimeColumn(names: string[], source: string, wanted?: string): number {
  if (wanted) {
    const column = names.findIndex((name) => channelKey(name) === channelKey(wanted));
    if (column >= 0) return column;
    throw new DockhandError(
      "missing-channel",
      `${source} has no time column "${wanted}". It has: ${names.join(", ")}.`,
    );
  }
  const bare = names.map((name) =>
    wordsOf(name)
      .filter((word) => !unitNamedIn(word))
      .join(" "),
  );
  const found = TIME_NAMES.map((pattern) => bare.findIndex((name) => pattern.test(name))).find((column) => column >= 0);
  return found ?? (bare[0] === "" && unitNamedIn(names[0]) ? 0 : -1);
}

interface TimeCells {
  cells: string[];
  /** Each cell's row in the file. */
  rows: number[];
  mark: DecimalMark;
  /** Text that may name the unit, most trusted first. */
  hints: string[];
}

export function readTimes(
  { cells, rows, mark, hints }: TimeCells,
  source: string,
): { clock: Clock; times: Float64Array } {
  const stated = hints.map(unitNamedIn).find(Boolean);
  const clock = clockOf(cells.find((cell) => !isMissing(cell) && /[1-9]/.test(cell)) ?? "0", mark, stated);
  const beforeClockStarts = clock.originNanoseconds > 0n ? -Number(clock.originNanoseconds) / 2e9 : -Infinity;
  const times = Float64Array.from(cells, (cell, i) => {
    const time = parseStamp(cell, mark, clock);
    if (Number.isFinite(time) || isMissing(cell)) return time < beforeClockStarts ? Number.NaN : time;
    throw new DockhandError(
      "bad-recording",
      `${source}, row ${rows[i]}: "${cell}" is not a time. Use a number, or a date like 2027-01-31T12:00:00.25.`,
    );
  });
  const reset = findReset(times);
  if (reset < 0) return { clock, times };
  throw new DockhandError(
    "bad-recording",
    `${source}, row ${rows[reset]}: the clock goes back from ${cells[reset - 1]} to ${cells[reset]} and runs on. ` +
      "That looks like two runs: split the file there, or number the rows instead with --rate.",
  );
}

/** Where the clock falls far back and then goes over the same times again, as opposed to rows that came late. */
function findReset(times: Float64Array): number {
  const falls = [...times.keys()].filter((i) => times[i] < times[i - 1]);
  if (falls.length === 0 || falls.length > times.length / 10) return -1;
  const least = 10 * usualInterval(times);
  const isReset = (i: number) =>
    times[i - 10] > times[i] && times[i + 10] < times[i - 1] && times[i - 1] - times[i] > least;
  return falls.find(isReset) ?? -1;
}
