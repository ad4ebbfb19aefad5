/** From sources to recordings with their labels. */
import { DockhandError, type ErrorCode } from "../errors.ts";
import { channelKey, createRenamer, createWantedTest } from "../recording/names.ts";
import type { Recording } from "../recording/recording.ts";
import { statOf } from "./files.ts";
import { findLabels, withLabels } from "./labels/find.ts";
import type { Format, Part, Reader, ReadOptions, Source } from "./reader.ts";
import { findSources } from "./sources.ts";

export type { ReadOptions, Source };
export { findSources };

const READERS: Record<Format, () => Promise<{ read: Reader }>> = {
  text: () => import("./csv/read.ts"),
  jsonl: () => import("./tables/jsonl.ts"),
  xlsx: () => import("./tables/xlsx.ts"),
  parquet: () => import("./tables/parquet.ts"),
  hdf5: () => import("./tables/hdf5.ts"),
  lerobot: () => import("./lerobot/read.ts"),
  log: () => import("./logs/read.ts"),
};

/** A recording that has been found, and can be read. */
export interface Entry {
  name: string;
  source: Source;
  /** Its number in a LeRobot data set. */
  episode?: number;
  /** The span file that comes before all other labels, whether or not it is there yet. */
  labelsPath: string;
  read(): Promise<Recording>;
}

/** Every recording in the given files and folders, each folder's in name order. */
export async function readRecordings(paths: string | string[], options: ReadOptions = {}): Promise<Recording[]> {
  const sources = await findSources([paths].flat());
  const recordings: Recording[] = [];
  for (const [i, source] of sources.entries()) {
    options.onProgress?.("Reading", i, sources.length);
    for (const entry of await openSource(source, options)) recordings.push(await entry.read());
  }
  if (recordings.length === 0) throw noRecordings([paths].flat());
  return recordings;
}

/** Why a source or a recording was left out. Plain data. */
export interface Failure {
  code: ErrorCode;
  message: string;
}

/** Returns a handler that lists what is one recording's own fault, and lets all else stop the work. */
export function keepFailure(failures: Failure[]): (error: unknown) => undefined {
  return (error) => {
    if (!(error instanceof DockhandError) || error.code === "unwritable-file") throw error;
    failures.push({ code: error.code, message: error.message });
  };
}

export function noRecordings(paths: string[]): DockhandError {
  return new DockhandError(
    "bad-recording",
    `No recordings in ${paths.join(", ")}: dockhand looks for ROS logs, LeRobot data sets, HDF5, Parquet, and tables of numbers.`,
  );
}

/** None if a file that was only found in a folder turns out to hold no recording. */
export async function openSource(source: Source, given: ReadOptions = {}): Promise<Entry[]> {
  const labelSource = given.labels && (await statOf(given.labels)) ? given.labels : undefined;
  const options = labelSource ? { ...given, labels: undefined } : given;
  const { read } = await READERS[source.format]();
  const parts = await read(source, options);
  if (parts.length === 0 && source.isNamed) throw noSignal(source.path);

  const readPart = async (part: Part) => {
    let recording = renamed(await part.read(), options.rename);
    // So that a message about a missing channel can list what else there is.
    if (source.format === "log" && !hasAll(recording, options.channels)) {
      const [whole] = await read(source, { ...options, channels: undefined });
      recording = renamed(await whole.read(), options.rename);
    }
    if (recording.channels.some(({ values }) => values.length > 0)) return recording;
    throw noSignal(parts.length > 1 ? `${part.name} in ${source.path}` : source.path, recording);
  };
  const labels = given.skipsLabelFiles ? [] : await findLabels(source, parts, labelSource);
  return parts.map((part, p) => ({
    name: part.name,
    source,
    episode: part.episode,
    labelsPath: labels[p]?.labelsPath ?? "",
    read: async () => (labels[p] ? withLabels(await readPart(part), labels[p]) : readPart(part)),
  }));
}

function noSignal(subject: string, { unread = [], repairs = [] }: Partial<Recording> = {}): DockhandError {
  const causes = [...repairs, ...(unread.length > 0 ? [`not read: ${unread.join(", ")}`] : [])];
  return new DockhandError(
    "bad-recording",
    `${subject} holds no numeric signal${causes.map((cause) => `; ${cause}`).join("")}.`,
  );
}

function hasAll({ channels }: Recording, patterns: string[] = []): boolean {
  return patterns.map(createWantedTest).every((isWanted) => channels.some(({ name }) => isWanted(name)));
}

/** A channel that is given another's name takes its place. */
function renamed(recording: Recording, pairs?: Record<string, string>): Recording {
  if (!pairs) return recording;
  const newName = createRenamer(pairs);
  const taken = new Map<string, string>();
  for (const { name } of recording.channels.filter(({ name }) => newName(name) !== name)) {
    const rival = taken.get(channelKey(newName(name)));
    if (rival)
      throw new DockhandError("bad-option", `In ${recording.name}, --rename gives ${rival} and ${name} the same name.`);
    taken.set(channelKey(newName(name)), name);
  }
  const channels = recording.channels
    .filter(({ name }) => newName(name) !== name || !taken.has(channelKey(name)))
    .map((channel) => ({ ...channel, name: newName(channel.name) }));
  return { ...recording, channels };
}
