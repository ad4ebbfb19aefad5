import { join } from "node:path";
import { DockhandError } from "../errors.ts";
import { readJson, statOf } from "./files.ts";

/** The names of the recordings to test in each fold. */
export async function readSplits(path: string): Promise<string[][]> {
  const { folds } = Object(await readJson(path)) as { folds?: unknown };
  const isFold = (fold: unknown) => Array.isArray(fold) && fold.every((name) => typeof name === "string");
  if (Array.isArray(folds) && folds.every(isFold)) return folds;
  throw new DockhandError(
    "bad-document",
    `${path} should list the recordings to test in each fold: {"folds": [["run_1", "run_2"], ["run_3"]]}.`,
  );
}

/** The path of the folder's own splits.json, if it is a folder and has one. */
export async function findSplits(folder: string): Promise<string | undefined> {
  const path = join(folder, "splits.json");
  return (await statOf(path)) && path;
}
