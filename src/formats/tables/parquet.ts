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
import type { Reader } from "../reader.ts";
import { partsOfSheet } from "./parts.ts";
import { checkSize, createSheetBuilder, type Sheet } from "./sheet.ts";

export type Row = Record<string, unknown>;

/** As nanoseconds, since a Date keeps only milliseconds. */
const STAMPS = {
  timestampFromMilliseconds: (count: bigint) => count * 1_000_000n,
  timestampFromMicroseconds: (count: bigint) => count * 1000n,
  timestampFromNanoseconds: (count: bigint) => count,
};

const PANDAS_DURATION = /"field_name": "([^"]*)"[^{}]*"timedelta64\[(\w+)\]"/g;

export const read: Reader = async (source, options) => partsOfSheet(await readSheet(source.path), source, options);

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
export async function readSheet(path: string, take?: (row: Row) => void): Promise<Sheet> {
  const { metadata, columns, groups } = await openParquet(path);
  const wanted = columns.filter((column) => !holdsBytes(column)).map(({ element }) => element.name);
  checkSize(Number(metadata.num_rows), wanted.length, path);
  const { set, finish } = createSheetBuilder(Number(metadata.num_rows), path);
  const flatten = createFlattener("");
  let row = 0;
  const visit = (name: string, value: number | bigint | string) => set(row, name, value);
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

/** Such as pictures, which are most of a file and are never decoded. */
function holdsBytes({ element, children }: SchemaTree): boolean {
  return (
    (element.type === "BYTE_ARRAY" && !element.converted_type && !element.logical_type) || children.some(holdsBytes)
  );
}
