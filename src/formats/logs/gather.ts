/** Decides which of a log's topics to decode, and gathers their numbers and labels. */
import { DockhandError } from "../../errors.ts";
import { createOwnOutputTest } from "../../recording/channels.ts";
import { channelKey, createRenamer, createWantedTest, LABEL_NAME, partsOf } from "../../recording/names.ts";
import { explain } from "../files.ts";
import { createDecoder, type Decode } from "../messages/decoders.ts";
import { createFlattener } from "../messages/fields.ts";
import type { ReadOptions } from "../reader.ts";
import { EPOCH_NANOSECONDS, splitTimeOption, stampOfField } from "../stamps.ts";
import type { OnMessage, Topic } from "./listener.ts";
import { TopicSeries } from "./series.ts";
import { walkLog } from "./walk.ts";

const BULKY_TYPE =
  /[./](\w*Image\w*|\w*Video\w*|FFMPEGPacket|Packet|PointCloud2?|\w*Scan|\w*Grid\w*|Costmap\w*|Octomap\w*|Path|\w*Marker\w*|SceneUpdate|\w*Audio\w*)$/;
/** A message this large that holds few numbers is a picture or the like under a type of its own. */
const BULKY_BYTES = 65536;
const MOST = { channels: 20_000, values: 2e8 };

export interface Gathered {
  series: Map<string, TopicSeries>;
  labels: Map<string, { time: bigint; label: string }[]>;
  /** The earliest log time since 1970 on any topic, so that it does not depend on which are decoded. */
  start?: bigint;
  /** Why, for each topic that was not decoded. */
  unread: Map<string, string>;
  repairs: string[];
}

export async function gather(path: string, options: ReadOptions): Promise<Gathered> {
  const log: Gathered = { series: new Map(), labels: new Map(), unread: new Map(), repairs: [] };
  const timeField = splitTimeOption(options.time);
  const isWanted = createFilter(options);
  const failures = new Map<string, number>();
  const topics: string[] = [];
  const count = { channels: 0, values: 0 };

  function labelHandler({ name }: Topic, decode: Decode): OnMessage {
    return (time, data) => {
      const message = Object(decode(data));
      const values = Object.values(message);
      const label = [message.data, message.label, values.find((value) => typeof value === "string"), ...values]
        .find((value) => typeof value !== "object" && value !== undefined)
        ?.toString();
      if (label === undefined) return;
      if (!log.labels.get(name)?.push({ time, label })) log.labels.set(name, [{ time, label }]);
    };
  }

  function fieldHandler({ name }: Topic, decode: Decode): OnMessage {
    const flatten = createFlattener(name);
    const series = log.series.get(name) ?? new TopicSeries(Boolean(timeField.name));
    log.series.set(name, series);
    const visit = (field: string, value: number | bigint | string) => {
      if (typeof value === "string" || !isWanted(field)) return;
      count.values++;
      series.add(field, Number(value));
    };
    return (time, data) => {
      if (log.unread.has(name)) return;
      const message = decode(data);
      const stamp = timeField.name ? stampOfField(message, timeField) : time;
      if (stamp === undefined && series.logTimes.length === 0) return void log.unread.set(name, `no ${timeField.name}`);
      if (stamp === undefined) throw new Error("no time");
      series.open(time, stamp);
      const before = series.fields.size;
      const mayVary = flatten(message, visit);
      count.channels += series.fields.size - before;
      if (series.fields.size === 0 && (!mayVary || data.length > BULKY_BYTES)) log.unread.set(name, "no numbers");
      if (count.channels <= MOST.channels && count.values <= MOST.values) return;
      const limits = `${MOST.channels} channels or ${MOST.values / 1e6} million numbers`;
      throw new DockhandError("too-large", `${path} holds more than ${limits}. Choose some with --channels.`);
    };
  }

  async function onTopic(topic: Topic): Promise<OnMessage | undefined> {
    const { name, type } = topic;
    topics.push(name);
    const holdsLabels =
      options.labels === undefined ? LABEL_NAME.test(partsOf(name).at(-1) ?? "") : isTopic(name, options.labels);
    if (BULKY_TYPE.test(type)) return void log.unread.set(name, type);
    if (!holdsLabels && !mayHoldWanted(name, options)) return undefined;
    const decode = await createDecoder(topic).catch((error) => void log.unread.set(name, explain(error)));
    if (!decode) return undefined;
    const handle = (holdsLabels ? labelHandler : fieldHandler)(topic, decode);
    return (time, data) => {
      try {
        handle(time, data);
      } catch (error) {
        if (error instanceof DockhandError) throw error;
        failures.set(name, 1 + (failures.get(name) ?? 0));
      }
    };
  }

  log.repairs = await walkLog(path, {
    onTopic,
    onTime: (time) => {
      if (time > EPOCH_NANOSECONDS && (log.start === undefined || time < log.start)) log.start = time;
    },
    onProgress: (done, total) => options.onProgress?.("Reading, in MB", Math.round(done / 1e6), Math.ceil(total / 1e6)),
  });
  // A monitor's sub-tasks are predictions, unless the user asks for them.
  if (options.labels === undefined)
    for (const name of topics.filter(createOwnOutputTest(topics))) log.labels.delete(name);
  for (const [name, messages] of failures)
    log.repairs.push(`${name}: messages that cannot be decoded, left out: ${messages}`);
  return log;
}

function isTopic(name: string, wanted: string): boolean {
  return channelKey(`/${name}`).endsWith(channelKey(`/${wanted.replace(/^\//, "")}`));
}

/** False if every wanted channel is spelt with its topic, and none with this one. */
function mayHoldWanted(topic: string, { channels, rename }: ReadOptions): boolean {
  const last = channelKey(partsOf(topic).at(-1) ?? "");
  const mayBeHere = (pattern: string) =>
    !/^\/[^*?.]*(\.|$)/.test(pattern) || channelKey(pattern).includes(last) || topic.startsWith(pattern);
  return !channels || rename !== undefined || channels.some(mayBeHere);
}

function createFilter({ channels, rename = {} }: ReadOptions): (field: string) => boolean {
  if (!channels) return () => true;
  const renamed = createRenamer(rename);
  const tests = channels.map(createWantedTest);
  const verdicts = new Map<string, boolean>();
  return (field) => {
    const verdict = verdicts.get(field);
    if (verdict !== undefined) return verdict;
    const isWanted = tests.some((test) => test(renamed(field)));
    verdicts.set(field, isWanted);
    return isWanted;
  };
}
