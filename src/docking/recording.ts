// Where the two halves meet: a mission is a recording like any other, and a task model's guard watches it.
import { DockhandError } from "../errors.ts";
import { channelKey } from "../recording/names.ts";
import { createRecording, type Recording } from "../recording/recording.ts";
import type { TaskModel } from "../segmentation/model.ts";
import { Monitor } from "../segmentation/monitor.ts";
import { CHANNELS, type Sample } from "./vitals.ts";

export function missionRecording(name: string, samples: Sample[]): Recording {
  return createRecording({
    name,
    times: samples.map(({ seconds }) => seconds),
    channels: CHANNELS.map((channel, c) => [channel, samples.map(({ values }) => values[c])]),
    labels: samples.map(({ phase }) => phase),
  });
}

/**
 * A `guard` for one mission, from a model that was trained on recordings of good ones.
 * Good missions never go back to an earlier phase. When a retry does, the monitor is wound back to where that phase
 * first began. Phases that the model does not know, such as backing off, are not watched.
 */
export function missionGuard(
  model: TaskModel,
  onAlarm?: (message: string, seconds: number) => void,
): (sample: Sample) => boolean {
  let monitor = new Monitor(model);
  const foreign = monitor.channels.find((name) => !CHANNELS.some((channel) => channelKey(name) === channel));
  if (foreign !== undefined) {
    throw new DockhandError(
      "missing-channel",
      `The model was trained on "${foreign}", which a mission does not have. Train one on the recordings of \`dock trial --record\`.`,
    );
  }
  const watched: Sample[] = [];
  let last: Sample | undefined;
  let isPaused = false;
  let clock = 0; // From the mission's time to the monitor's.
  const push = (seconds: number, { values }: Sample) =>
    monitor.push(seconds, Object.fromEntries(CHANNELS.map((channel, c) => [channel, values[c]])));

  return (sample) => {
    const isEntry = sample.phaseCount !== last?.phaseCount;
    const start = isEntry ? watched.findIndex(({ phase }) => phase === sample.phase) : -1;
    last = sample;
    if (start >= 0) {
      monitor = new Monitor(model);
      for (const earlier of watched.slice(0, start)) push(earlier.seconds, earlier);
      clock = watched[start].seconds - sample.seconds;
      watched.length = start;
    }
    if (isEntry) isPaused = !model.labels.includes(sample.phase);
    if (isPaused) return false;
    watched.push({ ...sample, seconds: sample.seconds + clock });
    const { alarm } = push(sample.seconds + clock, sample);
    if (alarm) onAlarm?.(alarm.message, sample.seconds);
    isPaused = alarm !== undefined;
    return isPaused;
  };
}
