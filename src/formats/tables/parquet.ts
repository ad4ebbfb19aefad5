/** Parquet. Lists and structs come to a column for each number in them. */
import {
  asyncBufferFromFile,
  parquetMetadataAsync,
  parquetReadObjects,
  parquetSchema,
  type SchemaTree,
} from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { DockhandError } from "../../errors.ts";
import { explain, reading } from "../files.ts";
import { createFlattener } from "../messages/fields.ts";
import type { Reader, ReadOptions } from "../reader.ts";
import { partsOfSheet, placeOfLabels } from "./parts.ts";
import { checkSize, createSheetBuilder, type Sheet } from "./sheet.ts";

export type Row = Record<string, unknown>;

/** As nanoseconds, since a Date keeps only milliseconds. */
const STAMPS = {
  timestampFromMilliseconds: (count: bigint) => count * 1_000_000n,
  timestampFromMicroseconds: (count: bigint) => count * 1000n,
  timestampFromNanoseconds: (count: bigint) => count,
};

const PANDAS_DURATION = /"field_name": "([^"]*)"[^{}]*"timedelta64\[(\w+)\]"/g;

export const read: Reader = async (source, options) =>
  partsOfSheet(await readSheet(source.path, options), source, options);

export async function openParquet(path: string) {
  const file = await reading(path, () => asyncBufferFromFile(path));
  const metadata = await parquetMetadataAsync(file).catch((cause) => {
    const message = `${path} has no Parquet footer, so it cannot be read (${explain(cause)}). Its writer may not have finished.`;
    throw new DockhandError("bad-recording", message, { cause });
  });
  /** One row group at a time. */
  async function* groups(options: Partial<Parameters<typeof parquetReadObjects>[0]>): AsyncGenerator<Row[]> {
    let rowEnd = 0;
    for (const { num_rows } of metadata.row_groups) {
      const rowStart = rowEnd;
      rowEnd += Number(num_rows);
      yield await reading(path, () =>
        parquetReadObjects({ ...options, file, metadata, compressors, rowStart, rowEnd }),
      );
    }
  }
  return { metadata, columns: parquetSchema(metadata).children, groups };
}

/** `take` sees each row first, and may delete from it what is not to become columns. */
export async function readSheet(path: string, options: ReadOptions, take?: (row: Row) => void): Promise<Sheet> {
  const { metadata, columns, groups } = await openParquet(path);
  const names = columns.map(({ element }) => element.name);
  const label = columns[placeOfLabels(names, options)];
  // Bytes, such as pictures, are most of a file. They are decoded only where they share a column with measurements.
  const bytes = new Set(columns.flatMap((column) => (column === label ? [] : leavesOf(column).filter(isBytes))));
  const wanted = names.filter((_, c) => {
    const leaves = leavesOf(columns[c]);
    return (
      !leaves.some((leaf) => bytes.has(leaf)) || leaves.some(({ element }) => /FLOAT|DOUBLE/.test(element.type ?? ""))
    );
  });
  const passedOver = new Set([...bytes].map(({ path }) => path.join(".")));
  checkSize(Number(metadata.num_rows), wanted.length, path);
  const { set, finish } = createSheetBuilder(Number(metadata.num_rows), path);
  const flatten = createFlattener("");
  let row = 0;
  const visit = (name: string, value: number | bigint | string) => passedOver.has(name) || set(row, name, value);
  for await (const rows of groups({ columns: wanted, parsers: STAMPS })) {
    for (const fields of rows) {
      take?.(fields);
      flatten(fields, visit);
      row++;
    }
  }
  const sheet = finish();
  // pandas writes a duration as a bare count, and its unit only in its own metadata.
  const pandas = metadata.key_value_metadata?.find(({ key }) => key === "pandas")?.value ?? "";
  const durations = new Map([...pandas.matchAll(PANDAS_DURATION)].map(([, name, unit]) => [name, unit]));
  for (const column of sheet.columns) {
    const { element } = columns.find(({ element }) => element.name === column.name) ?? {};
    column.unit = element?.logical_type?.type === "TIMESTAMP" ? "ns" : durations.get(column.name);
    column.isTime = column.unit !== undefined;
  }
  return sheet;
}

function leavesOf(tree: SchemaTree): SchemaTree[] {
  return tree.children.length > 0 ? tree.children.flatMap(leavesOf) : [tree];
}

function isBytes({ element }: SchemaTree): boolean {
  return element.type === "BYTE_ARRAY" && !element.converted_type && !element.logical_type;
}
