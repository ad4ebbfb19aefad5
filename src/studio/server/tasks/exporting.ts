import { type Destination, exportRecording, finishExport } from "../../../formats/exports.ts";
import { requireChannels } from "../../../recording/channels.ts";
import { labelsAt, type Recording } from "../../../recording/recording.ts";
import { review } from "../../../segmentation/review.ts";
import { type Segmentation, segment } from "../../../segmentation/segment.ts";
import { modelAt } from "../model.ts";

export interface Exporting {
  destination: Destination;
  recording: Recording;
  episode?: number;
  channels: string[];
  /** If the model can label this recording. */
  modelPath?: string;
}

/** A person's labels if there are any, with a confidence of 1, and else the model's. The guard is the model's. */
export async function exportOne({ destination, recording, episode, channels, modelPath }: Exporting) {
  const { name, spans, rowTimes } = recording;
  const model = modelPath === undefined ? undefined : await modelAt(modelPath);
  const told = model && segment(model, recording);
  const labels = labelsAt(spans, rowTimes);
  const unguarded = { guard: rowTimes.map(() => Number.NaN), alarm: new Uint8Array(rowTimes.length), alarms: [] };
  const confidence = Float64Array.from(labels, (label) => (label ? 1 : Number.NaN));
  const result: Segmentation =
    told && spans.length === 0 ? told : { ...(told ?? unguarded), spans, labels, confidence };
  return exportRecording(
    { ...destination, isConfirmed: spans.length > 0 },
    {
      recording,
      episode,
      channels: requireChannels(recording, channels, "the other recordings have"),
      result,
      review: model && told ? review(model, recording, told) : { name, score: Number.NaN, priority: 0, reasons: [] },
    },
  );
}

export async function exportRest(parts: Parameters<typeof finishExport>): Promise<void> {
  await finishExport(...parts);
}
