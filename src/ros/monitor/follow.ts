/** A monitor on ROS: it follows topics, publishes what it finds as standard messages, and obeys reset. */
import { setImmediate as afterReading, setTimeout as sleep } from "node:timers/promises";
import type { Clock } from "../../recording/recording.ts";
import { Feed } from "../../segmentation/feed.ts";
import type { TaskModel } from "../../segmentation/model.ts";
import { Monitor, type MonitorEvent, type MonitorStatus } from "../../segmentation/monitor.ts";
import type { Link } from "../link.ts";
import { wallSeconds } from "../messages.ts";
import { Listener, type ListenOptions } from "./listener.ts";

export interface FollowOptions extends ListenOptions {
  /** What the published topics, and `reset`, begin with. "/dockhand" unless given. */
  namespace?: string;
  /** As for a `Monitor`, but true unless given. */
  repeats?: boolean;
  /** It runs until this is aborted. */
  signal?: AbortSignal;
  /** Times are seconds from the clock's origin. */
  onEvent?: (event: MonitorEvent, clock: Clock) => void;
  onRow?: (time: number, row: ArrayLike<number>, status: MonitorStatus, clock: Clock) => void;
}

const TICK_SECONDS = 0.01;
const HEARTBEAT_SECONDS = 0.1;

export async function monitorTopics(link: Link, model: TaskModel, options: FollowOptions = {}): Promise<Feed> {
  const { namespace = "/dockhand", repeats = true, signal, onEvent, onRow } = options;
  const { publish, beat } = await advertiseStatus(link, namespace);
  const clock = (): Clock => ({ unit: "s", originNanoseconds: listener.originNanoseconds });
  const monitor = new Monitor(model, {
    repeats,
    onEvent(event) {
      publish(event);
      onEvent?.(event, clock());
    },
  });
  const feed = new Feed(monitor, onRow && ((time, row) => onRow(time, row, monitor.status, clock())));
  const listener: Listener = new Listener(link, feed, options);
  link.subscribe(`${namespace}/reset`, { type: "std_msgs/Empty", onMessage: () => feed.reset() });
  let failure: { cause: unknown } | undefined;
  link.failure.catch((cause) => {
    failure = { cause };
  });

  try {
    for (let beatAt = 0; !signal?.aborted; ) {
      await sleep(1000 * TICK_SECONDS);
      // If this process was held up, what has arrived meanwhile is not silence.
      await afterReading();
      if (failure) throw failure.cause;
      listener.tick();
      // Until there is a sample or an alarm, there is nothing to vouch for.
      if (wallSeconds() < beatAt || (beatAt === 0 && !monitor.status.label && !monitor.status.alarm)) continue;
      beatAt = Math.max(beatAt + HEARTBEAT_SECONDS, wallSeconds() + HEARTBEAT_SECONDS / 2);
      publish(monitor.status);
      beat({});
    }
    return feed;
  } finally {
    publish(
      { ...monitor.status, guard: -1, alarm: { kind: "lost", label: "", message: "The monitor has stopped." } },
      true,
    );
  }
}

async function advertiseStatus(link: Link, namespace: string) {
  const advertise = (name: string, type: string, latched = true) =>
    link.advertise(`${namespace}/${name}`, { type: `std_msgs/${type}`, latched });
  const outputs = {
    alarm: await advertise("alarm", "Bool"),
    reason: await advertise("reason", "String"),
    subtask: await advertise("subtask", "String"),
    confidence: await advertise("confidence", "Float64"),
    guard: await advertise("guard", "Float64"),
  };
  let isOver = false;
  const publish = ({ alarm, label, confidence, guard }: MonitorStatus, isLast = false) => {
    if (isOver) return;
    isOver = isLast;
    outputs.alarm({ data: alarm !== undefined });
    outputs.reason({ data: alarm?.message ?? "" });
    outputs.subtask({ data: label });
    outputs.confidence({ data: confidence });
    outputs.guard({ data: guard });
  };
  return { publish, beat: await advertise("heartbeat", "Empty", false) };
}
