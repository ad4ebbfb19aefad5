/** Which column of a table is the time, and what its cells come to in seconds. */
import { DockhandError } from "../../errors.ts";
import { matchNames, wordsOf } from "../../recording/names.ts";
import type { Clock } from "../../recording/recording.ts";
import {
  clockOf,
  DAY_SECONDS,
  isTimeOfDay,
  MOMENT,
  parseStamp,
  splitTimeOption,
  unitNamedIn,
  unitsPerSecond,
  wasClockUnset,
} from "../stamps.ts";
import { type Column, cellOf, type Sheet } from "./sheet.ts";

/** Best first, once any unit is taken off. */
const TIME_NAMES = [
  /^(time|t)$/,
  /^(time ?stamp|stamp|date ?time)$/,
  /^(elapsed|(\w+ )?time( \w+)?|\w+ timestamps?|timestamps)$/,
  /header stamp$/,
];
/** These are the time even if their rows are shuffled. A `cycle_time` or a `time_step` has to behave like one. */
const SURELY_TIME = /^(t|time|(time ?)?stamps?|date ?time)$/;
const FEWEST_JUDGED = 20;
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
  // A capital T is as often a temperature or a torque, so it comes last.
  const named = [
    ...TIME_NAMES.flatMap((pattern) => choices.filter((_, c) => pattern.test(bare[c]) && names[c] !== "T")),
    ...choices.filter(([{ name, isTime }]) => isTime || name === "T"),
  ];
  const found =
    named.find(([{ numbers }]) => mayBeClock(numbers)) ??
    named.find((choice) => SURELY_TIME.test(bare[choices.indexOf(choice)]) && choice[0].name !== "T");
  if (found) return found;
  if (!hasNames && columns.length > 2 && isRosStamp(columns[0].numbers, columns[1].numbers)) return columns.slice(0, 2);

  const [{ name, numbers, texts }] = columns;
  const isUnitAlone = bare[pairs.length] === "" && unitNamedIn(name);
  const rises = !hasNames && numbers.every((value, i) => i === 0 || value > numbers[i - 1]);
  return isUnitAlone || rises || MOMENT.test(texts[0] ?? "") ? [columns[0]] : [];
}

/** False for numbers that rise about as often as they fall, or never change. Dates, which are text, pass. */
function mayBeClock(numbers: Float64Array): boolean {
  let [count, rises, falls, last] = [0, 0, 0, Number.NaN];
  for (const number of numbers) {
    if (Number.isNaN(number)) continue;
    if (number > last) rises++;
    if (number < last) falls++;
    last = number;
    count++;
  }
  return count < FEWEST_JUDGED || 4 * Math.abs(rises - falls) > rises + falls;
}

/** `ros2 topic echo --csv` writes no header, and begins each row with the stamp's seconds and nanoseconds. */
function isRosStamp(seconds: Float64Array, nanoseconds: Float64Array): boolean {
  return (
    seconds.every(Number.isInteger) &&
    nanoseconds.every((value) => Number.isInteger(value) && value >= 0 && value < 1e9) &&
    nanoseconds.some((value) => value > 1e6) &&
    seconds.some((value, i) => value > 1e9 || value === seconds[i - 1]) &&
    mayBeClock(seconds.map((value, i) => value + nanoseconds[i] / 1e9))
  );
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
  if (isTimeOfDay(clock)) carryPastMidnight(times);
  return { clock, times };
}

function carryPastMidnight(times: Float64Array): void {
  let last = Number.NaN;
  for (const [i, time] of times.entries()) {
    if (Number.isNaN(time)) continue;
    // A smaller fall than 23 hours is a late row or another run.
    const days = Math.floor((last - time) / DAY_SECONDS + 1 / 24);
    last = times[i] = time + (days > 0 ? days * DAY_SECONDS : 0);
  }
}
