import { Circle, CircleAlert, CircleCheck, CircleDashed, TriangleAlert } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { range, sum } from "../../../numeric/statistics.ts";
import type { Summary } from "../../protocol.ts";
import { Ending, keepFocus } from "../parts/controls.tsx";
import { useSize } from "../parts/hooks.ts";
import { Sketch } from "../parts/sketch.tsx";
import { preferences, status } from "../state/folder.ts";
import { spansOf } from "../state/outbox.ts";
import { chosen, go } from "../state/route.ts";
import { drawSpans } from "../timeline/lanes.tsx";
import { queue, stateOf } from "./queue.ts";

const ICONS = { unlabelled: Circle, suggested: CircleDashed, confirmed: CircleCheck, unreadable: CircleAlert };
/** As .entry in the style sheet. Only the rows in view exist, since a data set can have thousands. */
const ROW_PIXELS = 62;

export function duration(seconds: number): string {
  return seconds < 120 ? `${seconds.toFixed(1)} s` : `${(seconds / 60).toFixed(seconds < 6000 ? 1 : 0)} min`;
}

export function List() {
  const all = queue.value;
  const { reading } = status.value ?? {};
  const confirmed = all.filter((summary) => stateOf(summary) === "confirmed").length;
  const { ref, height } = useSize<HTMLElement>();
  const [scrolled, setScrolled] = useState(0);
  const at = all.findIndex(({ name }) => name === chosen.value);
  useEffect(() => {
    const top = ref.current?.scrollTop ?? 0;
    if (height > 0) ref.current?.scrollTo(0, Math.min(at * ROW_PIXELS, Math.max(top, (at + 1) * ROW_PIXELS - height)));
  }, [at, height]);
  const first = Math.max(Math.floor(scrolled / ROW_PIXELS) - 5, 0);
  const rows = range(Math.ceil(height / ROW_PIXELS) + 10).flatMap((i) => all[first + i] ?? []);
  return (
    <aside class="list">
      <header>
        <h2>Recordings</h2>
        <span>
          {reading ? `reading ${reading.done + 1} of ${reading.total}` : `${confirmed} of ${all.length} confirmed`}
        </span>
        <progress value={reading?.done ?? confirmed} max={reading?.total ?? all.length} />
      </header>
      <nav ref={ref} aria-label="Recordings" onScroll={(event) => setScrolled(event.currentTarget.scrollTop)}>
        <div style={{ height: `${all.length * ROW_PIXELS}px`, paddingTop: `${first * ROW_PIXELS}px` }}>
          {rows.map((summary) => (
            <Entry key={summary.name} summary={summary} />
          ))}
        </div>
      </nav>
    </aside>
  );
}

function Entry({ summary }: { summary: Summary }) {
  const { name, range: ends, suggestion, error, misfit } = summary;
  const [state, spans, seconds] = [stateOf(summary), spansOf(name), ends[1] - ends[0]];
  const Icon = ICONS[state];
  const covered = Math.round((100 * sum(spans.map(({ start, end }) => end - start))) / seconds);
  const remark =
    state === "confirmed" ? covered < 100 && `${covered}% labelled` : (error ?? misfit ?? suggestion?.reasons[0]);
  const shown = state === "suggested" ? (suggestion?.spans ?? []) : spans;
  return (
    <button
      type="button"
      class={`entry ${state}`}
      aria-current={name === chosen.value}
      title={[name, remark].filter(Boolean).join("\n")}
      onMouseDown={keepFocus}
      onClick={() => go("label", name)}
    >
      <Icon size={15} />
      <Ending text={name} />
      <span class="length">{error === undefined && duration(seconds)}</span>
      <small>
        {state}
        {state === "suggested" && suggestion?.hasAlarm && <TriangleAlert size={12} aria-label="alarm" />}
        {preferences.value.untrusted.includes(name) && " · not learned from"}
        {remark && ` · ${remark}`}
      </small>
      <span class="strip">
        <Sketch draw={drawSpans(shown, ends, "strip")} />
      </span>
    </button>
  );
}
