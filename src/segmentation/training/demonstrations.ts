/** From labelled recordings to frames with a sub-task each, refusing what cannot be learned from. */
import { DockhandError } from "../../errors.ts";
import type { Matrix } from "../../numeric/matrix.ts";
import { median } from "../../numeric/statistics.ts";
import { chooseChannels, requireChannels } from "../../recording/channels.ts";
import {
  type Channel,
  labelsAt,
  type Recording,
  type Span,
  timeRange,
  usualInterval,
} from "../../recording/recording.ts";
import { framesOf } from "../frames.ts";
import { describeInputs, type Inputs } from "../signals.ts";

export const UNLABELLED = -1;
const MOST_LABELS = 100;
const MOST_CHANNELS = 512;
/** Frames are made short enough for even the briefest sub-task to get about this many. */
const FEWEST_FRAMES = 2.5;

export interface Demonstration {
  channels: Channel[];
  spans: Span[];
  frames: Matrix<Float64Array>;
  /** For each frame. */
  labels: Int32Array;
}

export interface Course {
  labels: string[];
  inputs: Inputs;
  sampleSeconds: number;
  frameSeconds: number;
  /** The median duration of a sub-task. */
  typicalSeconds: number;
  demonstrations: Demonstration[];
  notes: string[];
}

export function prepareCourse(recordings: Recording[], framesPerSubTask: number, patterns?: string[]): Course {
  const labelled = recordings.filter(({ spans }) => spans.length > 0);
  const named = [...new Set(labelled.flatMap(({ spans }) => spans.map(({ label }) => label)))];
  checkLabels(named, recordings);
  const names = chooseChannels(labelled, patterns);
  if (names.length > MOST_CHANNELS) {
    throw new DockhandError(
      "too-large",
      `There are ${names.length} channels; the limit is ${MOST_CHANNELS}. Choose some with --channels.`,
    );
  }
  const channels = labelled.map((recording) => requireChannels(recording, names, "other recordings have"));

  const durations = labelled.flatMap(({ spans }, r) => {
    const [first, last] = timeRange({ channels: channels[r] });
    return spans.map(({ start, end, label }) => ({ label, seconds: Math.min(end - start, last - first) }));
  });
  const medianOf = (some: typeof durations) => median(some.map(({ seconds }) => seconds));
  const sampleSeconds = median(
    channels.map((each) => Math.min(...[...new Set(each.map(({ times }) => times))].map(usualInterval))),
  );
  const typicalSeconds = Math.max(medianOf(durations), sampleSeconds);
  const briefest = Math.min(...named.map((name) => medianOf(durations.filter(({ label }) => label === name))));
  const wanted = Math.min(typicalSeconds / framesPerSubTask, Math.max(briefest / FEWEST_FRAMES, typicalSeconds / 200));
  const frameSeconds = sampleSeconds * Math.max(1, Math.round(wanted / sampleSeconds));

  const inputs = describeInputs(channels, typicalSeconds);
  const framed = channels.map((each, r) => {
    const { values, middles } = framesOf(inputs, frameSeconds, each);
    return { channels: each, spans: labelled[r].spans, frames: values, names: labelsAt(labelled[r].spans, middles) };
  });
  const labels = named.filter((name) => framed.some(({ names }) => names.includes(name)));
  checkLabels(labels, recordings);
  const notes = [
    ...named
      .filter((name) => !labels.includes(name))
      .map((name) => `The label "${name}" covers too few samples to learn, and is left out.`),
    ...(labelled.length < recordings.length
      ? [`Recordings without labels, left out: ${recordings.length - labelled.length}.`]
      : []),
  ];
  const demonstrations = framed
    .map(({ names, ...rest }) => ({ ...rest, labels: Int32Array.from(names, (name) => labels.indexOf(name)) }))
    .filter((each) => each.labels.some((label) => label !== UNLABELLED));
  return { labels, inputs, sampleSeconds, frameSeconds, typicalSeconds, demonstrations, notes };
}

function checkLabels(labels: string[], recordings: Recording[]): void {
  const refuse = (message: string) => new DockhandError("bad-labels", message);
  const subject = recordings.length === 1 ? `${recordings[0].name} has` : "The recordings have";
  if (labels.length === 0)
    throw refuse(`${subject} no labels. Add a "label" column, or a file NAME.labels.csv with start,end,label.`);
  if (labels.length === 1)
    throw refuse(`${subject} only one label, "${labels[0]}". A second is needed to tell sub-tasks apart.`);
  const keys = labels.map((label) =>
    Number.isNaN(Number(label))
      ? label
          .normalize("NFKC")
          .toLowerCase()
          .replace(/[\s\p{C}]|\.$/gu, "")
      : Number(label),
  );
  if (labels.length <= MOST_LABELS && new Set(keys).size < keys.length) {
    const second = keys.findIndex((key, i) => keys.indexOf(key) < i);
    const pair = [keys.indexOf(keys[second]), second].map((i) => JSON.stringify(labels[i]));
    throw refuse(
      `${subject} the labels ${pair.join(" and ")}. Spell them alike if they are one sub-task, or apart if they are two.`,
    );
  }
  if (labels.length > MOST_LABELS) {
    throw new DockhandError("too-large", `${subject} ${labels.length} different labels; the limit is ${MOST_LABELS}.`);
  }
}
