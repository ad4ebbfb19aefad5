import type { TaskModel } from "../segmentation/model.ts";
import { modelFromJson, modelToJson } from "../segmentation/stored.ts";
import { readJson, writeAtomically } from "./files.ts";

export async function readModel(path: string): Promise<TaskModel> {
  return modelFromJson(await readJson(path), path);
}

export function writeModel(path: string, model: TaskModel): Promise<void> {
  return writeAtomically(path, modelToJson(model));
}
