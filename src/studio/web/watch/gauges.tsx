import { ShieldCheck, TriangleAlert } from "lucide-preact";
import { clamp } from "../../../numeric/statistics.ts";
import { lastAtOrBefore } from "../../../recording/recording.ts";
import type { Opinion, Steps } from "../../protocol.ts";
import { Swatch } from "../parts/controls.tsx";
import { colourOf } from "../state/labels.ts";
import type { Viewport } from "../timeline/viewport.ts";

interface Props {
  opinion: Opinion;
  viewport: Viewport;
  paint?: typeof colourOf;
}

/** The sub-task, the guard and the alarm at the cursor, large enough to read from beside the robot. */
export function Gauges({ opinion: { spans, alarms, confidence, guard }, viewport, paint = colourOf }: Props) {
  const now = viewport.cursor.value;
  const at = ({ times, values }: Steps): number | undefined => values[lastAtOrBefore(times, now)];
  const span = spans.findLast(({ start }) => start <= now);
  const past = alarms.filter(({ start }) => start <= now);
  const latest = past.at(-1);
  const isAlarmed = latest && now < latest.end;
  const [sureness, fit] = [at(confidence), at(guard)];
  return (
    <div class="headlines gauges">
      <div>
        Sub-task
        <strong>
          {span && <Swatch colour={paint(span.label)} />}
          <output aria-label="Sub-task">{span?.label ?? "–"}</output>
        </strong>
        {span && `for ${(now - span.start).toFixed(1)} s`}
        {sureness !== undefined && `, ${Math.round(100 * sureness)}% sure`}
      </div>
      <div>
        Guard
        <strong>{fit?.toFixed(2) ?? "–"}</strong>
        <span class="dial" title="1 is a perfect fit, and an alarm begins below 0">
          {fit !== undefined && <i style={{ left: `${50 + 50 * clamp(fit, -1, 1)}%` }} />}
        </span>
      </div>
      <div class={isAlarmed ? "alarmed" : ""}>
        {past.length === 0 ? "Alarms" : `Alarms: ${past.length} so far`}
        <strong role="alert">
          {isAlarmed ? <TriangleAlert size={22} /> : <ShieldCheck size={22} />}
          {isAlarmed ? "Alarm" : "No alarm"}
        </strong>
        {latest && `At ${latest.start.toFixed(2)} s: ${latest.label}`}
      </div>
    </div>
  );
}
