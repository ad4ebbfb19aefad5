import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { afterAll } from "vitest";

export const root = resolve(import.meta.dirname, "..");

/** Real recordings and pictures, which only the external tests may use. */
export const sharedData = process.env.DOCKHAND_DATA ?? resolve(root, "../shared/data");

/** Runs the built command line. */
export function dockhand(...args) {
  const main = join(root, "dist/cli/main.js");
  return spawnSync(process.execPath, [main, ...args.map(String)], { encoding: "utf8", maxBuffer: 2 ** 28 });
}

/** Call at the top of a test file. Returns a maker of empty folders, all removed after that file's tests. */
export function scratchFolders() {
  const parent = mkdtempSync(join(tmpdir(), "dockhand-"));
  afterAll(() => rmSync(parent, { recursive: true, force: true }));
  return () => mkdtempSync(join(parent, "case-"));
}
