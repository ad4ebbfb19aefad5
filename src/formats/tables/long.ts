/** Tables that name their signals in cells: a row for each joint at each time, or rostopic's columns of joint names. */
import { DockhandError } from "../../errors.ts";
import { channelKey, wordsOf } from "../../recording/names.ts";
import { findResets } from "../../recording/recording.ts";
import { type Column, cellOf, checkSize, emptyColumn, groupRows, type Sheet } from "./sheet.ts";

const KEY_NAME =
  /^(id|name|variable|key|((field )?(transforms\d+ )?child frame|joint|sensor|channel|signal|topic|field|axis|motor|servo|marker|metric|measurement)( (name|id|index|no|number))?)$/;
const VALUE_NAME = /^_?(value|val|reading)$/i;
const MOST_KEYS = 1024;
const ROSTOPIC_JOINT = /^(field\.(?:.*\.)?)(?:name|joint_names)(\d+)$/;
const ROSTOPIC_VALUE = /^(field\.(?:.*\.)?)(positions?|velocity|velocities|accelerations|effort)(\d+)$/;

export const UNEVEN_JOINTS =
  "rostopic lays out all rows by the first message, and these hold other joints. Read the bag itself.";

/** The columns that say which signal a row belongs to; none in an ordinary table. */
export function findKeyColumns(columns: Column[], times: Float64Array): Column[] {
  const isOften = (test: (row: number) => boolean) =>
    3 * times.reduce((count, _, row) => count + Number(row > 0 && test(row)), 0) > times.length;
  const hasValueColumn = columns.some(({ name }) => VALUE_NAME.test(name));
  return columns.filter((column) => {
    const isText = column.texts.some(Boolean);
    const isNamedSo = KEY_NAME.test(wordsOf(column.name).join(" "));
    if (!isText && !(isNamedSo && column.numbers.every(Number.isInteger))) return false;
    const keys = new Set(Array.from(times, (_, row) => cellOf(column, row))).size;
    if (keys < 2 || keys > Math.min(MOST_KEYS, times.length / 2)) return false;
    const changes = (row: number) => cellOf(column, row) !== cellOf(column, row - 1);
    if (isOften((row) => times[row] === times[row - 1] && (changes(row) || (isText && isNamedSo)))) return true;
    // Signals with times of their own come mixed, or one after the other.
    return isText && (isNamedSo || hasValueColumn) && (isOften(changes) || (isNamedSo && findResets(times).length > 0));
  });
}

/** For each key, its rows and what its channels are called: `elbow.effort`, or just `fx` for a column `value`. */
export function groupByKey(keys: Column[], rows: Iterable<number>) {
  const spelling = (row: number) =>
    keys
      .map((column) => cellOf(column, row))
      .join(".")
      .normalize();
  return [...groupRows(rows, (row) => channelKey(spelling(row))).values()].map((rows) => ({
    rows,
    nameOf: (column: string) => (VALUE_NAME.test(column) ? spelling(rows[0]) : `${spelling(rows[0])}.${column}`),
  }));
}

/** Turns rostopic's `field.name0` and `field.position0` into `field.elbow.position`, row by row. */
export function withJointsByName(sheet: Sheet, source: string): Sheet {
  const joints = new Map(
    sheet.columns.flatMap((column) => {
      const place = ROSTOPIC_JOINT.exec(column.name)?.[2];
      return place ? [[place, column]] : [];
    }),
  );
  if (joints.size === 0) return sheet;
  const columns = new Map<string, Column>();
  for (const column of sheet.columns) {
    const [, prefix, field, place] = ROSTOPIC_VALUE.exec(column.name) ?? [];
    const names = joints.get(place);
    if (names && column.texts.some(Boolean)) {
      const row = sheet.rows[column.texts.findIndex(Boolean)];
      throw new DockhandError(
        "bad-recording",
        `${source}, row ${row}: ${column.name} is not a number. ${UNEVEN_JOINTS}`,
      );
    }
    if (!names && !ROSTOPIC_JOINT.test(column.name)) columns.set(column.name, column);
    for (const [joint, rows] of names ? groupRows(column.numbers.keys(), (row) => cellOf(names, row)) : []) {
      const name = `${prefix}${joint || place}.${field}`;
      const target = columns.get(name) ?? emptyColumn(name, sheet.rows.length);
      for (const row of rows) target.numbers[row] = column.numbers[row];
      checkSize(sheet.rows.length, columns.set(name, target).size, source);
    }
  }
  return { ...sheet, columns: [...columns.values()] };
}
