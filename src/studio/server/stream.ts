/** The latest events that `dockhand monitor` has piped in. */
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import * as z from "zod";
import type { StreamEvent, StreamUpdate } from "../protocol.ts";

const MOST_EVENTS = 20_000;

const eventSchema = z.object({
  // `time` is as the source writes it, in any unit or as a date.
  time: z.number().optional().catch(undefined),
  seconds: z.number().optional(),
  event: z.string().max(100),
  label: z.string().max(1000).nullish(),
  confidence: z.number().nullish(),
  guard: z.number().nullish(),
  message: z.string().max(2000).nullish(),
});

/** Returns a function that gives the events after the first `seen`. */
export function followStream(input: Readable): (seen: number) => StreamUpdate {
  const events: StreamEvent[] = [];
  let [count, skipped, shift, hasEnded, heard] = [0, 0, 0, false, performance.now()];
  createInterface({ input })
    .on("close", () => (hasEnded = true))
    .on("line", (line) => {
      try {
        const { time = Number.NaN, seconds = time, ...event } = eventSchema.parse(JSON.parse(line));
        if (Number.isNaN(seconds)) throw new Error("no time");
        const last = events.at(-1) ?? { time: -Infinity, event: "" };
        // A run whose clock starts again is drawn after the one before.
        if (last.event === "restart") shift = Math.max(shift, last.time - seconds);
        events.push({ ...event, time: Math.max(seconds + shift, last.time) });
        [count, heard] = [count + 1, performance.now()];
      } catch {
        if (line.trim()) skipped++;
      }
      if (events.length >= 2 * MOST_EVENTS) events.splice(0, MOST_EVENTS);
    });
  return (seen) => ({
    events: seen === count ? [] : events.slice(-Math.min(seen < count ? count - seen : count, MOST_EVENTS)),
    count,
    quietSeconds: (performance.now() - heard) / 1000,
    hasEnded,
    skipped,
  });
}
