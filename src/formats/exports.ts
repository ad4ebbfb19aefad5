/** Labels, written where other tools can use them. */
import { join } from "node:path";
import { DockhandError } from "../errors.ts";
import type { OnProgress } from "../progress.ts";
import { type Channel, labelsAt, type Recording } from "../recording/recording.ts";
import type { Review } from "../segmentation/review.ts";
import type { Segmentation } from "../segmentation/segment.ts";
import { formatRows, PREDICTIONS } from "./csv/write.ts";
import { CONFIRMED_ENDINGS, ENDINGS, type ExportFormat } from "./export-formats.ts";
import { checkReplaceable, writeAtomically } from "./files.ts";
import { formatConfiguration, formatTask } from "./labels/label-studio-task.ts";
import { formatSpans } from "./labels/spans.ts";
import type { Source } from "./reader.ts";

export interface Labelled {
  recording: Recording;
  /** Its number, if it is from a LeRobot data set. */
  episode?: number;
  /** Those that the labels were told from. */
  channels: Channel[];
  result: Segmentation;
  review: Review;
}

/** What `finishExport` needs of each recording. Plain data. */
export interface Exported {
  episode?: number;
  /** The rows at which labels begin. */
  changes?: { row: number; label: string }[];
}

export interface Destination {
  format: ExportFormat;
  folder: string;
  /** Whether an episode's own sub-tasks give way to the new ones. */
  overwrite?: boolean;
  isConfirmed?: boolean;
}

const round = (value: number) => Math.round(1e4 * value) / 1e4;

export const TEXT_FORMATS = {
  spans: ({ recording, result }: Labelled) => formatSpans(result.spans, recording.clock),
  samples: ({ recording, result: { labels, confidence, guard, alarm } }: Labelled) =>
    formatRows(recording, { label: labels, confidence: confidence.map(round), guard: guard.map(round), alarm }),
  json: ({ recording, result: { spans, alarms }, review }: Labelled) =>
    `${JSON.stringify({ ...review, originNanoseconds: String(recording.clock.originNanoseconds), spans, alarms })}\n`,
  "label-studio": ({ recording, channels, result, review }: Labelled) =>
    formatTask(recording, channels, result.spans, review.score / 100),
};

export function exportPath({ format, folder, isConfirmed }: Destination, name: string): string {
  return format === "lerobot" ? folder : join(folder, name + (isConfirmed ? CONFIRMED_ENDINGS : ENDINGS)[format]);
}

/** Refuses, before any work is done, what could not be written at the end. */
export async function checkExport({ format, folder }: Destination, sources: Source[]): Promise<void> {
  if (format === "lerobot") await (await import("./lerobot/write.ts")).checkTarget(datasetOf(sources), folder);
}

export async function exportRecording(destination: Destination, labelled: Labelled): Promise<Exported> {
  const { format } = destination;
  const { recording, result, episode } = labelled;
  const path = exportPath(destination, recording.name);
  if (format === "lerobot") {
    const isKept = recording.spans.length > 0 && !destination.overwrite;
    const labels = isKept ? labelsAt(recording.spans, recording.rowTimes) : result.labels;
    return {
      episode,
      changes: labels.flatMap((label, row) => (label === (labels[row - 1] ?? "") ? [] : { row, label })),
    };
  }
  if (format === "samples") await checkReplaceable(path, "an earlier result", (text) => PREDICTIONS.test(text));
  if (format === "mcap") await (await import("./mcap/labels.ts")).writeLabels(path, recording, result);
  else await writeAtomically(path, TEXT_FORMATS[format](labelled));
  return {};
}

/** Writes what belongs to all the recordings together. `task` has the names of the labels and of the channels. */
export async function finishExport(
  { format, folder }: Destination,
  sources: Source[],
  exported: Exported[],
  task: { labels: string[]; channels: string[] },
  onProgress?: OnProgress,
): Promise<void> {
  if (format === "label-studio")
    await writeAtomically(join(folder, "label-studio.xml"), formatConfiguration(task.labels, task.channels));
  if (format !== "lerobot") return;
  const subtasks = new Map(exported.map(({ episode = -1, changes = [] }) => [episode, changes]));
  await (await import("./lerobot/write.ts")).writeDataset(datasetOf(sources), folder, subtasks, onProgress);
}

function datasetOf(sources: Source[]): string {
  const [dataset, ...others] = new Set(sources.map((source) => source.dataset));
  if (dataset !== undefined && others.length === 0) return dataset;
  throw new DockhandError(
    "bad-option",
    "The lerobot format is a labelled copy of a LeRobot data set, so name one, and nothing else.",
  );
}
