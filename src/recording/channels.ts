import { DockhandError } from "../errors.ts";
import type { Channel, Recording } from "./recording.ts";

/** Channels are matched by this, never by position. */
export function channelKey(name: string): string {
  return name.trim().toLowerCase();
}

/** "Time (s)", "frameIndex" and "header.stamp.sec" as lower-case words. */
export function wordsOf(name: string): string[] {
  return (
    name
      .replace(/([a-z])([A-Z])/g, "$1 $2")
      .toLowerCase()
      .match(/[\p{L}\d]+/gu) ?? []
  );
}

const BOOKKEEPING_WORD = /^(time|timestamps?|stamp|date|datetime|seq|sequence|index|idx|id|unnamed|counter)$/;
const BOOKKEEPING_NAME =
  /^(|t|n|no|i|n?secs?|nanosec|(frame|episode|sample|row|step|tick|run|trial)s?( (no|nr|num|number|count))?)$/;

/** A stamp, a sequence number or the like. It tells where in a file a sample is, not what the robot is doing. */
export function isBookkeeping({ name, values }: Channel): boolean {
  const words = wordsOf(name);
  // A hand's "index_finger" is a signal; "frame_index" and "Unnamed: 0" are not.
  const isNamedSo = words.some(
    (word, i) => BOOKKEEPING_WORD.test(word) && (word !== "index" || i === words.length - 1),
  );
  const counts = values.length > 20 && values.every((value, i) => i === 0 || value === values[i - 1] + 1);
  return isNamedSo || counts || BOOKKEEPING_NAME.test(words.join(" "));
}

export function findChannel(recording: Recording, name: string): Channel | undefined {
  return recording.channels.find((channel) => channelKey(channel.name) === channelKey(name));
}

/** The named channels, in that order. `neededBy` finishes the sentence `... has no channel "fz", which`. */
export function requireChannels(recording: Recording, names: string[], neededBy: string): Channel[] {
  return names.map((name) => {
    const channel = findChannel(recording, name);
    if (channel) return channel;
    const likely = recording.channels.find((other) => channelKey(other.name).includes(channelKey(name)));
    throw new DockhandError(
      "missing-channel",
      `${recording.name} has no channel "${name}", which ${neededBy}. It has: ${listChannels(recording)}.\n` +
        `Train with --channels to leave it out, or map it with --rename ${likely?.name ?? "OTHER"}=${name}.`,
    );
  });
}

/** The channels that match any of `patterns` (with * and ?), or without patterns, those that are signals. */
export function chooseChannels(recordings: Recording[], patterns?: string[]): string[] {
  const all = recordings.flatMap(({ channels }) => channels).filter(({ values }) => values.length > 0);
  const chosen = patterns?.flatMap((pattern) => {
    const source = channelKey(pattern)
      .replace(/[\\^$.+()[\]{}|]/g, "\\$&")
      .replace(/\*+/g, ".*")
      .replaceAll("?", ".");
    const matches = all.filter(({ name }) => new RegExp(`^${source}$`).test(channelKey(name)));
    if (matches.length > 0) return matches;
    throw new DockhandError(
      "missing-channel",
      `No channel matches "${pattern}". ${recordings[0].name} has: ${listChannels(recordings[0])}.`,
    );
  });
  const leftOut = new Set(patterns ? [] : all.filter(isBookkeeping).map(({ name }) => channelKey(name)));
  const names = new Map<string, string>();
  for (const { name } of chosen ?? all)
    if (!names.has(channelKey(name)) && !leftOut.has(channelKey(name))) names.set(channelKey(name), name);
  if (names.size > 0) return [...names.values()];
  throw new DockhandError(
    "missing-channel",
    `${recordings[0].name} has only stamps and counters (${listChannels(recordings[0])}). To learn from them, name them with --channels.`,
  );
}

function listChannels({ channels }: Recording): string {
  return channels.map(({ name }) => name).join(", ");
}
