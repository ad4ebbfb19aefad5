/** From the paths that a user names to the files and folders that hold recordings. */
import type { Dirent } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { DockhandError } from "../errors.ts";
import { byName } from "../recording/order.ts";
import { EXPORTS_FOLDER } from "./export-formats.ts";
import { reading, statOf } from "./files.ts";
import type { Format, Source } from "./reader.ts";

const ENDINGS: [Format, RegExp][] = [
  ["text", /\.(csv|tsv|txt|dat)$/i],
  ["jsonl", /\.(jsonl|ndjson)$/i],
  ["xlsx", /\.xlsx$/i],
  ["parquet", /\.parquet$/i],
  ["hdf5", /\.(hdf5|h5)$/i],
  ["log", /\.((mcap|db3)(\.zstd?)?|bag(\.active)?)$/i],
];
const SPAN_FILE = /\.(labels|suggested)\.(csv|txt)$/i;
const ASIDE = /^(\.|~\$)|^(readme|licen[cs]e|notes)\b|\.(labels|suggested)\.\w+$/i;
/** What Label Studio calls its exports. */
export const PROJECT_EXPORT = /^project-\d+-at-.*\.(json|csv|tsv)$/;
const ASIDE_FOLDER = /^(\.|node_modules$|labels$|transcriptions$|videos?$)/i;
const DEEPEST = 4;

/** Nothing for a file that is passed over in a folder. */
export function formatOf(name: string): Format | undefined {
  return ASIDE.test(name) || PROJECT_EXPORT.test(name)
    ? undefined
    : ENDINGS.find(([, ending]) => ending.test(name))?.[0];
}

export function stemOf(path: string): string {
  return basename(path).replace(ENDINGS.find(([, ending]) => ending.test(path))?.[1] ?? /(?<=.)\.\w+$/, "");
}

export async function findSources(paths: string[]): Promise<Source[]> {
  const found = new Map<string, Source>();
  for (const path of paths) {
    // A shell's *.csv brings the files of labels along with their recordings.
    if (paths.length > 1 && (SPAN_FILE.test(path) || PROJECT_EXPORT.test(basename(path)))) continue;
    const isFolder = (await reading(path, () => stat(path))).isDirectory();
    for (const source of isFolder ? await sourcesIn(path, 0) : [await namedFile(path)])
      found.set(resolve(source.path), source);
  }
  return withDistinctNames([...found.values()]);
}

async function namedFile(path: string): Promise<Source> {
  if (SPAN_FILE.test(path))
    throw new DockhandError("bad-recording", `${path} is a span file. Name the recording that it belongs to.`);
  const format = ENDINGS.find(([, ending]) => ending.test(path))?.[0] ?? "text";
  const root = join(path, "../../..");
  const isShard = format === "parquet" && basename(resolve(path, "../..")) === "data" && (await isDataset(root));
  return { ...(isShard ? shardOf(root, path) : { path, format, name: stemOf(path) }), isNamed: true };
}

/** Logs and data sets that are folders count as files. Other folders are only looked into if there is nothing else. */
async function sourcesIn(folder: string, depth: number): Promise<Source[]> {
  const whole = await asOneSource(folder, depth);
  if (whole) return whole;
  const entries = await entriesOf(folder);
  const [sources, folders]: [Source[], string[]] = [[], []];
  for (const entry of entries) {
    const [path, format] = [join(folder, entry.name), formatOf(entry.name)];
    const isFolder = entry.isSymbolicLink() ? (await statOf(path))?.isDirectory() : entry.isDirectory();
    if (!isFolder && format) sources.push({ path, format, name: stemOf(path), isNamed: false });
    if (!isFolder || ASIDE_FOLDER.test(entry.name) || entry.name === EXPORTS_FOLDER || depth >= DEEPEST) continue;
    // JIGSAWS and its like keep tables of scores beside this folder.
    if (entry.name === "kinematics") return sourcesIn(path, depth + 1);
    const inner = await asOneSource(path, depth + 1).catch(() => []);
    if (inner) for (const source of inner) sources.push(source);
    else folders.push(path);
  }
  if (sources.length > 0) return sources;
  return (await Promise.all(folders.map((path) => sourcesIn(path, depth + 1)))).flat();
}

async function asOneSource(folder: string, depth: number): Promise<Source[] | undefined> {
  if (await isDataset(folder)) {
    const data = join(folder, "data");
    const files = (await reading(data, () => readdir(data, { recursive: true }))).filter(
      (file) => formatOf(basename(file)) === "parquet",
    );
    return files.sort(byName).map((file) => shardOf(folder, join(data, file)));
  }
  const names = (await entriesOf(folder)).map(({ name }) => name);
  const [name, logs] = [basename(resolve(folder)), names.filter((each) => formatOf(each) === "log")];
  // A recorder that was killed leaves NAME/NAME_0.mcap and no metadata.
  const isUnfinished = logs.includes(`${name}_0.mcap`) || logs.includes(`${name}_0.db3`);
  const isBag = logs.length > 0 && (names.includes("metadata.yaml") || (isUnfinished && logs.length === 1));
  return isBag ? [{ path: folder, format: "log", name, isNamed: depth === 0 }] : undefined;
}

async function entriesOf(folder: string): Promise<Dirent[]> {
  const entries = await reading(folder, () => readdir(folder, { withFileTypes: true }));
  return entries.sort((a, b) => (a.name < b.name ? -1 : 1));
}

async function isDataset(folder: string): Promise<boolean> {
  return (await statOf(join(folder, "meta/info.json"))) !== undefined;
}

function shardOf(dataset: string, path: string): Source {
  return { path, format: "lerobot", name: "episode", isNamed: false, dataset };
}

/** A data set's shards share their name, to which each episode adds its number. */
function withDistinctNames(sources: Source[]): Source[] {
  const owner = ({ dataset, path }: Source) => resolve(dataset ?? path);
  const clashing = () => {
    const owners = new Map<string, Set<string>>();
    for (const source of sources) {
      const key = source.name.toLowerCase();
      owners.set(key, (owners.get(key) ?? new Set<string>()).add(owner(source)));
    }
    return sources.filter(({ name }) => owners.get(name.toLowerCase())?.size !== 1);
  };
  for (const source of clashing())
    source.name = `${basename(source.dataset ? owner(source) : dirname(owner(source)))}_${source.name}`;
  for (const source of clashing().filter(({ dataset }) => !dataset))
    source.name = basename(source.path).replaceAll(".", "_");
  const still = [...new Set(clashing().map(({ dataset, path }) => dataset ?? path))];
  if (still.length > 0)
    throw new DockhandError("bad-option", `These would have the same name, so rename one: ${still.join(", ")}.`);
  return sources;
}
