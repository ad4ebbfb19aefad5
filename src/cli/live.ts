// What the commands that run until they are stopped share.
import { globalAgent } from "node:http";
import type { Link } from "../ros/link.ts";
import { note } from "./terminal.ts";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];

/** Ctrl-C and its like abort the signal instead of ending the process, so that `work` can stop in good order. */
export async function interruptibly<T>(
  work: (signal: AbortSignal) => Promise<T>,
  moreSignals: string[] = [],
): Promise<T> {
  const names = [...SIGNALS, ...moreSignals];
  const interruption = new AbortController();
  const abort = () => interruption.abort();
  // A terminal that has been closed cannot be written to, which must not cut the stopping short.
  process.stderr.on("error", abort);
  for (const name of names) process.on(name, abort);
  try {
    return await work(interruption.signal);
  } finally {
    for (const name of names) process.off(name, abort);
  }
}

export async function withLink<T>(address: string, name: string, work: (link: Link) => Promise<T>): Promise<T> {
  try {
    const link = await (await import("../ros/link.ts")).Link.open(address, name);
    link.onChange = (trouble) =>
      note(trouble ? `Lost ${link.place}: ${trouble}. Trying again.` : `Connected to ${link.place} again.`);
    try {
      return await work(link);
    } finally {
      await link.close();
    }
  } finally {
    // A call to a ROS 1 peer that never answers would keep the process for ever.
    setTimeout(() => globalAgent.destroy(), 1000).unref();
  }
}
