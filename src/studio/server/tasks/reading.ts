import { DockhandError } from "../../../errors.ts";
import { openSource, type ReadOptions, type Source } from "../../../formats/recordings.ts";
import { inTimeOrder, type Recording, timeRange, usualInterval } from "../../../recording/recording.ts";
import { stampOf } from "../folder.ts";

export type Found = { name: string; labelsPath: string; labelsStamp: string; episode?: number } & (
  | { recording: Recording; range: [number, number]; interval: number }
  | { error: string }
);

/** Reads each recording of a source, or just the one named. */
export async function read(
  { source, options, only }: { source: Source; options: ReadOptions; only?: string },
  send: (found: Found) => void,
): Promise<void> {
  for (const entry of await openSource(source, options)) {
    const { name, labelsPath, episode } = entry;
    if (only !== undefined && name !== only) continue;
    const labelsStamp = await stampOf(labelsPath);
    try {
      const recording = await entry.read();
      const [first, last] = timeRange(recording);
      if (!(last >= first)) throw new DockhandError("bad-recording", `${name} has no samples.`);
      const interval = usualInterval(inTimeOrder(recording.rowTimes));
      send({ name, labelsPath, labelsStamp, episode, recording, range: [first, last + interval], interval });
    } catch (error) {
      if (!(error instanceof DockhandError)) throw error;
      send({ name, labelsPath, labelsStamp, error: error.message });
    }
  }
}
