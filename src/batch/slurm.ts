/** Runs the shards that are still missing as a Slurm job array, over a file system that the nodes share. */
import { execFile } from "node:child_process";
import { hash } from "node:crypto";
import { readdir, rm } from "node:fs/promises";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { DockhandError } from "../errors.ts";
import { type Destination, exportPath } from "../formats/exports.ts";
import { readJson, statOf, writeAtomically } from "../formats/files.ts";
import { range } from "../numeric/statistics.ts";
import type { OnProgress } from "../progress.ts";
import { modelToJson } from "../segmentation/stored.ts";
import type { LabelSetup, ShardResult } from "./label.ts";
import type { Shard } from "./shards.ts";

const POLL = { firstSeconds: 0.5, longestSeconds: 30, mostFailures: 20 };

/** One array task's work. */
export interface TaskFile {
  cwd: string;
  modelPath: string;
  setup: Omit<LabelSetup, "model">;
  shards: { shard: Shard; resultPath: string }[];
}

export interface SlurmOptions {
  /** The most tasks in the array. */
  tasks: number;
  onProgress?: OnProgress;
  onNote?: (text: string) => void;
}

/** A shard that never finished comes back as a failure for each of its sources. */
export async function runOnSlurm(
  setup: LabelSetup & { destination: Destination },
  shards: Shard[],
  options: SlurmOptions,
): Promise<ShardResult[]> {
  const { model, ...rest } = setup;
  const folder = `${resolve(setup.destination.folder)}.shards`;
  const { version } = createRequire(import.meta.url)("../../package.json");
  const modelText = modelToJson(model);
  const run = hash("sha256", JSON.stringify([version, process.cwd(), rest]) + modelText);
  const planned = shards.map((shard) => ({
    shard,
    resultPath: join(folder, "done", `${hash("sha256", run + JSON.stringify(shard))}.json`),
  }));

  const results: (ShardResult | undefined)[] = [];
  for (const { resultPath } of planned) results.push(await stillWhole(resultPath, setup.destination));
  const missing = planned.filter((_, s) => !results[s]);
  options.onNote?.(`${planned.length - missing.length} of ${planned.length} shards are done already.`);
  if (missing.length === 0) return results as ShardResult[];

  // Each submission has files of its own, so that one which is still queued is not disturbed.
  const submission = join(folder, new Date().toISOString().replaceAll(":", "-"));
  const [modelPath, tasks] = [join(submission, "model.json"), Math.min(options.tasks, missing.length)];
  await writeAtomically(modelPath, modelText);
  for (const { resultPath } of missing) await rm(resultPath, { force: true });
  for (const task of range(tasks)) {
    const own = missing.slice(
      Math.floor((task * missing.length) / tasks),
      Math.floor(((task + 1) * missing.length) / tasks),
    );
    await writeAtomically(
      join(submission, `${task}.json`),
      JSON.stringify({ cwd: process.cwd(), modelPath, setup: rest, shards: own } satisfies TaskFile),
    );
  }
  const job = await submit(submission, tasks);
  options.onNote?.(`Slurm job ${job}: ${missing.length} shards in ${tasks} tasks, with logs in ${submission}.`);
  await waitFor(job, async () => {
    const done = new Set(
      (await readdir(join(folder, "done")).catch(() => [])).map((name) => join(folder, "done", name)),
    );
    options.onProgress?.(
      "Shards on Slurm",
      missing.filter(({ resultPath }) => done.has(resultPath)).length,
      missing.length,
    );
  });

  for (const [s, { shard, resultPath }] of planned.entries()) {
    const share = shard.shares > 1 ? `Part ${shard.share + 1} of ${shard.shares} of ` : "";
    const failures = shard.sources.map(({ path }) => ({
      code: "unfinished" as const,
      message: `${share}${path} was not labelled: its Slurm task did not finish. Run the same command again.`,
    }));
    results[s] ??= (await readResult(resultPath)) ?? { summaries: [], failures };
  }
  return results as ShardResult[];
}

async function readResult(path: string): Promise<ShardResult | undefined> {
  return (await statOf(path)) && ((await readJson(path).catch(() => undefined)) as ShardResult | undefined);
}

/** A shard is done again if one of its outputs has gone, or if a file could not be reached, which may have passed. */
async function stillWhole(path: string, destination: Destination): Promise<ShardResult | undefined> {
  const result = await readResult(path);
  if (!result || result.failures.some(({ code }) => code === "unreadable-file")) return undefined;
  if (destination.format === "lerobot") return result;
  const outputs = await Promise.all(result.summaries.map(({ review }) => statOf(exportPath(destination, review.name))));
  return outputs.every(Boolean) ? result : undefined;
}

async function submit(folder: string, tasks: number): Promise<string> {
  const quoted = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;
  const program = [process.execPath, fileURLToPath(new URL("./slurm-task.js", import.meta.url))].map(quoted).join(" ");
  await writeAtomically(join(folder, "task.sh"), `#!/bin/sh\nexec ${program} "$SLURM_ARRAY_TASK_ID.json"\n`);
  const args = [
    "--parsable",
    "--job-name=dockhand",
    `--array=0-${tasks - 1}`,
    `--chdir=${folder}`,
    "--output=%a.log",
    join(folder, "task.sh"),
  ];
  try {
    return (await promisify(execFile)("sbatch", args)).stdout.trim().split(";")[0];
  } catch (cause) {
    const { code, stderr } = cause as { code?: string; stderr?: string };
    const reason =
      code === "ENOENT" ? "there is no sbatch here. Run this on a login node, or leave out --slurm." : stderr?.trim();
    throw new DockhandError("bad-option", `Cannot submit to Slurm: ${reason}`, { cause });
  }
}

/** Ctrl-C cancels the job. What is done stays done. */
async function waitFor(job: string, onPoll: () => Promise<void>): Promise<void> {
  const cancel = () => execFile("scancel", [job], () => process.exit(130));
  process.once("SIGINT", cancel);
  try {
    for (let [seconds, failures] = [POLL.firstSeconds, 0]; ; seconds = Math.min(1.1 * seconds, POLL.longestSeconds)) {
      await sleep(1000 * seconds);
      await onPoll();
      const { stdout, stderr, code } = await promisify(execFile)("squeue", [
        "--noheader",
        "--format=%i",
        `--jobs=${job}`,
      ]).catch((error) => error);
      // Slurm forgets a job some minutes after its end.
      if (code ? /Invalid job id/.test(stderr) : stdout.trim() === "") return;
      failures = code ? failures + 1 : 0;
      if (failures > POLL.mostFailures)
        throw new DockhandError(
          "unfinished",
          `Lost sight of Slurm job ${job}: ${stderr?.trim()} When it ends, run the same command again.`,
        );
    }
  } finally {
    process.off("SIGINT", cancel);
  }
}
