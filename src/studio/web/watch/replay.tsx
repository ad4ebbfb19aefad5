import { useEffect, useMemo } from "preact/hooks";
import type { Opinion, Summary } from "../../protocol.ts";
import { Waiting } from "../parts/controls.tsx";
import { useLoad } from "../parts/hooks.ts";
import { ask } from "../state/api.ts";
import { Cameras } from "../timeline/cameras.tsx";
import { Lane } from "../timeline/lanes.tsx";
import { ChannelRows, OpinionRows, Transport, upTo, Zoom } from "../timeline/rows.tsx";
import { openSamples } from "../timeline/samples.ts";
import { Timeline } from "../timeline/timeline.tsx";
import { Viewport } from "../timeline/viewport.ts";
import { Gauges } from "./gauges.tsx";

const WINDOW_SECONDS = 60;

/** Plays a file as the monitor would have seen it: each moment is judged from the past alone. */
export function Replay({ summary: { name, range } }: { summary: Summary }) {
  const viewport = useMemo(() => new Viewport(range), []);
  const { value, error } = useLoad(name, (signal) =>
    Promise.all([openSamples(name, signal), ask<Opinion>("replay", { query: { name }, signal })]),
  );
  useEffect(() => {
    viewport.show(range[0], WINDOW_SECONDS);
    if (value) viewport.play();
    return () => viewport.pause();
  }, [value]);
  if (!value) return <Waiting title="Preparing the replay" failure="It cannot be replayed" error={error} />;
  const [samples, opinion] = value;
  const spans = () => upTo(opinion.spans, viewport.cursor.value);
  return (
    <>
      <Gauges opinion={opinion} viewport={viewport} />
      <div class="stage">
        <Timeline
          viewport={viewport}
          spans={spans}
          above={<Lane name="sub-task" look="solid" viewport={viewport} spans={spans} />}
          below={<OpinionRows opinion={opinion} viewport={viewport} isLive />}
        >
          <ChannelRows samples={samples} viewport={viewport} isLive />
        </Timeline>
        <Cameras name={name} viewport={viewport} />
      </div>
      <footer class="bar">
        <Transport viewport={viewport} />
        <Zoom viewport={viewport} />
        <span class="facts">Each moment is judged from the past alone. Click to jump.</span>
      </footer>
    </>
  );
}
