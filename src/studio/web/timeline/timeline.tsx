/** Lanes and signals on one time axis, with the pointer's ways to move over it. */
import { useComputed } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { clamp } from "../../../numeric/statistics.ts";
import type { Span } from "../../../recording/recording.ts";
import { createAxis, formatTick } from "../../../report/axis.ts";
import { themed } from "../parts/hooks.ts";
import { type Draw, FONT, Sketch } from "../parts/sketch.tsx";
import type { colourOf } from "../state/labels.ts";
import { drawSpans, Spans } from "./lanes.tsx";
import type { Viewport } from "./viewport.ts";

/** Something that can be dragged along the time axis. */
export interface Handle {
  time: number;
  move(time: number): void;
  drop(): void;
}

interface Props {
  viewport: Viewport;
  /** They tint the signals, and fill the overview. */
  spans: () => Span[];
  paint?: typeof colourOf;
  /** The handle that is no farther than `reach` from a time. */
  handleAt?: (time: number, reach: number) => Handle | undefined;
  /** Whether the cursor goes wherever the pointer does, without a click. */
  followsPointer?: boolean;
  above: ComponentChildren;
  children?: ComponentChildren;
  below?: ComponentChildren;
}

const REACH_PIXELS = 6;

export function Timeline({ viewport, spans, paint, handleAt, followsPointer, above, children, below }: Props) {
  const area = useRef<HTMLDivElement>(null);
  const drag = useRef<{ x: number; time: number; handle?: Handle; hasMoved: boolean }>(undefined);

  const locate = ({ clientX }: MouseEvent) => {
    const { left, width } = area.current?.getBoundingClientRect() ?? { left: 0, width: 1 };
    const share = (clientX - left) / width;
    const time = viewport.timeAt(clamp(share, 0, 1));
    const reach = (REACH_PIXELS * viewport.seconds) / width;
    const isOver = clientX >= left - REACH_PIXELS;
    const first = viewport.range.value[0];
    const handle = isOver ? handleAt?.(time, reach) : undefined;
    return { share, time, width, isOver, handle, snapped: handle?.time ?? (time - first < reach ? first : time) };
  };

  const press = (event: PointerEvent) => {
    const { time, isOver, handle, share } = locate(event);
    if (!isOver || event.button !== 0 || share > 1) return;
    drag.current = { x: event.clientX, time, handle, hasMoved: false };
    (event.currentTarget as Element).setPointerCapture(event.pointerId);
  };

  const move = (event: PointerEvent) => {
    const { share, time, isOver, handle, snapped } = locate(event);
    const held = drag.current;
    if (held) held.hasMoved ||= Math.abs(event.clientX - held.x) > 2;
    if (held?.hasMoved && held.handle) held.handle.move(time);
    else if (held?.hasMoved) viewport.show(held.time - share * viewport.seconds);
    if (followsPointer) viewport.hovered.value = isOver ? (held?.hasMoved ? time : snapped) : undefined;
    const shape = (held ? held.handle : handle) ? "col-resize" : held?.hasMoved ? "grabbing" : "crosshair";
    (event.currentTarget as HTMLElement).style.cursor = isOver ? shape : "";
  };

  const release = (event: PointerEvent) => {
    const held = drag.current;
    drag.current = undefined;
    if (held?.hasMoved) held.handle?.drop();
    else if (held) viewport.pin(locate(event).snapped);
  };

  const wheel = (event: WheelEvent) => {
    const { time, width, isOver } = locate(event);
    if (!isOver) return;
    event.preventDefault();
    const [across, down] = [event.deltaX, event.deltaY].map((delta) => delta * (event.deltaMode === 0 ? 1 : 20));
    if (event.shiftKey || Math.abs(across) > Math.abs(down)) viewport.show(viewport.timeAt((across || down) / width));
    else viewport.zoom(Math.exp(clamp(down * (event.ctrlKey ? 0.01 : 0.002), -0.6, 0.6)), time);
    if (followsPointer) viewport.hovered.value = locate(event).snapped;
  };

  return (
    <div class="timeline">
      <div
        class="stack"
        onPointerDown={press}
        onPointerMove={move}
        onPointerUp={release}
        onPointerCancel={release}
        onPointerLeave={() => (viewport.hovered.value = undefined)}
        onWheel={wheel}
      >
        <div class="row ruler">
          <div class="row-name">seconds</div>
          <div class="track">
            <Sketch draw={drawRuler(viewport)} />
          </div>
        </div>
        {above}
        {children && (
          <div class="signals">
            <div class="across">
              <Spans name="" look="tint" {...{ viewport, spans, paint }} />
            </div>
            <div class="channels">{children}</div>
          </div>
        )}
        {below}
        <div class="across" ref={area}>
          <Cursor viewport={viewport} />
        </div>
      </div>
      <Overview {...{ viewport, spans, paint }} />
    </div>
  );
}

function drawRuler(viewport: Viewport): Draw {
  return (pen, width, height) => {
    const { ticks, place } = createAxis(viewport.view.value, 0, width, 80);
    pen.font = `11px ${FONT}`;
    pen.fillStyle = themed("muted");
    for (const tick of ticks) {
      pen.fillRect(Math.round(place(tick)), height - 7, 1, 7);
      pen.fillText(formatTick(tick), place(tick) + 4, height / 2);
    }
  };
}

function Cursor({ viewport }: { viewport: Viewport }) {
  const time = viewport.cursor.value;
  const share = viewport.shareOf(time);
  if (share < 0 || share > 1) return null;
  return (
    <div class={`cursor ${share > 0.93 ? "late" : ""}`} style={{ left: `${100 * share}%` }}>
      <output aria-label="Cursor">{time.toFixed(viewport.seconds < 5 ? 3 : 2)}</output>
    </div>
  );
}

/** The whole recording, with the part in view framed. */
function Overview({ viewport, spans, paint }: Pick<Props, "viewport" | "spans" | "paint">) {
  const frame = useComputed(() => {
    const [first, last] = viewport.range.value;
    const [left, right] = viewport.view.value.map((time) => (100 * (time - first)) / (last - first));
    return `left: ${left}%; width: ${right - left}%`;
  });
  const centre = (event: PointerEvent) => {
    const track = event.currentTarget as Element;
    if (event.type === "pointerdown") track.setPointerCapture(event.pointerId);
    if (!track.hasPointerCapture(event.pointerId)) return;
    const [[first, last], { left, width }] = [viewport.range.value, track.getBoundingClientRect()];
    viewport.show(first + ((last - first) * (event.clientX - left)) / width - viewport.seconds / 2);
  };
  return (
    <div class="row overview">
      <div class="row-name">whole</div>
      <div class="track" onPointerDown={centre} onPointerMove={centre}>
        <Sketch draw={(...canvas) => drawSpans(spans(), viewport.range.value, "strip", paint)(...canvas)} />
        <div class="frame" style={frame} />
      </div>
    </div>
  );
}
