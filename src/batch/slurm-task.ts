/** What each task of a Slurm array runs. A shard's result is written last, so that it stands for all its outputs. */
import { resolve } from "node:path";
import { readJson, writeAtomically } from "../formats/files.ts";
import { readModel } from "../formats/model.ts";
import { prepare } from "./label.ts";
import type { TaskFile } from "./slurm.ts";

const { cwd, modelPath, setup, shards } = (await readJson(resolve(process.argv[2]))) as TaskFile;
process.chdir(cwd);
const label = prepare({ ...setup, model: await readModel(modelPath) });
for (const { shard, resultPath } of shards) await writeAtomically(resultPath, JSON.stringify(await label(shard)));
