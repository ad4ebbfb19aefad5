/** Which of a recording's channels to use. */
import { DockhandError } from "../errors.ts";
import { channelKey, globTests, isSameSignal, matchNames, partsOf, wordsOf } from "./names.ts";
import type { Channel, Recording } from "./recording.ts";

const BOOKKEEPING_WORD = /^(time|timestamps?|stamp|date|datetime|seq|sequence|idx|id|unnamed|counter)$/;
/** A hand's "index_finger" and "left_hand_index" are signals; "frame_index" is not. */
const BOOKKEEPING_FIELD =
  /^(n?secs?|nanosec|(frame|episode|demo|sample|row|step|tick|run|trial)s?( (no|nr|num|number|count))?|(.* )?(frame|episode|sample|row|step|task|subtask|chunk|file|data|msg|message|packet) index( .*)?|index level 0)$/;
const BOOKKEEPING_NAME =
  /^(|t|n|no|i|index|(next )?(rewards?|dones?|success|terminated|truncated)|terminals|timeouts|is (first|last|terminal))$/;
/** Topics and parts of messages that describe the system or the message. */
const HOUSEKEEPING_PART =
  /^(header|stamp|timestamp|layout|\w*covariance\d*|time_from_start|rosout(_agg)?|parameter_events|tf_static|clock|diagnostics\w*|statistics|transition_event|camera_info|camera_calibration|datagen_info)$/;
const OWN_TOPIC = /\.dockhand\.(guard|confidence|alarm|subtask|status|events|dock)\./;
const VERDICTS = ["guard", "confidence", "alarm"];
const MOST_LISTED = 40;

/** A stamp, a sequence number or the like. It tells where in a file a sample is, not what the robot is doing. */
function isBookkeeping({ name, values }: Channel): boolean {
  const parts = partsOf(name);
  const field = wordsOf(parts.findLast((part) => /\p{L}/u.test(part)) ?? "");
  return (
    field.some((word) => BOOKKEEPING_WORD.test(word)) ||
    BOOKKEEPING_FIELD.test(field.join(" ")) ||
    BOOKKEEPING_NAME.test(wordsOf(name).join(" ")) ||
    parts.some((part) => HOUSEKEEPING_PART.test(part)) ||
    (values.length > 20 && values.every((value, i) => i === 0 || value === values[i - 1] + 1))
  );
}

/**
 * A test for what dockhand itself published, among the `names` of a recording's topics or channels. Under a namespace
 * of the user's, a monitor is known by its three verdicts side by side.
 */
export function createOwnOutputTest(names: string[]): (name: string) => boolean {
  const topicOf = (name: string) => `.${partsOf(name).join(".")}.`.replace(/\.data\.$/, ".");
  const topics = new Set(names.map(topicOf));
  return (name) => {
    const [, namespace, last] = /^(.*\.)([^.]+)\.$/.exec(topicOf(name)) ?? [];
    const isPublished = VERDICTS.includes(last) || last === "subtask";
    return (
      OWN_TOPIC.test(topicOf(name)) || (isPublished && VERDICTS.every((each) => topics.has(`${namespace}${each}.`)))
    );
  };
}

/** For each channel, why it is not learned from unless it is asked for; nothing for a signal. */
export function reasonsToLeaveOut({ channels }: Recording): (string | undefined)[] {
  const most = channels.reduce((longest, { values }) => Math.max(longest, values.length), 0);
  const isOwnOutput = createOwnOutputTest(channels.map(({ name }) => name));
  return channels.map((channel) => {
    if (isBookkeeping(channel) || isOwnOutput(channel.name)) return "bookkeeping";
    return channel.values.length < Math.min(10, most / 20) ? "too few samples" : undefined;
  });
}

/** The named channels, in that order. `neededBy` finishes the sentence `... has no channel "fz", which`. */
export function requireChannels(recording: Recording, names: string[], neededBy: string): Channel[] {
  const offered = recording.channels.map(({ name }) => name);
  return matchNames(names, offered, recording.name).map((place, n) => {
    if (place >= 0) return recording.channels[place];
    const ending = partsOf(names[n]).slice(-2).join(".");
    const likely = offered.find(
      (name) => channelKey(name).includes(channelKey(names[n])) || isSameSignal(ending, name),
    );
    throw new DockhandError(
      "missing-channel",
      `${recording.name} has no channel "${names[n]}", which ${neededBy}. It has: ${listChannels(recording)}.\n` +
        `Train with --channels to leave it out, or map it with --rename ${likely ?? "OTHER"}=${names[n]}.`,
    );
  });
}

/** The channels that match any of `patterns` (with * and ?), or without patterns, those that are signals. */
export function chooseChannels(recordings: Recording[], patterns?: string[]): string[] {
  const [all, leftOut] = [new Map<string, string>(), new Set<string>()];
  for (const recording of recordings) {
    const offered = recording.channels.map(({ name }) => name);
    const known = [...all.values()];
    // Recordings in different formats spell the same signals differently. The first spelling stands for all.
    const places = matchNames(known, offered, recording.name);
    for (const [c, reason] of reasonsToLeaveOut(recording).entries()) {
      const name = known[places.indexOf(c)] ?? offered[c];
      if (recording.channels[c].values.length > 0) all.set(channelKey(name), name);
      if (reason) leftOut.add(name);
    }
  }
  const signalsOf = (names: string[]) => names.filter((name) => !leftOut.has(name));
  const chosen = patterns?.flatMap((pattern) => {
    const matches = globTests(pattern)
      .map((test) => [...all.values()].filter(test))
      .find((names) => names.length > 0);
    if (matches) return signalsOf(matches).length > 0 ? signalsOf(matches) : matches;
    throw new DockhandError(
      "missing-channel",
      `No channel matches "${pattern}". ${recordings[0].name} has: ${listChannels(recordings[0])}.`,
    );
  });
  const names = [...new Set(chosen ?? signalsOf([...all.values()]))];
  if (names.length > 0) return names;
  throw new DockhandError(
    "missing-channel",
    `${recordings[0].name} holds no numeric signal, only stamps, counters and housekeeping (${listChannels(recordings[0])}). ` +
      "To learn from them, name them with --channels.",
  );
}

function listChannels({ channels }: Recording): string {
  const more =
    channels.length > MOST_LISTED ? ` and ${channels.length - MOST_LISTED} more, which \`inspect\` lists` : "";
  return (
    channels
      .slice(0, MOST_LISTED)
      .map(({ name }) => name)
      .join(", ") + more
  );
}
