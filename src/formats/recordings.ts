/** From the paths that a user names to recordings with their labels. */
import { readdir, stat } from "node:fs/promises";
import { basename, dirname, extname, join, resolve } from "node:path";
import { DockhandError } from "../errors.ts";
import type { OnProgress } from "../progress.ts";
import { channelKey } from "../recording/names.ts";
import type { Recording } from "../recording/recording.ts";
import { parseCsv, type TableOptions } from "./csv/read.ts";
import { parseSpans } from "./csv/spans.ts";
import { reading, readText } from "./files.ts";

export interface ReadOptions extends TableOptions {
  /** From a channel's name in the file to the name that it should have. */
  rename?: Record<string, string>;
}

export interface Source {
  path: string;
  /** The file's name without its ending, and with its folder's before it if two files would be called the same. */
  name: string;
  /** False if it was only found in a folder, where a file that holds no recording is skipped. */
  isNamed: boolean;
}

const TABLE_ENDING = /\.(csv|tsv)$/i;
const TEXT_ENDING = /\.(txt|dat)$/i;
const SPAN_ENDING = /\.(labels|suggested)\.csv$/i;
/** How `segment --format samples` begins its files. */
export const PREDICTIONS = /^time,label,confidence,guard,alarm\r?\n/;

/** Every recording in the given files and folders, each folder's in name order. */
export async function readRecordings(
  paths: string | string[],
  options: ReadOptions & { onProgress?: OnProgress } = {},
): Promise<Recording[]> {
  const sources = await findSources([paths].flat());
  const recordings: Recording[] = [];
  for (const [i, source] of sources.entries()) {
    options.onProgress?.("Reading", i, sources.length);
    const recording = await readSource(source, options);
    if (recording) recordings.push(recording);
  }
  if (recordings.length === 0) throw noRecordings([paths].flat());
  return recordings;
}

export function noRecordings(paths: string[]): DockhandError {
  return new DockhandError(
    "bad-recording",
    `No recordings in ${paths.join(", ")}: dockhand looks for tables of numbers in .csv, .tsv, .txt and .dat files.`,
  );
}

export async function findSources(paths: string[]): Promise<Source[]> {
  const found = new Map<string, Source>();
  for (const path of paths) {
    const isFolder = (await reading(path, () => stat(path))).isDirectory();
    const entries = isFolder ? await reading(path, () => readdir(path, { withFileTypes: true })) : [];
    const inside = entries
      .filter((entry) => !entry.isDirectory() && mayBeRecording(entry.name))
      .map(({ name }) => join(path, name));
    // A shell's *.csv brings the span files along with their recordings.
    const files = isFolder ? inside.sort() : paths.length > 1 && SPAN_ENDING.test(path) ? [] : [path];
    for (const file of files)
      found.set(resolve(file), { path: file, name: basename(file, extname(file)), isNamed: !isFolder });
  }
  const sources = [...found.values()];
  const clashing = () => {
    const counts = new Map<string, number>();
    for (const { name } of sources) counts.set(name.toLowerCase(), 1 + (counts.get(name.toLowerCase()) ?? 0));
    return sources.filter(({ name }) => counts.get(name.toLowerCase()) !== 1);
  };
  for (const source of clashing()) source.name = `${basename(dirname(resolve(source.path)))}_${source.name}`;
  const still = clashing().map(({ path }) => path);
  if (still.length > 0)
    throw new DockhandError("bad-option", `These would have the same name, so rename one: ${still.join(", ")}.`);
  return sources;
}

function mayBeRecording(name: string): boolean {
  const isAside = /^(\.|~\$)|^(readme|licen[cs]e|notes)\b/i.test(name) || SPAN_ENDING.test(name);
  return !isAside && (TABLE_ENDING.test(name) || TEXT_ENDING.test(name));
}

/** Nothing if a file that was only found in a folder turns out to hold no recording. */
export async function readSource(
  { path, name, isNamed }: Source,
  options: ReadOptions = {},
): Promise<Recording | undefined> {
  if (SPAN_ENDING.test(path))
    throw new DockhandError("bad-recording", `${path} is a span file. Name the recording that it belongs to.`);
  const text = await readText(path);
  if (!isNamed && (PREDICTIONS.test(text) || (TEXT_ENDING.test(path) && isProse(text)))) return undefined;
  const recording = parseCsv(text, name, path, options);
  if (!recording && !isNamed && text.trim()) return undefined;
  if (!recording)
    throw new DockhandError("bad-recording", `${path} ${text.trim() ? "holds no numeric signal" : "is empty"}.`);
  return withSpanFile(renamed(recording, options.rename ?? {}), path);
}

function isProse(text: string): boolean {
  const end = text.slice(-4096);
  return end.replace(/\D/g, "").length < end.replace(/\s/g, "").length / 4;
}

function renamed(recording: Recording, rename: Record<string, string>): Recording {
  const names = new Map(Object.entries(rename).map(([from, to]) => [channelKey(from), to]));
  const taken = new Set(recording.channels.flatMap(({ name }) => names.get(channelKey(name)) ?? []).map(channelKey));
  const channels = recording.channels
    .filter(({ name }) => names.has(channelKey(name)) || !taken.has(channelKey(name)))
    .map((channel) => ({ ...channel, name: names.get(channelKey(channel.name)) ?? channel.name }));
  return { ...recording, channels };
}

async function withSpanFile(recording: Recording, path: string): Promise<Recording> {
  const spanPath = join(dirname(path), `${basename(path, extname(path))}.labels.csv`);
  if (!(await stat(spanPath).catch(() => undefined))) return recording;
  const repairs =
    recording.spans.length > 0 ? [`labels taken from ${basename(spanPath)}, not from the label column`] : [];
  return {
    ...recording,
    spans: parseSpans(await readText(spanPath), spanPath, recording),
    repairs: [...recording.repairs, ...repairs],
  };
}
