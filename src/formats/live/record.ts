/** Writes what a monitor sees to MCAP as it comes, under names that read back as the model's channels. */
import { DockhandError } from "../../errors.ts";
import type { MonitorEvent } from "../../segmentation/monitor.ts";
import { statOf } from "../files.ts";
import { type WriteMessage, writeMcap } from "../mcap/write.ts";

export interface Recorder {
  row(nanoseconds: bigint, values: ArrayLike<number>): void;
  event(nanoseconds: bigint, event: MonitorEvent): void;
  /** Resolves when all so far has been taken, for a source that can wait. */
  drained(): Promise<void>;
}

/** A disk that falls this far behind will not catch up. */
const MOST_WAITING = 200_000;
/** The gap put between two runs whose clock went back. */
const SEAM_NANOSECONDS = 1_000_000n;
const EVENT_FIELDS = { event: "string", label: "string", message: "string" } as const;

/** The file appears when `follow` ends, with all that it recorded, even if it failed. */
export async function recording(
  path: string,
  channels: string[],
  follow: (recorder: Recorder) => Promise<void>,
): Promise<void> {
  if (!path.toLowerCase().endsWith(".mcap")) throw new DockhandError("bad-option", `${path} must end in .mcap.`);
  if (await statOf(path))
    throw new DockhandError(
      "unwritable-file",
      `${path} exists, and a recording cannot be made again. Choose another name.`,
    );
  let outcome: Promise<void> = Promise.resolve();
  await writeMcap(path, async (addTopic) => {
    const topics: { write: WriteMessage; fields: Field[] }[] = [];
    for (const [topic, fields] of byTopic(channels)) {
      const types = Object.fromEntries(fields.map(({ name }) => [name, "number" as const]));
      topics.push({ write: await addTopic(topic, "dockhand/Samples", types), fields });
    }
    const writeEvent = await addTopic("/dockhand/events", "dockhand/Event", EVENT_FIELDS);
    const { add, drained } = createQueue(path);
    let [shift, last] = [0n, 0n];
    // A log's times are unsigned, and must not go back.
    const onward = (nanoseconds: bigint, moves: boolean) => {
      if (nanoseconds + shift < last) {
        if (!moves) return last;
        shift = last + SEAM_NANOSECONDS - nanoseconds;
      }
      if (moves) last = nanoseconds + shift;
      return nanoseconds + shift;
    };
    outcome = follow({
      drained,
      row(nanoseconds, values) {
        const time = onward(nanoseconds, true);
        for (const { write, fields } of topics) {
          const present = fields.filter(({ column }) => Number.isFinite(values[column]));
          const message = Object.fromEntries(present.map(({ name, column }) => [name, values[column]]));
          if (present.length > 0) add(() => write(time, message));
        }
      },
      event(nanoseconds, { event, label, alarm }) {
        const time = onward(nanoseconds, false);
        add(() => writeEvent(time, { event, label, message: alarm?.message ?? "" }));
      },
    });
    await outcome.catch(() => {});
    await drained();
    // What could not even begin leaves no file.
    if (last === 0n) await outcome;
  });
  await outcome;
}

interface Field {
  name: string;
  column: number;
}

function byTopic(channels: string[]): Map<string, Field[]> {
  const topics = new Map<string, Field[]>();
  for (const [column, channel] of channels.entries()) {
    const [, topic = "/signals", name = channel] = /^(\/[^.]+)\.(.+)$/s.exec(channel) ?? [];
    topics.set(topic, [...(topics.get(topic) ?? []), { name, column }]);
  }
  return topics;
}

/** Runs writes one after another. A failure is thrown by the next call. */
function createQueue(path: string) {
  let [tail, waiting] = [Promise.resolve(), 0];
  let failure: { cause: unknown } | undefined;
  return {
    drained: () => tail,
    add(write: () => Promise<void>): void {
      if (failure) throw failure.cause;
      if (++waiting > MOST_WAITING)
        throw new DockhandError("unwritable-file", `${path} cannot be written as fast as the samples come.`);
      tail = tail.then(write).then(() => void waiting--);
      tail.catch((cause) => {
        failure = { cause };
      });
    },
  };
}
