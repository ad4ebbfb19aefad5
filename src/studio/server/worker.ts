import type { MessagePort } from "node:worker_threads";
import { DockhandError, type ErrorCode } from "../../errors.ts";
import { confined } from "../../formats/confinement.ts";
import * as cameras from "./tasks/cameras.ts";
import * as docking from "./tasks/docking.ts";
import * as exporting from "./tasks/exporting.ts";
import * as learning from "./tasks/learning.ts";
import * as reading from "./tasks/reading.ts";
import * as teaching from "./tasks/teaching.ts";

const tasks = { ...reading, ...cameras, ...exporting, ...learning, ...docking, ...teaching };
export type Tasks = typeof tasks;

/** An error loses its class on the way out of a thread, so a refusal travels as data. */
export type Outcome = { result: unknown } | { code: ErrorCode; message: string };

interface Job {
  task: keyof Tasks;
  input: never;
  port: MessagePort;
  folder: string;
}

export default async function perform({ task, input, port, folder }: Job): Promise<Outcome> {
  try {
    return {
      result: await confined(folder, () => tasks[task](input, (message: unknown) => port.postMessage(message))),
    };
  } catch (error) {
    if (error instanceof DockhandError) return { code: error.code, message: error.message };
    throw error;
  }
}
