/** Spans, drawn on a canvas since a long recording has thousands. */
import type { ComponentChildren } from "preact";
import { clamp } from "../../../numeric/statistics.ts";
import type { Span } from "../../../recording/recording.ts";
import { themed } from "../parts/hooks.ts";
import { type Draw, Sketch } from "../parts/sketch.tsx";
import { colourOf, labels } from "../state/labels.ts";
import type { Range, Viewport } from "./viewport.ts";

/** "draft" is a suggestion, and "tint" lies behind signals. */
export type Look = "solid" | "draft" | "tint" | "strip" | "alarm";

const OPACITY: Record<Look, number> = { solid: 1, draft: 0.5, tint: 0.11, strip: 0.85, alarm: 1 };
/** A narrower span has no room for corners or a border. */
const BLOCK_PIXELS = 7;
const NAME_PIXELS = 24;

/** Black or white, whichever reads better on a colour such as #0072b2. */
export function inkOn(colour: string): string {
  const [red, green, blue] = [1, 3, 5].map((i) => (Number.parseInt(colour.slice(i, i + 2), 16) / 255) ** 2.2);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.19 ? "#0b0f14" : "#fff";
}

export function drawSpans(spans: Span[], [from, to]: Range, look: Look, paint = colourOf): Draw {
  return (pen, width, height) => {
    const place = (time: number) => Math.min(Math.max((width * (time - from)) / (to - from), -8), width + 8);
    let drawnTo = -Infinity;
    for (const { start, end, label } of spans) {
      const [left, right] = [place(start), place(end)];
      // One span for each pixel is all that can show.
      if (right < 0 || left > width || (right < drawnTo + 1 && look !== "alarm")) continue;
      drawnTo = right;
      const colour = look === "alarm" ? themed("danger") : paint(label);
      const size = Math.max(right - left, look === "alarm" ? 3 : 1);
      const margin = look === "tint" || look === "strip" ? 0 : 4;
      pen.fillStyle = colour;
      pen.globalAlpha = OPACITY[look];
      if (margin > 0 && size >= BLOCK_PIXELS) {
        // With no room for the name, its key's number saves relying on colour alone.
        const key = look !== "alarm" && paint === colourOf && labels.value.indexOf(label) + 1;
        drawBlock(
          pen,
          { left, right, width, height },
          size >= Math.min(NAME_PIXELS, 7 * label.length) ? label : String(key || ""),
          colour,
          look === "draft",
        );
        continue;
      }
      pen.fillRect(left, margin, size, height - 2 * margin);
      pen.globalAlpha = 0.6;
      if (look === "tint" && size >= BLOCK_PIXELS) pen.fillRect(Math.round(left), 0, 1, height);
    }
  };
}

function drawBlock(
  pen: CanvasRenderingContext2D,
  { left, right, width, height }: Record<"left" | "right" | "width" | "height", number>,
  label: string,
  colour: string,
  isDraft: boolean,
): void {
  pen.save();
  pen.beginPath();
  pen.roundRect(left + 1, 4.5, right - left - 2, height - 9, 4);
  pen.globalAlpha = isDraft ? 0.22 : 1;
  pen.fill();
  pen.globalAlpha = 1;
  if (isDraft) {
    pen.strokeStyle = colour;
    pen.setLineDash([4, 3]);
    pen.stroke();
  }
  if (right - left >= 10) {
    const room = Math.min(right, width) - Math.max(left, 0) - pen.measureText(label).width;
    if (room < 6) pen.clip();
    pen.fillStyle = isDraft ? themed("ink") : inkOn(colour);
    pen.fillText(label, Math.max(left, 0) + clamp(room / 2, 2, 7), height / 2 + 0.5);
  }
  pen.restore();
}

interface LaneProps {
  name: string;
  viewport: Viewport;
  look: Look;
  /** A function, so that the signals which it reads redraw the canvas alone. */
  spans: () => Span[];
  paint?: typeof colourOf;
  /** Shown over the lane. */
  children?: ComponentChildren;
}

export function Spans({ name, viewport, look, spans, paint }: LaneProps) {
  return <Sketch title={name} draw={(...canvas) => drawSpans(spans(), viewport.view.value, look, paint)(...canvas)} />;
}

export function Lane(props: LaneProps) {
  return (
    <div class={`row lane ${props.look}`}>
      <div class="row-name">{props.name}</div>
      <div class="track">
        <Spans {...props} />
        {props.children}
      </div>
    </div>
  );
}
