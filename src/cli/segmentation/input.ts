import { DockhandError } from "../../errors.ts";
import {
  type Entry,
  findSources,
  noRecordings,
  openSource,
  type ReadOptions,
  readRecordings,
  type Source,
} from "../../formats/recordings.ts";
import type { Recording } from "../../recording/recording.ts";
import { note, showProgress } from "../terminal.ts";

const MOST_REPAIRS_SHOWN = 6;

export function noteRepairs(recordings: Pick<Recording, "name" | "repairs">[]): void {
  const lines = recordings.flatMap(({ name, repairs }) => repairs.map((repair) => `${name}: ${repair}`));
  for (const line of lines.slice(0, MOST_REPAIRS_SHOWN)) note(line);
  if (lines.length > MOST_REPAIRS_SHOWN)
    note(`${lines.length - MOST_REPAIRS_SHOWN} more repairs: \`dockhand inspect\` lists them.`);
}

export async function readAll(paths: string[], options: ReadOptions): Promise<Recording[]> {
  const recordings = await readRecordings(paths, { ...options, onProgress: showProgress });
  noteRepairs(recordings);
  return recordings;
}

/**
 * Reads and handles one recording at a time. Those that fail are named at the end, with exit status 1, and cost the
 * others nothing. If all fail, that is bad input, and the first cause is thrown.
 */
export async function forEachRecording(
  paths: string[],
  options: ReadOptions & { stage: string; check?: (sources: Source[]) => Promise<void> },
  handle: (recording: Recording, entry: Entry) => Promise<void> | void,
): Promise<void> {
  const sources = await findSources(paths);
  await options.check?.(sources);
  const failures: DockhandError[] = [];
  let handled = 0;
  const keepFailure = (error: unknown) => {
    if (!(error instanceof DockhandError) || error.code === "unwritable-file") throw error;
    failures.push(error);
  };
  for (const [i, source] of sources.entries()) {
    showProgress(options.stage, i, sources.length);
    for (const entry of (await openSource(source, { ...options, onProgress: showProgress }).catch(keepFailure)) ?? []) {
      await entry
        .read()
        .then((recording) => handle(recording, entry))
        .then(() => handled++, keepFailure);
    }
  }
  if (handled === 0) throw failures[0] ?? noRecordings(paths);
  for (const { message } of failures) note(message);
  if (failures.length > 0) process.exitCode = 1;
}
