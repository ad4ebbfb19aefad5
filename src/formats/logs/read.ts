/** A log as a recording: each numeric field is a channel, with its own topic's times. */
import { DockhandError } from "../../errors.ts";
import { concatenate } from "../../numeric/statistics.ts";
import {
  type Clock,
  findResets,
  lastAtOrBefore,
  type Recording,
  type Span,
  spansFrom,
} from "../../recording/recording.ts";
import type { Reader, ReadOptions, Source } from "../reader.ts";
import { EPOCH_NANOSECONDS, wasClockUnset } from "../stamps.ts";
import { type Gathered, gather } from "./gather.ts";
import type { TopicSeries } from "./series.ts";

export const read: Reader = async (source, options) => [{ name: source.name, read: () => readLog(source, options) }];

async function readLog({ name, path }: Source, options: ReadOptions): Promise<Recording> {
  if (options.rate)
    throw new DockhandError("bad-option", `${path} has a time for each message, so --rate does not apply.`);
  const log = await gather(path, options);
  const topics = [...log.series].filter(([, { fields }]) => fields.size > 0);
  const isSince1970 = topics.some(([, { stamps }]) => stamps[stamps.length - 1] > EPOCH_NANOSECONDS);
  const firstStamp = () =>
    topics.flatMap(([, { stamps }]) => stamps.find((stamp) => stamp > EPOCH_NANOSECONDS) ?? [])[0];
  const clock: Clock = { unit: "ns", originNanoseconds: isSince1970 ? (log.start ?? firstStamp()) : 0n };

  const each = topics.map(([topic, series]) => {
    const times = secondsOf(series.stamps, clock);
    const [reset] = findResets(times);
    if (reset === undefined) {
      const { channels, repairs } = series.toChannels(times);
      return { series, times, channels, repairs: repairs.map((repair) => `${topic}: ${repair}`) };
    }
    throw new DockhandError(
      "bad-recording",
      `${path}: on ${topic} the clock goes back from ${times[reset - 1]} s to ${times[reset]} s and runs on. ` +
        `That looks like two runs: split the log there, or ${options.time ? "leave out --time" : "try --time header.stamp"}.`,
    );
  });
  const rowTimes = concatenate(each.map(({ times }) => times)).sort();
  const timed = each.find(({ times }) => times.some(Number.isFinite));
  return {
    name,
    clock,
    channels: each.flatMap(({ channels }) => channels),
    rowTimes,
    spans: timed ? labelsOf(log, timed, clock, rowTimes, path, options) : [],
    repairs: [...log.repairs, ...each.flatMap(({ repairs }) => repairs)],
    unread: [...log.unread].map(([topic, reason]) => `${topic} (${reason})`),
  };
}

function secondsOf(stamps: bigint[], clock: Clock): Float64Array {
  return new Float64Array(stamps.length).map((_, i) => {
    const seconds = Number(stamps[i] - clock.originNanoseconds) / 1e9;
    return wasClockUnset(seconds, clock) ? Number.NaN : seconds;
  });
}

/** A label holds until the next message on its topic. */
function labelsOf(
  log: Gathered,
  { series: { logTimes, stamps }, times }: { series: TopicSeries; times: Float64Array },
  clock: Clock,
  rowTimes: Float64Array,
  path: string,
  { labels }: ReadOptions,
): Span[] {
  const [[topic, messages] = [], rival] = log.labels;
  if (rival)
    throw new DockhandError(
      "bad-labels",
      `${path} has labels on ${topic} and on ${rival[0]}. Choose one with --labels.`,
    );
  if (!messages && labels === undefined) return [];
  if (!messages)
    throw new DockhandError("bad-labels", `"${labels}" is not a file, a folder, or a topic with messages in ${path}.`);
  // A string has no stamp, so it borrows the lag between stamp and log time from the stamped message before it.
  const stamped = [...times.keys()].filter((i) => Number.isFinite(times[i]));
  const logged = stamped.map((i) => Number(logTimes[i] - logTimes[0]));
  const starts = messages.map(({ time }) => {
    const before = stamped[Math.max(0, lastAtOrBefore(logged, Number(time - logTimes[0])))];
    return time + stamps[before] - logTimes[before];
  });
  const changes = Array.from(secondsOf(starts, clock), (start, i) => ({
    start,
    label: messages[i].label.trim().normalize(),
  }));
  return spansFrom(changes, rowTimes.filter(Number.isFinite));
}
