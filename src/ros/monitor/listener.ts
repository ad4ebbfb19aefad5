/** Feeds a monitor from topics, and raises its alarm when one falls silent. */
import { TOPIC_NAME } from "../../docking/topics.ts";
import { DockhandError } from "../../errors.ts";
import { createFlattener, type Flatten } from "../../formats/messages/fields.ts";
import { Slots } from "../../recording/slots.ts";
import type { Feed } from "../../segmentation/feed.ts";
import type { Link } from "../link.ts";
import { stampOf, wallSeconds } from "../messages.ts";
import type { Message } from "../transport/session.ts";
import { Merger } from "./merger.ts";

export interface ListenOptions {
  /** Topics besides those that the channels' names, or `rename`'s old names, begin with. */
  topics?: string[];
  rename?: Record<string, string>;
  /** How long a topic may be silent. Without it, as long as the model bridges, but at least a quarter of a second. */
  silenceSeconds?: number;
}

const LEAST_SILENCE_SECONDS = 0.25;
/** Time for publishers to connect, and then for each of a topic's publishers to be heard. */
const STARTING_SECONDS = 3;

interface Source {
  topic: string;
  flatten: Flatten;
  limitSeconds: number;
  /** When a row of it last reached the monitor, and that row's time. */
  fedAt: number;
  time?: number;
  /** How many messages in a row have had the same stamp. */
  repeats: number;
  newest?: { stamp?: bigint; row: number[] };
}

export function topicsFor(channels: string[], { topics = [], rename = {} }: ListenOptions): string[] {
  const topicOf = (name: string) => name.split(".")[0];
  // A renamed channel or topic is not on ROS under the model's name for it.
  const isRenamed = (name: string) => Object.values(rename).some((to) => to === name || to === topicOf(name));
  const named = [...Object.keys(rename), ...(topics.length > 0 ? [] : channels.filter((name) => !isRenamed(name)))];
  const all = [...new Set([...topics, ...named.filter((name) => name.startsWith("/")).map(topicOf)])];
  const misspelt = all.find((topic) => !TOPIC_NAME.test(topic));
  if (all.length > 0 && misspelt === undefined) return all;
  const cause = misspelt ? `"${misspelt}" is not a topic's name` : "The model's channels do not name their topics";
  throw new DockhandError(
    "bad-option",
    `${cause}. Give the topics as --topics /wrench, or map fields as --rename /wrench.wrench.force.x=${channels[0]}.`,
  );
}

export class Listener {
  /** The monitor's times are seconds from this. */
  originNanoseconds = BigInt(Date.now()) * 1_000_000n;
  private readonly feed: Feed;
  private readonly silenceSeconds?: number;
  private readonly sources: Source[];
  private readonly slots: Slots;
  private readonly merger: Merger;
  private readonly openedAt = wallSeconds();
  private begunAt?: number;

  constructor(link: Link, feed: Feed, options: ListenOptions) {
    const { channels } = feed.monitor;
    const topics = topicsFor(channels, options);
    this.feed = feed;
    this.silenceSeconds = options.silenceSeconds;
    this.slots = new Slots(channels, options.rename ?? {}, topics.join(" with "));
    this.sources = topics.map((topic) => ({
      topic,
      flatten: createFlattener(topic),
      limitSeconds: Infinity,
      fedAt: this.openedAt,
      repeats: 0,
    }));
    this.merger = new Merger(topics.length, (time, row, lanes) => {
      feed.take(time, row);
      for (const source of lanes.map((lane) => this.sources[lane])) {
        // A driver that has hung may repeat its last message, which is no sign of life.
        if (time !== source.time) source.fedAt = wallSeconds();
        source.time = time;
      }
    });
    for (const [i, topic] of topics.entries()) link.subscribe(topic, { onMessage: (message) => this.hear(i, message) });
  }

  /** Call every few milliseconds. It throws if the topics turn out to lack a channel. */
  tick(): void {
    const { feed, sources, begunAt } = this;
    this.merger.tick(wallSeconds() - this.openedAt);
    const now = wallSeconds();
    if (begunAt !== undefined && now - begunAt > STARTING_SECONDS) this.slots.requireAll();
    const silent = sources.find(({ newest, fedAt, limitSeconds }) =>
      begunAt === undefined ? !newest && now - fedAt > STARTING_SECONDS : now - fedAt > limitSeconds,
    );
    const sinceFed = now - Math.max(...sources.map(({ fedAt }) => fedAt));
    const time = feed.time > -Infinity ? feed.time + (silent ? sinceFed : 0) : now - this.openedAt;
    feed.monitor.interrupt(time, silent && { channel: silent.topic, message: this.explain(silent) });
  }

  private explain({ topic, limitSeconds, repeats }: Source): string {
    if (this.begunAt === undefined) return `Nothing has arrived on ${topic}. Is it published, under that name?`;
    if (repeats > 1) return `The stamps on ${topic} have stopped advancing.`;
    return `No message on ${topic}; expected one at least every ${Number(limitSeconds.toPrecision(3))} s.`;
  }

  private hear(index: number, message: Message): void {
    const source = this.sources[index];
    const stamp = stampOf(message);
    const row = this.rowOf(source, message);
    source.repeats = stamp !== undefined && stamp === source.newest?.stamp ? source.repeats + 1 : 0;
    source.newest = { stamp, row };
    if (this.begunAt !== undefined) this.add(index, stamp, row);
    else if (this.sources.every(({ newest }) => newest)) this.begin();
  }

  /** Only when every topic has been heard is it known which clock they are on. */
  private begin(): void {
    const stamps = this.sources.map(({ newest }) => newest?.stamp);
    this.originNanoseconds = stamps.find(Boolean) ?? this.originNanoseconds;
    this.begunAt = wallSeconds();
    for (const isStamped of [true, false]) {
      for (const [i, source] of this.sources.entries()) {
        source.fedAt = this.begunAt;
        if (source.newest && Boolean(stamps[i]) === isStamped) this.add(i, stamps[i], source.newest.row);
      }
    }
  }

  private add(index: number, stamp: bigint | undefined, row: number[]): void {
    const seconds = stamp === undefined ? undefined : Number(stamp - this.originNanoseconds) / 1e9;
    this.merger.add(index, seconds, row, wallSeconds() - this.openedAt);
  }

  private rowOf(source: Source, message: Message): number[] {
    const { signals } = this.feed.monitor.model.inputs;
    const [names, values]: [string[], number[]] = [[], []];
    source.flatten(message, (name, value) => {
      if (typeof value === "string") return;
      names.push(name);
      values.push(Number(value));
    });
    const row = signals.map(() => Number.NaN);
    for (const [i, place] of this.slots.placesOf(names).entries()) {
      if (place < 0) continue;
      row[place] = values[i];
      const limit = this.silenceSeconds ?? Math.max(LEAST_SILENCE_SECONDS, signals[place].bridgeSeconds);
      source.limitSeconds = Math.min(source.limitSeconds, limit);
    }
    return row;
  }
}
