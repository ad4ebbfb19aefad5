/** Between the text of a time and seconds from a clock's origin, with no digit of a nanosecond stamp lost. */
import { wordsOf } from "../../recording/names.ts";
import type { Clock, TimeUnit } from "../../recording/recording.ts";
import { type DecimalMark, MOMENT, plainNumber } from "./cells.ts";

const DIGITS = { s: 9, ms: 6, us: 3, ns: 0, iso: 9 };
const UNIT_WORDS: [TimeUnit, RegExp][] = [
  ["ms", /^(ms|msecs?|millis|milliseconds?)$/],
  ["us", /^([uµμ]s|usecs?|micros|microseconds?)$/],
  ["ns", /^(ns|nsecs?|nanos|nanoseconds?)$/],
  ["s", /^(s|secs?|seconds?)$/],
];
/** Times above this count from 1970, not from the start of a run. */
const EPOCH_NANOSECONDS = 10n ** 17n;

export function unitNamedIn(text: string): TimeUnit | undefined {
  return UNIT_WORDS.find(([, pattern]) => wordsOf(text).some((word) => pattern.test(word)))?.[0];
}

/** The clock of a column, from one of its times. Without a stated unit, only times since 1970 reveal theirs. */
export function clockOf(cell: string, mark: DecimalMark, stated?: TimeUnit): Clock {
  const size = Number(plainNumber(cell, mark));
  const unit = MOMENT.test(cell)
    ? "iso"
    : (stated ?? (size > 1e17 ? "ns" : size > 1e14 ? "us" : size > 1e11 ? "ms" : "s"));
  const nanoseconds = nanosecondsOf(cell, mark, unit) ?? 0n;
  return { unit, originNanoseconds: nanoseconds > EPOCH_NANOSECONDS ? nanoseconds : 0n };
}

/** NaN if the cell is not a time. */
export function parseStamp(cell: string, mark: DecimalMark, { unit, originNanoseconds }: Clock): number {
  if (originNanoseconds === 0n && unit !== "iso") return Number(plainNumber(cell, mark)) / 10 ** (9 - DIGITS[unit]);
  const nanoseconds = nanosecondsOf(cell, mark, unit);
  return nanoseconds === undefined ? Number.NaN : Number(nanoseconds - originNanoseconds) / 1e9;
}

/** As the source would write it. Dates come out in UTC. */
export function formatStamp(seconds: number, { unit, originNanoseconds }: Clock): string {
  if (Number.isNaN(seconds)) return "";
  if (originNanoseconds === 0n && unit !== "iso") {
    return String(unit === "s" ? seconds : Number((seconds * 10 ** (9 - DIGITS[unit])).toPrecision(15)));
  }
  const nanoseconds = originNanoseconds + BigInt(Math.round(seconds * 1e9));
  const scale = 10n ** BigInt(DIGITS[unit]);
  const fraction = `.${String(nanoseconds % scale).padStart(DIGITS[unit], "0")}`.replace(/\.?0*$/, "");
  if (unit !== "iso") return `${nanoseconds / scale}${fraction}`;
  const date = new Date(1000 * Number(nanoseconds / scale)).toISOString();
  return originNanoseconds === 0n ? date.slice(11, 19) + fraction : `${date.slice(0, 19)}${fraction}Z`;
}

function nanosecondsOf(cell: string, mark: DecimalMark, unit: TimeUnit): bigint | undefined {
  const moment = MOMENT.exec(cell);
  if (moment) {
    const [, year = "1970", month = "01", day = "01", hour, minute, second, fraction = "", zone = "Z"] = moment;
    const offset = zone.replace("UTC", "Z").replace(/(\d\d)(\d\d)$/, "$1:$2");
    const milliseconds = Date.parse(`${year}-${month}-${day}T${hour.padStart(2, "0")}:${minute}:${second}${offset}`);
    return Number.isNaN(milliseconds)
      ? undefined
      : BigInt(milliseconds) * 1_000_000n + BigInt(fraction.padEnd(9, "0").slice(0, 9));
  }
  const number = /^\+?(-?\d*)\.?(\d*)(?:e([+-]?\d{1,2}))?$/i.exec(plainNumber(cell, mark) ?? "none");
  if (!number) return undefined;
  const [, whole, fraction, exponent = "0"] = number;
  const shift = DIGITS[unit] + Number(exponent) - fraction.length;
  return shift >= 0
    ? BigInt(whole + fraction) * 10n ** BigInt(shift)
    : BigInt(whole + fraction) / 10n ** BigInt(-shift);
}
