/** How well a run followed the task, and whether it is worth a person's look. */
import { clamp, evenly, mean, presentIn, quantileInPlace, sum } from "../numeric/statistics.ts";
import { pick, type Recording } from "../recording/recording.ts";
import type { TaskModel } from "./model.ts";
import { unwrapped } from "./rotations.ts";
import { channelsFor, type Segmentation } from "./segment.ts";

export interface Review {
  name: string;
  /**
   * From 0 to 100: the mean of the guard's value over the run, with time in alarm counting as 0.
   * Castellani et al. (section V) propose the Guard as an index of an operator's training.
   */
  score: number;
  /** Higher is more worth a look. */
  priority: number;
  /** Why, weightiest first. */
  reasons: string[];
}

/** A channel is far off if its median lies this many deviations away, or its size is this many times off. */
const FAR = { deviations: 8, factor: 30 };
const UNSURE = { confidence: 0.6, share: 0.1 };

export function review(
  model: TaskModel,
  recording: Recording,
  segmentation: Segmentation,
  far = farChannels(model, recording),
): Review {
  const { guard, alarm, alarms, confidence } = segmentation;
  const fit = presentIn(guard.map((value, i) => (alarm[i] ? 0 : clamp(value, 0, 1))));
  const sureness = presentIn(confidence);
  const unsure = sureness.filter((value) => value < UNSURE.confidence).length / sureness.length;
  const more = alarms.length > 1 ? ` (${alarms.length - 1} more after it)` : "";
  const findings = [
    ...far.map((reason) => ({ weight: 4, reason })),
    ...alarms
      .slice(0, 1)
      .map(({ start, message }) => ({ weight: 2, reason: `Alarm at ${start.toFixed(2)} s${more}: ${message}` })),
    ...departures(model, segmentation).map((reason) => ({ weight: 0.5, reason })),
    ...(unsure > UNSURE.share ? [{ weight: 0, reason: `Unsure of ${Math.round(100 * unsure)}% of the samples.` }] : []),
  ];
  const priority = sum(findings.map(({ weight }) => weight)) + (1 - mean(fit)) + (1 - mean(sureness));
  return { name: recording.name, score: 100 * mean(fit), priority, reasons: findings.map(({ reason }) => reason) };
}

/** Channels that look as if they are in other units, or are another signal altogether. */
export function farChannels(model: TaskModel, recording: Recording): string[] {
  return unwrapped(channelsFor(model, recording), model.inputs).flatMap(({ name, values }, c) => {
    const { centre, scale, isConstant } = model.inputs.signals[c];
    const sample = pick(values, evenly(values.length, 1000));
    const [low, middle, high] = [0.01, 0.5, 0.99].map((share) => quantileInPlace(sample, sample.length, share));
    // In training, those quantiles lay about two deviations from the centre.
    const size = Math.max(-low, high) / (Math.abs(centre) + 2 * scale);
    const isShrunk = !isConstant && high > low && size < 1 / FAR.factor;
    if (!isShrunk && high - low < FAR.factor * scale && Math.abs(middle - centre) < FAR.deviations * scale) return [];
    const [from, to, usual, give] = [low, high, centre, scale].map((value) => Number(value.toPrecision(3)));
    return [`${name} runs from ${from} to ${to}, far off the ${usual} ± ${give} of training. Is it in other units?`];
  });
}

function departures({ labels, places }: TaskModel, { spans }: Segmentation): string[] {
  const seen = new Set(
    places.flatMap(({ label, next }) => next.map(({ place }) => `${labels[label]}\n${labels[places[place].label]}`)),
  );
  const odd = spans.findIndex(({ label }, i) => i > 0 && !seen.has(`${spans[i - 1].label}\n${label}`));
  const never = (label: string, count: "starts" | "ends") =>
    !places.some((place) => place[count] > 0 && labels[place.label] === label);
  const [first, last] = [spans[0].label, spans[spans.length - 1].label];
  return [
    odd > 0 &&
      `"${spans[odd].label}" follows "${spans[odd - 1].label}" at ${spans[odd].start.toFixed(2)} s, as in no demonstration.`,
    never(first, "starts") && `It starts in "${first}", as no demonstration did.`,
    never(last, "ends") && `It ends in "${last}", as no demonstration did.`,
  ].filter((reason) => reason !== false);
}
