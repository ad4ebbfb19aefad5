/** Between the text of a time and seconds from a clock's origin, with no digit of a nanosecond stamp lost. */
import { wordsOf } from "../recording/names.ts";
import type { Clock, TimeUnit } from "../recording/recording.ts";

/** A date with a time of day, or a time of day alone, as ISO 8601 writes them; or a duration of pandas. */
export const MOMENT =
  /^(?:(\d{4})[-/](\d\d)[-/](\d\d)[T ]|0 days )?(\d{1,2}):(\d\d):(\d\d)(?:[.,](\d+))? ?(Z|UTC|[+-]\d\d:?\d\d)?$/;

const DIGITS = { s: 9, ms: 6, us: 3, ns: 0, iso: 9 };
const UNIT_WORDS: [TimeUnit, RegExp][] = [
  ["ms", /^(ms|msecs?|millis|milliseconds?)$/],
  ["us", /^([uµμ]s|usecs?|micros|microseconds?)$/],
  ["ns", /^(ns|nsecs?|nanos|nanoseconds?)$/],
  ["s", /^(s|secs?|seconds?)$/],
];
/** Times above this count from 1970, not from the start of a run. */
export const EPOCH_NANOSECONDS = 10n ** 17n;

export const DAY_SECONDS = 86_400;

export function isTimeOfDay({ unit, originNanoseconds }: Clock): boolean {
  return unit === "iso" && originNanoseconds === 0n;
}

export function unitNamedIn(text: string): TimeUnit | undefined {
  return UNIT_WORDS.find(([, pattern]) => wordsOf(text).some((word) => pattern.test(word)))?.[0];
}

/** The two halves of NAME:UNIT, either of which may be empty. */
export function splitTimeOption(option = ""): { name: string; unit: string } {
  const [, name, unit = ""] = /^(.*?)(?::(s|ms|us|ns))?$/s.exec(option) ?? [];
  return { name, unit };
}

/** The time in a message's field: ROS's or protobuf's pair of seconds and nanoseconds, or a plain number. */
export function stampOfField(message: unknown, { name, unit }: { name: string; unit: string }): bigint | undefined {
  const value = name.split(/[./]/).reduce((fields, key) => Object(fields)[key], message);
  if (typeof value !== "object") return nanosecondsOf(String(value), clockOf(String(value), unitNamedIn(unit)).unit);
  const { sec, secs, seconds = sec ?? secs, nsec, nsecs, nanos, nanosec = nsec ?? nsecs ?? nanos } = Object(value);
  return seconds === undefined ? undefined : BigInt(seconds) * 1_000_000_000n + BigInt(nanosec ?? 0);
}

export function unitsPerSecond(unit: TimeUnit): number {
  return 10 ** (9 - DIGITS[unit]);
}

/** Whether a time on a clock since 1970 is so early that it was stamped before that clock was set. */
export function wasClockUnset(seconds: number, { originNanoseconds }: Clock): boolean {
  return seconds < 0 && originNanoseconds > 0n && seconds < -Number(originNanoseconds) / 2e9;
}

/** The clock of a column, from one of its times. Without a stated unit, only times since 1970 reveal theirs. */
export function clockOf(cell: string, stated?: TimeUnit): Clock {
  const size = Number(cell);
  const unit = MOMENT.test(cell)
    ? "iso"
    : (stated ?? (size > 1e17 ? "ns" : size > 1e14 ? "us" : size > 1e11 ? "ms" : "s"));
  const nanoseconds = nanosecondsOf(cell, unit) ?? 0n;
  return { unit, originNanoseconds: nanoseconds > EPOCH_NANOSECONDS ? nanoseconds : 0n };
}

/** NaN if the cell is not a time. A number must have a decimal point, if anything. */
export function parseStamp(cell: string, { unit, originNanoseconds }: Clock): number {
  if (originNanoseconds === 0n && unit !== "iso") return Number(cell || Number.NaN) / unitsPerSecond(unit);
  const nanoseconds = nanosecondsOf(cell, unit);
  return nanoseconds === undefined ? Number.NaN : Number(nanoseconds - originNanoseconds) / 1e9;
}

export function nanosecondsAt(seconds: number, { originNanoseconds }: Clock): bigint {
  return originNanoseconds + BigInt(Math.round(seconds * 1e9));
}

/** As the source would write it. Dates come out in UTC. */
export function formatStamp(seconds: number, { unit, originNanoseconds }: Clock): string {
  if (Number.isNaN(seconds)) return "";
  if (originNanoseconds === 0n && unit !== "iso") {
    return String(unit === "s" ? seconds : Number((seconds * unitsPerSecond(unit)).toPrecision(15)));
  }
  const nanoseconds = nanosecondsAt(seconds, { unit, originNanoseconds });
  const scale = 10n ** BigInt(DIGITS[unit]);
  const fraction = `.${String(nanoseconds % scale).padStart(DIGITS[unit], "0")}`.replace(/\.?0*$/, "");
  if (unit !== "iso") return `${nanoseconds / scale}${fraction}`;
  const date = new Date(1000 * Number(nanoseconds / scale)).toISOString();
  return originNanoseconds === 0n ? date.slice(11, 19) + fraction : `${date.slice(0, 19)}${fraction}Z`;
}

function nanosecondsOf(cell: string, unit: TimeUnit): bigint | undefined {
  const moment = MOMENT.exec(cell);
  if (moment) {
    const [, year = "1970", month = "01", day = "01", hour, minute, second, fraction = "", zone = "Z"] = moment;
    const offset = zone.replace("UTC", "Z").replace(/(\d\d)(\d\d)$/, "$1:$2");
    const milliseconds = Date.parse(`${year}-${month}-${day}T${hour.padStart(2, "0")}:${minute}:${second}${offset}`);
    return Number.isNaN(milliseconds)
      ? undefined
      : BigInt(milliseconds) * 1_000_000n + BigInt(fraction.padEnd(9, "0").slice(0, 9));
  }
  const number = /^(?=.*\d)\+?(-?\d*)\.?(\d*)(?:e([+-]?\d{1,2}))?$/i.exec(cell);
  if (!number) return undefined;
  const [, whole, fraction, exponent = "0"] = number;
  const shift = DIGITS[unit] + Number(exponent) - fraction.length;
  return shift >= 0
    ? BigInt(whole + fraction) * 10n ** BigInt(shift)
    : BigInt(whole + fraction) / 10n ** BigInt(-shift);
}
