import type { ReadOptions } from "../../formats/recordings.ts";
import { extent, mean, range, sum } from "../../numeric/statistics.ts";
import { reasonsToLeaveOut } from "../../recording/channels.ts";
import { type Channel, type Recording, timeRange, usualInterval } from "../../recording/recording.ts";
import { formatTable, print } from "../terminal.ts";
import { forEachRecording } from "./input.ts";

const UNITS = { s: "seconds", ms: "milliseconds", us: "microseconds", ns: "nanoseconds", iso: "dates" };
const SPARK = { width: 32, levels: "▁▂▃▄▅▆▇█" };

export async function inspectCommand(paths: string[], options: ReadOptions & { json?: boolean }): Promise<void> {
  const recordings: ReturnType<typeof describe>[] = [];
  await forEachRecording(paths, { ...options, stage: "Reading" }, (recording) => {
    const description = describe(recording);
    if (options.json) recordings.push(description);
    else print(inWords(recording, description));
  });
  if (options.json) print(JSON.stringify({ recordings }));
}

function describe(recording: Recording) {
  const { name, clock, channels, spans, repairs } = recording;
  const [first, last] = timeRange(recording);
  const reasons = reasonsToLeaveOut(recording);
  return {
    name,
    seconds: last - first,
    timeUnit: clock.unit,
    channels: channels.map((channel, c) => ({
      name: channel.name,
      samples: channel.values.length,
      first: channel.values[0],
      last: channel.values.at(-1),
      hertz: 1 / usualInterval(channel.times),
      isSignal: !reasons[c],
    })),
    labels: [...new Set(spans.map(({ label }) => label))].map((label) => {
      const own = spans.filter((span) => span.label === label);
      return { label, spans: own.length, seconds: sum(own.map(({ start, end }) => end - start)) };
    }),
    repairs,
  };
}

function inWords(
  recording: Recording,
  { name, seconds, timeUnit, channels, labels, repairs }: ReturnType<typeof describe>,
): string {
  const round = (value: number) => Number(value.toPrecision(4));
  const rows = channels.map(({ name, samples, hertz, isSignal }, c) => [
    name,
    samples,
    round(hertz),
    ...extent(recording.channels[c].values).map(round),
    isSignal ? sparkline(recording.channels[c]) : "a stamp or counter: not learned from",
  ]);
  const spans = labels.map(({ label, spans, seconds }) => `${label} (${spans} x ${round(seconds / spans)} s)`);
  return [
    `${name}: ${round(seconds)} s, ${recording.rowTimes.length} rows, times in ${UNITS[timeUnit]}`,
    formatTable([["channel", "samples", "Hz", "lowest", "highest", ""], ...rows]).replace(/^/gm, "  "),
    `  labels: ${spans.join(", ") || "none"}`,
    ...repairs.map((repair) => `  repaired: ${repair}`),
    "",
  ].join("\n");
}

function sparkline({ values }: Channel): string {
  const [low, high] = extent(values);
  const width = Math.min(SPARK.width, values.length);
  const means = range(width).map((i) =>
    mean(values.subarray((i * values.length) / width, ((i + 1) * values.length) / width)),
  );
  return means.map((value) => SPARK.levels[Math.round((7 * (value - low)) / (high - low || Infinity))]).join("");
}
