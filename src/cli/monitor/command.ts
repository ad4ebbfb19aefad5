import { addAbortSignal } from "node:stream";
import { TOPIC_NAME } from "../../docking/topics.ts";
import { DockhandError } from "../../errors.ts";
import type { Recorder } from "../../formats/live/record.ts";
import { TextStream } from "../../formats/live/stream.ts";
import { readModel } from "../../formats/model.ts";
import { nanosecondsAt } from "../../formats/stamps.ts";
import { type FollowOptions, monitorTopics } from "../../ros/monitor/follow.ts";
import { topicsFor } from "../../ros/monitor/listener.ts";
import { Feed } from "../../segmentation/feed.ts";
import type { TaskModel } from "../../segmentation/model.ts";
import { Monitor } from "../../segmentation/monitor.ts";
import { interruptibly, withLink } from "../live.ts";
import { note, showStatus } from "../terminal.ts";
import { jsonDisplay, terminalDisplay } from "./display.ts";

interface Options extends Pick<FollowOptions, "topics" | "rename" | "namespace"> {
  model: string;
  json?: boolean;
  every?: number;
  record?: string;
  silence?: number;
  repeat: boolean;
  time?: string;
  rate?: number;
  ros?: string;
}

type Outlets = Required<Pick<FollowOptions, "onEvent" | "onRow" | "signal">>;

export async function monitorCommand(options: Options): Promise<void> {
  const { ros, record, namespace } = options;
  if (ros === undefined && (options.topics || namespace !== undefined))
    throw new DockhandError("bad-option", "--topics and --namespace need --ros.");
  if (ros === undefined && process.stdin.isTTY)
    throw new DockhandError("bad-option", "Pipe CSV or JSON Lines into `monitor`, or give it --ros.");
  if (namespace !== undefined && !TOPIC_NAME.test(namespace))
    throw new DockhandError("bad-option", "--namespace must be a ROS name, such as /left_arm/dockhand.");
  const model = await readModel(options.model);
  const channels = model.inputs.signals.map(({ name }) => name);
  if (ros !== undefined) topicsFor(channels, options);

  await interruptibly(async (signal) => {
    const follow = async (recorder?: Recorder) => {
      const display = process.stdout.isTTY && !options.json ? terminalDisplay() : jsonDisplay(options.every);
      const outlets: Outlets = {
        signal,
        onEvent(event, clock) {
          display.event(event, clock);
          recorder?.event(nanosecondsAt(event.time, clock), event);
        },
        onRow(time, row, status, clock) {
          display.row(status, time, clock);
          recorder?.row(nanosecondsAt(time, clock), row);
        },
      };
      const settings = { ...options, ...outlets, repeats: options.repeat, silenceSeconds: options.silence };
      const { lateRows } = await (ros === undefined
        ? followStdin(model, options, outlets, recorder)
        : withLink(ros, "dockhand_monitor", (link) => monitorTopics(link, model, settings))
      ).finally(() => showStatus(""));
      if (lateRows > 0) note(`Samples out of time order, taken at the time of the one before: ${lateRows}.`);
    };
    if (record === undefined) return follow();
    await (await import("../../formats/live/record.ts")).recording(record, channels, follow);
    note(`Wrote ${record}.`);
  });
}

async function followStdin(model: TaskModel, options: Options, outlets: Outlets, recorder?: Recorder): Promise<Feed> {
  const { silence } = options;
  const monitor = new Monitor(model, {
    repeats: options.repeat,
    onEvent: (event) => outlets.onEvent(event, stream.clock),
  });
  const feed = new Feed(monitor, (time, row) => {
    outlets.onRow(time, row, monitor.status, stream.clock);
    monitor.interrupt(time);
    watchdog?.refresh();
  });
  const stream: TextStream = new TextStream(feed, "stdin", options);
  const message = `Nothing on stdin; expected a row at least every ${silence} s.`;
  const watchdog =
    silence === undefined
      ? undefined
      : setTimeout(() => monitor.interrupt(Math.max(feed.time, 0) + silence, { message }), 1000 * silence);
  // With no one left to read the events, as after `| head`, a sensor's endless stream must not keep this running.
  const unread = new AbortController();
  if (!recorder) process.stdout.on("error", () => unread.abort());
  try {
    const stdin = addAbortSignal(unread.signal, addAbortSignal(outlets.signal, process.stdin));
    for await (const repairs of stream.follow(stdin)) {
      for (const repair of repairs) note(`stdin: ${repair}`);
      await recorder?.drained();
    }
  } catch (error) {
    if ((error as Error).name !== "AbortError") throw error;
  } finally {
    clearTimeout(watchdog);
  }
  if (stream.timelessRows > 0) note(`Rows without a time, left out: ${stream.timelessRows}.`);
  return feed;
}
