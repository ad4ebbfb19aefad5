/** Keeps a piece of work's reading and writing inside one folder, wherever links and names in its files point. */
import { AsyncLocalStorage } from "node:async_hooks";
import { lstat, realpath } from "node:fs/promises";
import { dirname, isAbsolute, relative, resolve, sep } from "node:path";
import { DockhandError } from "../errors.ts";

const bounds = new AsyncLocalStorage<string>();

/** While `work` runs, `reading` and `writeAtomically` refuse any path outside `folder`, which must be a real path. */
export function confined<T>(folder: string, work: () => T): T {
  return bounds.run(folder, work);
}

export async function checkConfined(path: string): Promise<void> {
  const folder = bounds.getStore();
  if (folder === undefined) return;
  // A file that is yet to be made lies wherever its nearest existing folder does.
  let existing = resolve(path);
  while (existing !== dirname(existing) && !(await lstat(existing).catch(() => undefined)))
    existing = dirname(existing);
  const way = await realpath(existing).then(
    (real) => relative(folder, real),
    () => "..",
  );
  if (way.split(sep)[0] !== ".." && !isAbsolute(way)) return;
  throw new DockhandError(
    "unreadable-file",
    `${relative(folder, path)} leads out of the opened folder, or nowhere, so it is left alone. Copy the file in.`,
  );
}
