/** Which column of a table is the time, and what its cells come to in seconds. */
import { DockhandError } from "../../errors.ts";
import { matchNames, wordsOf } from "../../recording/names.ts";
import type { Clock } from "../../recording/recording.ts";
import { clockOf, MOMENT, parseStamp, splitTimeOption, unitNamedIn, unitsPerSecond, wasClockUnset } from "../stamps.ts";
import { type Column, cellOf, type Sheet } from "./sheet.ts";

/** Best first, once any unit is taken off. */
const TIME_NAMES = [
  /^(time|t)$/,
  /^(time ?stamp|stamp|date ?time)$/,
  /^(elapsed|(\w+ )?time( \w+)?|\w+ timestamps?|timestamps)$/,
  /header stamp$/,
];
/** rostopic's names for times, which it writes in nanoseconds. */
const ROSTOPIC_TIME = /^%time$|^field\..*stamp$/;
const SECONDS_FIELD = /^(.*?)[./_]?secs?$/;

export interface Timing {
  clock: Clock;
  times: Float64Array;
}

/** The column of times, or one of seconds and one of nanoseconds; none if the rows have no times. */
export function findTimeColumns({ columns, hasNames }: Sheet, source: string, option?: string): Column[] {
  const pairs = columns.flatMap((seconds) => {
    const fine = ["nanosec", "nsec", "nsecs"].map((word) => seconds.name.replace(/secs?$/, word));
    const nanoseconds = SECONDS_FIELD.test(seconds.name) && columns.find(({ name }) => fine.includes(name));
    return nanoseconds ? [[seconds, nanoseconds]] : [];
  });
  const choices = [...pairs, ...columns.map((column) => [column])];
  const names = choices.map(([{ name }, fine]) => (fine ? name.replace(SECONDS_FIELD, "$1") || "stamp" : name));
  const { name: wanted } = splitTimeOption(option);
  if (wanted) {
    const [place] = matchNames([wanted], names, source);
    if (place >= 0) return choices[place];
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
  const named = TIME_NAMES.map((pattern) => bare.findIndex((name) => pattern.test(name))).find((place) => place >= 0);
  const found = named === undefined ? choices.find(([{ isTime }]) => isTime) : choices[named];
  if (found) return found;

  const [{ name, numbers, texts }] = columns;
  const isUnitAlone = bare[pairs.length] === "" && unitNamedIn(name);
  const rises = !hasNames && numbers.every((value, i) => i === 0 || value > numbers[i - 1]);
  return isUnitAlone || rises || MOMENT.test(texts[0] ?? "") ? [columns[0]] : [];
}

/** `known` is the clock of the earlier rows of a stream. */
export function readTimes(
  [column, fine]: Column[],
  { rows }: Sheet,
  source: string,
  option?: string,
  known?: Clock,
): Timing {
  const cellAt = (i: number) =>
    fine && column.numbers[i] + fine.numbers[i] >= 0
      ? `${column.numbers[i]}.${String(fine.numbers[i]).padStart(9, "0")}`
      : cellOf(column, i);
  const hints = [splitTimeOption(option).unit, ROSTOPIC_TIME.test(column.name) ? "ns" : column.name, column.unit ?? ""];
  const first = column.numbers.findIndex((_, i) => /[1-9]/.test(cellAt(i)));
  const clock = known ?? clockOf(first < 0 ? "0" : cellAt(first), hints.map(unitNamedIn).find(Boolean));
  const isPlain = !fine && clock.originNanoseconds === 0n && clock.unit !== "iso";
  const scale = unitsPerSecond(clock.unit);
  const times = column.numbers.map((number, i) => {
    const time = isPlain ? number / scale : parseStamp(cellAt(i), clock);
    if (Number.isFinite(time) || !column.texts[i]) return wasClockUnset(time, clock) ? Number.NaN : time;
    throw new DockhandError(
      "bad-recording",
      `${source}, row ${rows[i]}: "${cellAt(i)}" is not a time. Use numbers, dates like 2027-01-31T12:00:00.25, or --rate.`,
    );
  });
  return { clock, times };
}
