import { DockhandError } from "../../../errors.ts";
import { clamp } from "../../../numeric/statistics.ts";
import { chooseChannels } from "../../../recording/channels.ts";
import { channelKey } from "../../../recording/names.ts";
import { rowsByTime } from "../../../recording/order.ts";
import type { Recording } from "../../../recording/recording.ts";
import { confusionTable, subTaskTable, summaryTable } from "../../../report/segmentation/tables.ts";
import { evaluate } from "../../../segmentation/evaluate.ts";
import { review } from "../../../segmentation/review.ts";
import { segment } from "../../../segmentation/segment.ts";
import { modelToJson } from "../../../segmentation/stored.ts";
import { train } from "../../../segmentation/train.ts";
import { NEVER, type Opinion, type Progress, type Scores, type Steps } from "../../protocol.ts";
import { modelAt } from "../model.ts";

export interface Lesson {
  recordings: Recording[];
  hidden: string[];
  folds?: string[][];
}

function optionsOf({ recordings, hidden, folds }: Lesson, send: (progress: Progress) => void) {
  const left = new Set(hidden.map(channelKey));
  const shown = chooseChannels(recordings).filter((name) => !left.has(channelKey(name)));
  if (shown.length === 0)
    throw new DockhandError("bad-option", "No channel is ticked, which leaves nothing to learn from.");
  return {
    folds,
    channels: hidden.length > 0 ? shown : undefined,
    onProgress: (stage: string, done: number, total: number) => send({ stage, done, total }),
  };
}

export function learn(lesson: Lesson, send: (progress: Progress) => void) {
  const { model, notes } = train(lesson.recordings, optionsOf(lesson, send));
  return { json: modelToJson(model), notes };
}

export function crossValidate(lesson: Lesson, send: (progress: Progress) => void): Scores {
  const evaluation = evaluate(lesson.recordings, optionsOf(lesson, send));
  return {
    recordings: evaluation.runs.length,
    folds: new Set(evaluation.runs.map(({ fold }) => fold)).size,
    summary: summaryTable(evaluation),
    subTasks: subTaskTable(evaluation),
    confusions: confusionTable(evaluation),
  };
}

export async function describe(modelPath: string) {
  const { labels, places, inputs } = await modelAt(modelPath);
  return { labels, places, channels: inputs.signals.map(({ name }) => name) };
}

export async function suggest({
  modelPath,
  recording,
  live,
}: {
  modelPath: string;
  recording: Recording;
  live?: boolean;
}) {
  const model = await modelAt(modelPath);
  const result = segment(model, recording, { live });
  const opinion: Opinion = {
    spans: result.spans,
    alarms: result.alarms.map(({ start, end, message }) => ({ start, end, label: message })),
    confidence: stepsOf(recording.rowTimes, result.confidence),
    guard: stepsOf(recording.rowTimes, result.guard),
  };
  if (result.alarm.at(-1) === 1) opinion.alarms[opinion.alarms.length - 1].end = NEVER;
  return { opinion, review: review(model, recording, result) };
}

/** Values hold for a frame of many rows, so only the changes are sent. */
function stepsOf(rowTimes: Float64Array, rowValues: Float64Array): Steps {
  const rows = rowsByTime(rowTimes).filter((row) => !Number.isNaN(rowValues[row]));
  const valueAt = (row: number) => Math.round(1000 * clamp(rowValues[row], -1, 1)) / 1000;
  const kept = [...rows.filter((row, i) => i === 0 || i === rows.length - 1 || valueAt(row) !== valueAt(rows[i - 1]))];
  return { times: kept.map((row) => rowTimes[row]), values: kept.map(valueAt) };
}
