import { workerData } from "piscina";
import { DockhandError } from "../errors.ts";
import { prepareJob } from "./jobs.ts";
import type { Reply } from "./pool.ts";

let job: ReturnType<typeof prepareJob> | undefined;

/** An error loses its class on the way out of a worker, so it travels as data. */
export default async function run(task: never): Promise<Reply<unknown>> {
  try {
    job ??= prepareJob(workerData.name, workerData.setup);
    return { result: await (await job)(task) };
  } catch (error) {
    if (error instanceof DockhandError) return { code: error.code, message: error.message };
    throw error;
  }
}
