import { batch } from "@preact/signals";
import { Radio } from "lucide-preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { StreamEvent, StreamUpdate } from "../../protocol.ts";
import { Blank, Button, counted } from "../parts/controls.tsx";
import { ask, pause } from "../state/api.ts";
import { colourOf, labels } from "../state/labels.ts";
import { Lane } from "../timeline/lanes.tsx";
import { OpinionRows, Zoom } from "../timeline/rows.tsx";
import { Timeline } from "../timeline/timeline.tsx";
import { Viewport } from "../timeline/viewport.ts";
import { opinionOf } from "./events.ts";
import { Gauges } from "./gauges.tsx";

const MOST_EVENTS = 20_000;
const WINDOW_SECONDS = 30;

/** What `dockhand monitor` is saying now. */
export function Stream() {
  const viewport = useMemo(() => new Viewport([0, WINDOW_SECONDS]), []);
  const [heard, setHeard] = useState<StreamUpdate>();
  useEffect(() => {
    let isOpen = true;
    void (async () => {
      for (let [events, seen]: [StreamEvent[], number] = [[], 0]; isOpen; await pause(150)) {
        const update = await ask<StreamUpdate | null>("stream", { query: { seen } }).catch(() => undefined);
        if (update && update.events.length > 0) {
          const before = update.count < seen ? [] : events;
          events = [...before, ...update.events].slice(-MOST_EVENTS);
          follow(viewport, events, before.at(-1)?.time);
          seen = update.count;
        }
        // Without the server, the last reading must not pass for a live one.
        setHeard((last) => (update ? { ...update, events } : last && { ...last, hasEnded: true }));
      }
    })();
    return () => (isOpen = false);
  }, []);
  const opinion = useMemo(() => opinionOf(heard?.events ?? []), [heard?.events]);
  const skipped = heard?.skipped ? `${counted(heard.skipped, "line")} could not be read as events.` : "";

  if (!heard?.events.length) {
    return (
      <Blank icon={Radio} title={heard?.hasEnded ? "The stream ended without an event" : "Waiting for the monitor"}>
        <p>{skipped || "Its first event will show here."}</p>
      </Blank>
    );
  }
  const names = [...new Set([...labels.value, ...opinion.spans.map(({ label }) => label)])];
  const paint = (label: string) => colourOf(label, names);
  const spans = () => opinion.spans;
  return (
    <>
      {heard.hasEnded && <p class="banner">The stream has ended. Nothing is being watched now.</p>}
      {!heard.hasEnded && isOverdue(heard) && <p class="banner">The monitor has gone quiet, so this reading is old.</p>}
      <Gauges {...{ opinion, viewport, paint }} />
      <div class="stage stream">
        <Timeline
          {...{ viewport, spans, paint }}
          above={<Lane name="sub-task" look="solid" {...{ viewport, spans, paint }} />}
          below={<OpinionRows opinion={opinion} viewport={viewport} isLive />}
        />
      </div>
      <footer class="bar">
        <Button icon={Radio} onClick={() => follow(viewport, heard.events)}>
          Latest
        </Button>
        <Zoom viewport={viewport} />
        <span class="facts">
          {counted(heard.count, "event")}, the last {heard.quietSeconds.toFixed(0)} s ago. {skipped}
        </span>
      </footer>
    </>
  );
}

/** Status lines come at a steady pace, so a long wait for one means that the signal has stopped. */
function isOverdue({ events, quietSeconds }: StreamUpdate): boolean {
  const [before, last] = events.slice(-2);
  return last?.event === "status" && quietSeconds > 2 + 2 * (last.time - before.time);
}

/** The cursor keeps to the newest event, unless the person has moved it back from the one before. */
function follow(viewport: Viewport, events: StreamEvent[], before = -Infinity): void {
  const [first, last] = [events[0].time, events[events.length - 1].time];
  batch(() => {
    const isFollowing = viewport.pinned.value >= before || viewport.pinned.value < first;
    viewport.range.value = [first, Math.max(last + viewport.seconds / 20, first + WINDOW_SECONDS)];
    if (!isFollowing) return;
    viewport.show(Infinity);
    viewport.pin(last);
  });
}
