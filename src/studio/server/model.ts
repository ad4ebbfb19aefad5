import { readModel } from "../../formats/model.ts";
import type { TaskModel } from "../../segmentation/model.ts";
import { stampOf } from "./folder.ts";

let loaded: { stamp: string; model: TaskModel } | undefined;

/** Each thread reads a model's file once. */
export async function modelAt(path: string): Promise<TaskModel> {
  const stamp = await stampOf(path);
  if (loaded?.stamp !== stamp) loaded = { stamp, model: await readModel(path) };
  return loaded.model;
}
