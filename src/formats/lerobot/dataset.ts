/** What a LeRobot data set says of itself in its `meta` folder. Versions 2.0 to 3.0. */
import { join } from "node:path";
import { DockhandError } from "../../errors.ts";
import { readJson, statOf } from "../files.ts";
import { openParquet } from "../tables/parquet.ts";

export interface Info {
  codebase_version: string;
  fps?: number;
  features: Record<string, { dtype: string; shape?: number[]; names?: unknown }>;
}

/** An entry of the `language_persistent` column. One of style "subtask" holds until the next. */
export interface LanguageRow {
  role: string;
  content: string | null;
  style: string | null;
  timestamp: number;
  camera: null;
  tool_calls: null;
}

export async function readInfo(dataset: string): Promise<Info> {
  const path = join(dataset, "meta/info.json");
  const info = Object(await readJson(path));
  if (/^v[23]\./.test(info.codebase_version) && typeof info.features === "object" && info.features) return info;
  throw new DockhandError("bad-document", `${path} does not describe a LeRobot data set of version 2 or 3.`);
}

/** From `action.0` to `action.shoulder_pan.pos`, for each feature whose parts are named. */
export function partNames({ features }: Info): Map<string, string> {
  return new Map(
    Object.entries(features).flatMap(([feature, description]) => {
      // A list, a list in a list, or {"motors": [...]}.
      const { shape, names } = Object(description);
      const parts = Object.values(names ?? {}).flat();
      const isNamed = parts.every((part) => typeof part === "string") && new Set(parts).size === shape?.[0];
      return isNamed && shape.length === 1 ? parts.map((part, i) => [`${feature}.${i}`, `${feature}.${part}`]) : [];
    }),
  );
}

/** The names for a `subtask_index` column, as LeRobot 0.4 and 0.5 keep them. */
export async function readSubtaskNames(dataset: string): Promise<Map<number, string>> {
  const [path, names] = [join(dataset, "meta/subtasks.parquet"), new Map<number, string>()];
  if (!(await statOf(path))) return names;
  for await (const rows of (await openParquet(path)).groups({})) {
    for (const row of rows)
      names.set(Number(row.subtask_index), String(Object.values(row).find((value) => typeof value === "string")));
  }
  return names;
}
