/** Labels the recordings of one shard. A recording that fails costs the others nothing. */
import { type Destination, type Exported, exportRecording, TEXT_FORMATS } from "../formats/exports.ts";
import {
  type Entry,
  type Failure,
  keepFailure,
  openSource,
  type ReadOptions,
  type Source,
} from "../formats/recordings.ts";
import type { OnProgress } from "../progress.ts";
import type { TaskModel } from "../segmentation/model.ts";
import { farChannels, type Review, review } from "../segmentation/review.ts";
import { channelsFor, type SegmentOptions, segment } from "../segmentation/segment.ts";
import type { Shard } from "./shards.ts";

export interface LabelSetup {
  model: TaskModel;
  reading: Omit<ReadOptions, "onProgress">;
  labelling: SegmentOptions;
  /** Without one, each result comes back as text in `format`. */
  destination?: Destination;
  format: keyof typeof TEXT_FORMATS;
}

/** What is kept of a recording. Plain data. */
export interface Summary {
  source: Source;
  /** Among its source's recordings. */
  place: number;
  review: Review;
  hasAlarm: boolean;
  repairs: string[];
  exported?: Exported;
  text?: string;
}

export interface ShardResult {
  summaries: Summary[];
  failures: Failure[];
}

export async function labelEntry({ model, labelling }: LabelSetup, { read, episode }: Entry) {
  const recording = await read();
  const result = segment(model, recording, labelling);
  const far = farChannels(model, recording);
  return {
    recording,
    episode,
    channels: channelsFor(model, recording),
    result,
    far,
    review: review(model, recording, result, far),
  };
}

export function prepare(setup: LabelSetup, onProgress?: OnProgress) {
  const { destination, format } = setup;
  const reading = { ...setup.reading, skipsLabelFiles: destination?.format !== "lerobot", onProgress };
  // The shares of one large file come one after the other.
  let opened: { path: string; entries: Promise<Entry[]> } | undefined;

  async function summarise(entry: Entry, place: number): Promise<Summary> {
    const labelled = await labelEntry(setup, entry);
    const { recording, result, far, review } = labelled;
    const output = destination
      ? { exported: await exportRecording(destination, labelled) }
      : { text: TEXT_FORMATS[format](labelled) };
    return {
      source: entry.source,
      place,
      review,
      hasAlarm: result.alarms.length > 0,
      repairs: [...far, ...recording.repairs],
      ...output,
    };
  }

  async function labelSource(source: Source, { share, shares }: Shard): Promise<ShardResult> {
    const [summaries, failures]: [Summary[], Failure[]] = [[], []];
    if (opened?.path !== source.path) opened = { path: source.path, entries: openSource(source, reading) };
    const entries = await opened.entries.catch(keepFailure(share === 0 ? failures : []));
    for (let place = share; entries && place < entries.length; place += shares)
      await summarise(entries[place], place).then((summary) => summaries.push(summary), keepFailure(failures));
    return { summaries, failures };
  }

  // Only small sources share a shard. Taking them together hides the waits for the disk.
  return async (shard: Shard): Promise<ShardResult> => {
    const each = await Promise.all(shard.sources.map((source) => labelSource(source, shard)));
    return {
      summaries: each.flatMap(({ summaries }) => summaries),
      failures: each.flatMap(({ failures }) => failures),
    };
  };
}
