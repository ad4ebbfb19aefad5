/** Gives a sheet its meaning: which columns are the time, the labels and the signals, and where each run begins. */
import { DockhandError } from "../../errors.ts";
import { channelKey, LABEL_NAME } from "../../recording/names.ts";
import { createRecording, findResets, pick, type Recording } from "../../recording/recording.ts";
import { readTextCell } from "../csv/cells.ts";
import type { Part, ReadOptions } from "../reader.ts";
import { findKeyColumns, groupByKey, withJointsByName } from "./long.ts";
import { type Column, cellOf, groupRows, pickRows, type Sheet } from "./sheet.ts";
import { findTimeColumns, readTimes, type Timing } from "./times.ts";

const EPISODE_NAME = /^episode([ _]?(index|id))?$/i;
const NO_LABEL = /^(NA|NaN|nan|#N\/A|NULL|null)$/;
/** Such as (1.5), 1.5- or 1.5 N. A column of these is a signal that cannot be read, not text to pass over. */
const MISSPELT_NUMBER = /^[^\p{L}\d]{0,2}\d+[.,]\d+ ?\D{0,3}$/u;

interface Place {
  name: string;
  /** Names the file in messages. */
  path: string;
}

/** Which of the columns holds the labels, or -1. */
export function placeOfLabels(names: string[], { labels }: ReadOptions): number {
  const keys = names.map(channelKey);
  const place = keys.indexOf(channelKey(labels ?? "label"));
  return place < 0 && labels === undefined ? keys.findIndex((key) => LABEL_NAME.test(key)) : place;
}

/** A part for each episode, and for each run of a clock that is reset. None if there is no numeric signal. */
export function partsOfSheet(sheet: Sheet, place: Place, options: ReadOptions): Part[] {
  const episodes = episodesOf(sheet);
  if (episodes.length <= 1) return runsOf(sheet, place, options);
  return episodes.flatMap(([episode, rows]) =>
    runsOf(
      pickRows(sheet, rows),
      { ...place, name: `${place.name}_episode_${episode.replace(/[^\w.-]/g, "_")}` },
      options,
    ),
  );
}

export function episodesOf({ columns }: Sheet): [episode: string, rows: number[]][] {
  const column = columns.find(({ name }) => EPISODE_NAME.test(name));
  return column ? [...groupRows(column.numbers.keys(), (row) => cellOf(column, row))] : [];
}

/** The same for a sheet that is one episode. */
export function runsOf(given: Sheet, { name, path }: Place, options: ReadOptions): Part[] {
  const sheet = withJointsByName(given, path);
  if (sheet.columns.length === 0) return [];
  const timeColumns = findTimeColumns(sheet, path, options.time);
  const label = findLabelColumn(sheet, path, options);
  const others = sheet.columns.filter((column) => column !== label && !timeColumns.includes(column));
  const numeric = others.filter((column) => isSignal(column, sheet, path));
  if (numeric.length === 0) return [];

  const timing =
    timeColumns.length > 0 ? (options.rate ? undefined : readTimes(timeColumns, sheet, path, options.time)) : undefined;
  const counted = (rate = 1) => new Float64Array(sheet.rows.length).map((_, row) => row / rate);
  const { times, clock }: Timing = timing ?? {
    times: counted(options.rate),
    clock: { originNanoseconds: 0n, unit: "s" },
  };
  const keys = findKeyColumns(others, timing?.times ?? timeColumns[0]?.numbers ?? times);
  if (keys.length > 0 && !timing)
    throw new DockhandError(
      "bad-recording",
      `${path} has a row for each "${keys[0].name}", so it needs its time column.`,
    );
  const signals = numeric.filter((column) => !keys.includes(column));
  const texts = others.filter((column) => column.texts.some(Boolean) && !keys.includes(column));
  const repairs = [...sheet.repairs, ...texts.map((column) => `column of text, left out: ${column.name}`)];
  if (!sheet.hasNames)
    repairs.push(
      `no header: columns are numbered${timeColumns.length > 0 ? `, and the time is taken from ${timeColumns.map(({ name }) => name).join(" and ")}` : ""}`,
    );
  if (!timing && !options.rate) repairs.push("no time column: each row counts as one second (see --time and --rate)");

  const starts = [0, ...resetsOf(times, keys)];
  return starts.map((start, run): Part => {
    const end = starts[run + 1] ?? times.length;
    const runName = starts.length > 1 ? `${name}_run_${run + 1}` : name;
    const cut =
      starts.length > 1 ? [`the clock is reset: this run is rows ${sheet.rows[start]} to ${sheet.rows[end - 1]}`] : [];
    const read = (): Recording => {
      const own = times.subarray(start, end);
      const labels = label && labelsIn(label, start, end);
      const channels = signals.map(({ name, numbers }): [string, Float64Array] => [name, numbers.subarray(start, end)]);
      const whole = createRecording({ name: runName, times: own, channels: keys.length > 0 ? [] : channels, labels });
      const rest = keys.length > 0 ? pivot(keys, signals, times, start, end) : whole;
      return { ...whole, clock, channels: rest.channels, repairs: [...cut, ...repairs, ...rest.repairs] };
    };
    return { name: runName, read };
  });
}

/** For formats that have already cut their rows into episodes. `subject` names the episode in messages. */
export function onlyRun(runs: Part[], subject: string): Part {
  if (runs.length === 1) return runs[0];
  const fault = runs.length === 0 ? "holds no numeric signal" : "has a clock that is reset; use --rate";
  throw new DockhandError("bad-recording", `${subject} ${fault}.`);
}

function findLabelColumn({ columns, hasNames }: Sheet, path: string, options: ReadOptions): Column | undefined {
  const last = columns[columns.length - 1];
  const named =
    columns[
      placeOfLabels(
        columns.map(({ name }) => name),
        options,
      )
    ];
  if (named || options.labels === undefined)
    return named ?? (hasNames || last.numbers.some(Number.isFinite) ? undefined : last);
  throw new DockhandError("bad-labels", `"${options.labels}" is not a file, a folder, or a column of ${path}.`);
}

function labelsIn(column: Column, start: number, end: number): string[] {
  const labels = Array.from({ length: end - start }, (_, i) =>
    readTextCell(cellOf(column, start + i).replace(NO_LABEL, "")),
  );
  // pandas writes the class 2 as 2.0, but only in those files that have an unlabelled row.
  return labels.every((label) => /^(-?\d+\.0)?$/.test(label)) ? labels.map((label) => label.slice(0, -2)) : labels;
}

function isSignal({ name, numbers, texts }: Column, { rows }: Sheet, path: string): boolean {
  const first = texts.findIndex(Boolean);
  if (first < 0) return numbers.some(Number.isFinite);
  if (texts.filter(Boolean).length > numbers.filter(Number.isFinite).length && !MISSPELT_NUMBER.test(texts[first]))
    return false;
  throw new DockhandError(
    "bad-recording",
    `${path}, row ${rows[first]}: "${texts[first]}" in column ${name} is not a number.`,
  );
}

/** In a long table, the clock is reset only where it goes back for one and the same signal. */
function resetsOf(times: Float64Array, keys: Column[]): number[] {
  if (keys.length === 0) return findResets(times);
  const [{ rows }] = groupByKey(keys, times.keys());
  return findResets(pick(times, rows)).map((i) => rows[i]);
}

function pivot(keys: Column[], signals: Column[], times: Float64Array, start: number, end: number) {
  const range = new Int32Array(end - start).map((_, i) => start + i);
  const each = groupByKey(keys, range).map(({ rows, nameOf }) =>
    createRecording({
      name: "",
      times: pick(times, rows),
      channels: signals.map(({ name, numbers }) => [nameOf(name), pick(numbers, rows)]),
    }),
  );
  const by = `a row for each ${keys.map(({ name }) => name).join(" and ")}: each gets channels of its own`;
  return {
    channels: each.flatMap(({ channels }) => channels),
    repairs: [by, ...new Set(each.flatMap(({ repairs }) => repairs))],
  };
}
