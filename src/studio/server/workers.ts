/** Runs slow work in threads, so that saving a label never waits for it. */
import { MessageChannel, receiveMessageOnPort } from "node:worker_threads";
import { Piscina } from "piscina";
import { DockhandError } from "../../errors.ts";
import type { Folder } from "./folder.ts";
import type { Outcome, Tasks } from "./worker.ts";

type Input<K extends keyof Tasks> = Parameters<Tasks[K]>[0];
type Message<K extends keyof Tasks> = Parameters<Tasks[K]>[1] extends ((message: infer M) => void) | undefined
  ? M
  : never;

/** One each for reading, training, a mission, and what the page has just asked for. */
const THREADS = 4;

export class Workers {
  private readonly pool: Piscina;
  private readonly folder: Folder;

  constructor(folder: Folder) {
    const filename = new URL("./worker.js", import.meta.url).href;
    this.pool = new Piscina({ filename, minThreads: 1, maxThreads: THREADS, idleTimeout: 120_000 });
    this.folder = folder;
  }

  /** `signal` ends the thread at once, so a task that it can stop must write no file. */
  async run<K extends keyof Tasks>(
    task: K,
    input: Input<K>,
    { signal, onMessage = () => {} }: { signal?: AbortSignal; onMessage?: (message: Message<K>) => void } = {},
  ): Promise<Awaited<ReturnType<Tasks[K]>>> {
    const { port1, port2: port } = new MessageChannel();
    port1.on("message", onMessage);
    try {
      const job = { task, input, port, folder: this.folder.path };
      const outcome: Outcome = await this.pool.run(job, { signal, transferList: [port] });
      // The result can overtake the last messages.
      for (let late = receiveMessageOnPort(port1); late; late = receiveMessageOnPort(port1)) onMessage(late.message);
      if ("code" in outcome) throw new DockhandError(outcome.code, outcome.message);
      return outcome.result as Awaited<ReturnType<Tasks[K]>>;
    } finally {
      port1.close();
    }
  }

  close(): Promise<void> {
    return this.pool.destroy();
  }
}
