/** The one worker pool. Results come in the tasks' order, and do not depend on the number of threads. */
import { DockhandError, type ErrorCode } from "../errors.ts";
import { range } from "../numeric/statistics.ts";
import type { OnProgress } from "../progress.ts";
import { type JobName, prepareJob, type ResultOf, type SetupOf, type TaskOf } from "./jobs.ts";

export type Reply<Result> = { result: Result } | { code: ErrorCode; message: string };

export interface PoolOptions {
  threads: number;
  /** What the tasks are called in the progress. */
  stage: string;
  onProgress?: OnProgress;
}

export async function runInPool<Name extends JobName>(
  name: Name,
  setup: SetupOf<Name>,
  tasks: TaskOf<Name>[],
  { threads, stage, onProgress }: PoolOptions,
): Promise<ResultOf<Name>[]> {
  const count = Math.min(threads, tasks.length);
  const { run, close } =
    count > 1
      ? await startWorkers(name, setup, count)
      : { run: await prepareJob(name, setup, onProgress), close: undefined };
  const results: ResultOf<Name>[] = [];
  let [next, done] = [0, 0];
  const feed = async () => {
    while (next < tasks.length) {
      const task = next++;
      onProgress?.(stage, done, tasks.length);
      results[task] = await run(tasks[task]);
      done++;
    }
  };
  try {
    await Promise.all(range(count).map(feed));
    return results;
  } finally {
    next = tasks.length;
    await close?.();
  }
}

async function startWorkers<Name extends JobName>(name: Name, setup: SetupOf<Name>, count: number) {
  const { Piscina } = await import("piscina");
  const filename = new URL("./worker.js", import.meta.url).href;
  const pool = new Piscina({ filename, workerData: { name, setup }, minThreads: count, maxThreads: count });
  const run = async (task: TaskOf<Name>): Promise<ResultOf<Name>> => {
    const reply: Reply<ResultOf<Name>> = await pool.run(task);
    if ("result" in reply) return reply.result;
    throw new DockhandError(reply.code, reply.message);
  };
  return { run, close: () => pool.destroy() };
}
