/** The rows and controls that labelling and watching share. */
import { Maximize2, Pause, Play, ZoomIn, ZoomOut } from "lucide-preact";
import type { Span } from "../../../recording/recording.ts";
import type { Opinion } from "../../protocol.ts";
import { Button, Choice } from "../parts/controls.tsx";
import { useKeys } from "../parts/hooks.ts";
import { preferences } from "../state/folder.ts";
import { Lane } from "./lanes.tsx";
import { ChannelRow, TraceRow } from "./plot.tsx";
import type { Samples } from "./samples.ts";
import type { Viewport } from "./viewport.ts";

interface Props {
  viewport: Viewport;
  /** Shows nothing after the cursor. */
  isLive?: boolean;
}

const SPEEDS = { "0.25x": "0.25×", "0.5x": "0.5×", "1x": "1×", "2x": "2×", "4x": "4×", "16x": "16×" };

export function upTo(spans: Span[], time: number): Span[] {
  return spans.filter(({ start }) => start <= time).map((span) => ({ ...span, end: Math.min(span.end, time) }));
}

export function ChannelRows({ samples, ...props }: Props & { samples: Samples }) {
  const shown = samples.channels.filter(({ name }) => !preferences.value.hidden.includes(name));
  return shown.map((channel) => <ChannelRow key={channel.name} {...channel} {...props} />);
}

export function OpinionRows({ opinion, ...props }: Props & { opinion: Opinion }) {
  const { viewport, isLive } = props;
  const alarms = () => (isLive ? upTo(opinion.alarms, viewport.cursor.value) : opinion.alarms);
  return (
    <div class="opinion">
      <TraceRow name="confidence" steps={opinion.confidence} scale={[0, 1]} {...props} />
      <TraceRow name="guard" steps={opinion.guard} scale={[-1, 1]} {...props} />
      {(isLive || opinion.alarms.length > 0) && <Lane name="alarms" look="alarm" viewport={viewport} spans={alarms} />}
    </div>
  );
}

export function Transport({ viewport, play = () => viewport.play() }: Props & { play?: () => void }) {
  const isPlaying = viewport.isPlaying.value;
  const toggle = () => (viewport.isPlaying.value ? viewport.pause() : play());
  useKeys({ " ": toggle });
  return (
    <>
      <Button icon={isPlaying ? Pause : Play} title={isPlaying ? "Pause" : "Play"} shortcut="Space" onClick={toggle} />
      <span class="unnamed">
        <Choice
          title="Speed"
          value={`${viewport.speed.value}x` as keyof typeof SPEEDS}
          options={SPEEDS}
          onChange={(speed) => (viewport.speed.value = Number.parseFloat(speed))}
        />
      </span>
    </>
  );
}

export function Zoom({ viewport }: Props) {
  const [closer, farther, fit] = [() => viewport.zoom(0.5), () => viewport.zoom(2), () => viewport.fit()];
  useKeys({ "+": closer, "=": closer, "-": farther, f: fit });
  return (
    <span class="group">
      <Button kind="quiet" icon={ZoomOut} title="Zoom out" shortcut="-" onClick={farther} />
      <Button kind="quiet" icon={ZoomIn} title="Zoom in" shortcut="+" onClick={closer} />
      <Button kind="quiet" icon={Maximize2} title="Show all" shortcut="F" onClick={fit} />
    </span>
  );
}
