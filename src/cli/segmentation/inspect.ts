import { type Failure, findSources, keepFailure, openSource, type ReadOptions } from "../../formats/recordings.ts";
import { extent, mean, range, sum } from "../../numeric/statistics.ts";
import { chooseChannels, reasonsToLeaveOut } from "../../recording/channels.ts";
import { type Channel, type Recording, timeRange, usualInterval } from "../../recording/recording.ts";
import { formatTable, note, print, showProgress } from "../terminal.ts";
import { settleFailures } from "./input.ts";

const UNITS = { s: "seconds", ms: "milliseconds", us: "microseconds", ns: "nanoseconds", iso: "dates" };
const SPARK = { width: 32, levels: "▁▂▃▄▅▆▇█" };
const LIST_WIDTH = 90;
const NO_SIGNAL = "holds no numeric signal, only stamps, counters and housekeeping";

type Description = ReturnType<typeof describe>;

export async function inspectCommand(paths: string[], options: ReadOptions & { json?: boolean }): Promise<void> {
  const [recordings, failures]: [Description[], Failure[]] = [[], []];
  let [shown, handled] = ["", 0];
  const show = (recording: Recording) => {
    const description = describe(recording, options.channels);
    handled++;
    if (!description.channels.some(({ isSignal }) => isSignal)) note(`${recording.name} ${NO_SIGNAL}.`);
    if (options.json) return void recordings.push(description);
    const layout = description.channels.map(({ name, leftOut }) => name + leftOut).join();
    print(inWords(recording, description, layout === shown));
    shown = layout;
  };
  const sources = await findSources(paths);
  for (const [i, source] of sources.entries()) {
    showProgress("Reading", i, sources.length);
    const entries = await openSource(source, { ...options, onProgress: showProgress }).catch(keepFailure(failures));
    for (const { read } of entries ?? []) await read().then(show).catch(keepFailure(failures));
  }
  settleFailures(failures, handled, paths);
  if (options.json) print(JSON.stringify({ recordings }));
}

function describe(recording: Recording, patterns?: string[]) {
  const { name, clock, channels, spans, repairs, unread = [] } = recording;
  const [first, last] = timeRange(recording);
  const chosen = patterns && new Set(chooseChannels([recording], patterns));
  const reasons = chosen
    ? channels.map(({ name }) => (chosen.has(name) ? undefined : "not asked for"))
    : reasonsToLeaveOut(recording);
  const rates = new Map(
    [...new Set(channels.map(({ times }) => times))].map((times) => [times, 1 / usualInterval(times)]),
  );
  return {
    name,
    seconds: last - first,
    timeUnit: clock.unit,
    channels: channels.map(({ name, times, values }, c) => ({
      name,
      samples: values.length,
      first: values[0],
      last: values.at(-1),
      hertz: rates.get(times) ?? 1,
      isSignal: !reasons[c],
      leftOut: reasons[c],
    })),
    labels: [...new Set(spans.map(({ label }) => label))].map((label) => {
      const own = spans.filter((span) => span.label === label);
      return { label, spans: own.length, seconds: sum(own.map(({ start, end }) => end - start)) };
    }),
    repairs,
    unread,
  };
}

const round = (value: number) => Number(value.toPrecision(4));

function inWords(recording: Recording, description: Description, isAsBefore: boolean): string {
  const { name, seconds, timeUnit, channels, labels, repairs, unread } = description;
  const spans = labels.map(({ label, spans, seconds }) => `${label} (${spans} x ${round(seconds / spans)} s)`);
  const lines = [
    ...(isAsBefore ? ["channels: as above"] : channelLines(recording, channels)),
    ...(unread.length > 0 && !isAsBefore ? [`not decoded: ${unread.join(", ")}`] : []),
    `labels: ${spans.join(", ") || "none"}`,
    ...repairs.map((repair) => `repaired: ${repair}`),
  ];
  const title = `${name}: ${round(seconds)} s, ${recording.rowTimes.length} rows, times in ${UNITS[timeUnit]}`;
  return `${title}\n${lines.join("\n").replace(/^/gm, "  ")}\n`;
}

function channelLines(recording: Recording, channels: Description["channels"]): string[] {
  const signals = channels.flatMap((channel, c) =>
    channel.isSignal ? { ...channel, c, limits: extent(recording.channels[c].values) } : [],
  );
  const isConstant = ({ limits }: (typeof signals)[number]) => limits[0] === limits[1];
  const rows = signals
    .filter((signal) => !isConstant(signal))
    .map(({ name, samples, hertz, limits, c }) => [
      name,
      samples,
      round(hertz),
      ...limits.map(round),
      sparkline(recording.channels[c]),
    ]);
  const listed = (title: string, some: { name: string }[]) => {
    const count = Math.max(1, Math.floor(LIST_WIDTH / (2 + mean(some.map(({ name }) => name.length)))));
    const names = some.slice(0, count).map(({ name }) => name);
    return some.length > 0
      ? [`${title}: ${names.join(", ")}${some.length > count ? ` and ${some.length - count} more` : ""}`]
      : [];
  };
  return [
    ...(rows.length > 0 ? [formatTable([["channel", "samples", "Hz", "lowest", "highest", ""], ...rows])] : []),
    ...listed("constant", signals.filter(isConstant)),
    ...[...new Set(channels.map(({ leftOut }) => leftOut))].flatMap((reason) =>
      reason
        ? listed(
            `not learned from (${reason})`,
            channels.filter(({ leftOut }) => leftOut === reason),
          )
        : [],
    ),
  ];
}

function sparkline({ values }: Channel): string {
  const [low, high] = extent(values);
  const width = Math.min(SPARK.width, values.length);
  const means = range(width).map((i) =>
    mean(values.subarray((i * values.length) / width, ((i + 1) * values.length) / width)),
  );
  return means.map((value) => SPARK.levels[Math.round((7 * (value - low)) / (high - low))]).join("");
}
