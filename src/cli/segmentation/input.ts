import { DockhandError } from "../../errors.ts";
import { type Failure, noRecordings, type ReadOptions, readRecordings } from "../../formats/recordings.ts";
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

/** Names the recordings that failed, with exit status 1. If all did, that is bad input, and the first cause is thrown. */
export function settleFailures(failures: Failure[], handled: number, paths: string[]): void {
  if (handled === 0)
    throw failures.length > 0 ? new DockhandError(failures[0].code, failures[0].message) : noRecordings(paths);
  if (failures.length === 0) return;
  for (const message of new Set(failures.map((failure) => failure.message))) note(message);
  note(`${handled} done, ${failures.length} failed.`);
  process.exitCode = 1;
}
