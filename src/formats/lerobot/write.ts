/** A copy of a LeRobot data set with sub-tasks in its `language_persistent` column, as LeRobot 0.6 keeps them. */
import { constants } from "node:fs";
import { copyFile, mkdir, readdir, stat, writeFile } from "node:fs/promises";
import { dirname, join, relative, resolve, sep } from "node:path";
import type { SchemaElement, SchemaTree } from "hyparquet";
import { fileWriter, ParquetWriter } from "hyparquet-writer";
import { DockhandError } from "../../errors.ts";
import type { OnProgress } from "../../progress.ts";
import { EXPORTS_FOLDER } from "../export-formats.ts";
import { buildAtomically, reading, statOf } from "../files.ts";
import { openParquet, type Row } from "../tables/parquet.ts";
import { groupRows } from "../tables/sheet.ts";
import { type LanguageRow, readInfo } from "./dataset.ts";

/** For each episode, the labels that begin at each of its rows. Other episodes are copied as they are. */
export type Subtasks = Map<number, { row: number; label: string }[]>;

const text = (name: string): SchemaElement => ({
  name,
  type: "BYTE_ARRAY",
  converted_type: "UTF8",
  repetition_type: "OPTIONAL",
});
const list = (name: string, ...element: SchemaElement[]): SchemaElement[] => [
  { name, converted_type: "LIST", repetition_type: "OPTIONAL", num_children: 1 },
  { name: "list", repetition_type: "REPEATED", num_children: 1 },
  ...element,
];
const language = (name: string, ...timestamp: SchemaElement[]) =>
  list(
    name,
    { name: "element", repetition_type: "OPTIONAL", num_children: 5 + timestamp.length },
    ...["role", "content", "style"].map(text),
    ...timestamp,
    text("camera"),
    ...list("tool_calls", text("element")),
  );
const LANGUAGE_COLUMNS = {
  language_persistent: language("language_persistent", {
    name: "timestamp",
    type: "FLOAT",
    repetition_type: "OPTIONAL",
  }),
  language_events: language("language_events"),
};

/** Refuses a place that is taken, or that is inside the source. */
export async function checkTarget(dataset: string, target: string): Promise<void> {
  const way = relative(dataset, target);
  if (!/^\.\.([\\/]|$)|^[a-z]:/i.test(way) && !way.startsWith(EXPORTS_FOLDER + sep))
    throw new DockhandError(
      "unwritable-file",
      `${target} is inside the data set, which is never changed. Choose a folder beside it.`,
    );
  const existing = await statOf(target);
  if (existing && (!existing.isDirectory() || (await readdir(target)).length > 0))
    throw new DockhandError("unwritable-file", `${target} is not empty, so it is left alone. Choose a new folder.`);
}

export async function writeDataset(
  dataset: string,
  target: string,
  subtasks: Subtasks,
  onProgress?: OnProgress,
): Promise<void> {
  await checkTarget(dataset, target);
  const info = await readInfo(dataset);
  for (const name of Object.keys(LANGUAGE_COLUMNS))
    info.features[name] ??= { dtype: "language", shape: [1], names: null };
  const all = await reading(dataset, () => readdir(dataset, { recursive: true }));
  const files = all.filter(
    (file) => ![".git", ".cache", ".dockhand", "labels", EXPORTS_FOLDER].includes(file.split(sep)[0]),
  );
  await buildAtomically(resolve(target), async (draft) => {
    for (const [i, file] of files.entries()) {
      onProgress?.("Copying the data set", i, files.length);
      const [from, to] = [join(dataset, file), join(draft, file)];
      if (!(await reading(from, () => stat(from))).isFile()) continue;
      await mkdir(dirname(to), { recursive: true });
      // A shard that cannot be read has been reported, and is kept as it is.
      const shard = /^data[\\/].*\.parquet$/.test(file) && (await openParquet(from).catch(() => undefined));
      if (shard) await writeShard(shard, to, subtasks);
      else if (file === join("meta", "info.json")) await writeFile(to, `${JSON.stringify(info, null, 4)}\n`);
      else await copyFile(from, to, constants.COPYFILE_FICLONE);
    }
  });
}

/** With a row group for each episode. The metadata that describes the old columns is dropped. */
async function writeShard(
  { metadata, columns, groups }: Awaited<ReturnType<typeof openParquet>>,
  path: string,
  subtasks: Subtasks,
) {
  const flat = ({ element, children }: SchemaTree): SchemaElement[] => [element, ...children.flatMap(flat)];
  const schemas = new Map(columns.map((column) => [column.element.name, flat(column)]));
  for (const [name, schema] of Object.entries(LANGUAGE_COLUMNS)) if (!schemas.has(name)) schemas.set(name, schema);
  const schema = [{ ...metadata.schema[0], num_children: schemas.size }, ...[...schemas.values()].flat()];
  const writer = new ParquetWriter({ writer: fileWriter(path), schema, createdBy: "dockhand" });

  const rows: Row[] = [];
  for await (const group of groups({ utf8: false })) for (const row of group) rows.push(row);
  for (const [episode, places] of groupRows(rows.keys(), (row) => String(rows[row].episode_index))) {
    const frames = places.map((place) => rows[place]);
    const changes = subtasks.get(Number(episode));
    const earlier = (frames[0].language_persistent ?? []) as LanguageRow[];
    const entries = changes?.map(({ row, label }): LanguageRow => {
      return {
        role: "assistant",
        content: label,
        style: "subtask",
        timestamp: Number(frames[row].timestamp),
        camera: null,
        tool_calls: null,
      };
    });
    const persistent = entries && [...earlier.filter(({ style }) => style !== "subtask"), ...entries];
    const cell = (frame: Row, name: string) =>
      (name === "language_persistent" && persistent) || (frame[name] ?? (name in LANGUAGE_COLUMNS ? [] : null));
    const columnData = [...schemas.keys()].map((name) => ({ name, data: frames.map((frame) => cell(frame, name)) }));
    await writer.write({ columnData, rowGroupSize: frames.length });
  }
  await writer.finish();
}
