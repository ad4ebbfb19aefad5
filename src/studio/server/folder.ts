import { createHash } from "node:crypto";
import { realpath, stat } from "node:fs/promises";
import { basename, join, sep } from "node:path";
import { DockhandError } from "../../errors.ts";
import { reading, statOf, writeAtomically } from "../../formats/files.ts";
import type { ReadOptions } from "../../formats/recordings.ts";

/** The folder that the studio is open on. */
export interface Folder {
  /** With every link resolved. */
  path: string;
  id: string;
  options: ReadOptions;
}

export async function openFolder(given: string, options: ReadOptions): Promise<Folder> {
  const path = await reading(given, () => realpath(given));
  if (!(await stat(path)).isDirectory())
    throw new DockhandError("bad-option", `${given} is a file. Name the folder that holds it.`);
  if (options.labels && (await statOf(options.labels))) {
    const cure = "Put the labels beside the recordings, or name a column or a topic";
    throw new DockhandError("bad-option", `The studio's edits would be hidden by --labels ${options.labels}. ${cure}.`);
  }
  return { path, id: createHash("sha256").update(path).digest("hex").slice(0, 16), options };
}

/** Where the studio keeps what is its own. */
export function ownFile({ path }: Folder, ...names: string[]): string {
  return join(path, ".dockhand", ...names);
}

/** Keeps a copy of what is about to be replaced, and gives its place. */
export async function keepReplaced(folder: Folder, path: string, content: string): Promise<string> {
  const copy = ownFile(folder, "replaced", new Date().toISOString().replaceAll(":", "."), basename(path));
  await writeAtomically(copy, content);
  return shortened(folder, copy);
}

/** A message or a path as the page shows it: from the folder down. */
export function shortened({ path }: Folder, text: string): string {
  return text.replaceAll(path + sep, "");
}

export function explain(folder: Folder, error: unknown): string {
  if (error instanceof DockhandError) return shortened(folder, error.message);
  console.error(error);
  return `dockhand failed, and its terminal has the details: ${shortened(folder, String(error))}`;
}

/** Changes whenever the file does. Empty if there is none. */
export async function stampOf(path: string): Promise<string> {
  const found = await statOf(path);
  return found ? `${found.ino} ${found.size} ${found.mtimeMs}` : "";
}
