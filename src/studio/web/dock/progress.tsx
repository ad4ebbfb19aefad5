/** What a mission shows as it plays: the phase, the verdict and the cameras. */
import { useComputed } from "@preact/signals";
import { Camera, CircleAlert, CircleCheck } from "lucide-preact";
import { PHASES, phaseColour } from "../../../report/docking/mission.ts";
import { Swatch } from "../parts/controls.tsx";
import { Sketch } from "../parts/sketch.tsx";
import { Stages } from "../parts/stages.tsx";
import { drawSpans } from "../timeline/lanes.tsx";
import { Transport } from "../timeline/rows.tsx";
import type { Mission } from "./mission.ts";
import { stretchesOf } from "./room.tsx";

export function Scrubber({ mission }: { mission: Mission }) {
  const { viewport } = mission;
  const stretches = stretchesOf(mission.steps.value);
  const spans = stretches.map(({ phase, steps }) => ({
    start: steps[0].seconds,
    end: steps[steps.length - 1].seconds,
    label: PHASES[phase].name,
  }));
  const paint = (label: string) => phaseColour(stretches[spans.findIndex((span) => span.label === label)].phase);
  return (
    <div class="bar scrubber">
      <Transport viewport={viewport} play={() => mission.play()} />
      <div class="track">
        <Sketch draw={drawSpans(spans, viewport.range.value, "solid", paint)} />
        <input
          type="range"
          aria-label="Time"
          step="any"
          max={viewport.range.value[1]}
          value={viewport.cursor}
          onInput={(event) => viewport.pin(event.currentTarget.valueAsNumber)}
        />
      </div>
    </div>
  );
}

export function Verdict({ mission }: { mission: Mission }) {
  const [ending, now] = [mission.ending.value, mission.past.value.at(-1)];
  if (ending && now === mission.steps.value.at(-1)) {
    const isGood = ending.kind === "end" && ending.succeeded;
    return (
      <output class={`verdict ${isGood ? "good" : "bad"}`} aria-label="Mission">
        {isGood ? <CircleCheck size={16} /> : <CircleAlert size={16} />}
        {ending.kind === "end" ? ending.verdict : ending.message}
      </output>
    );
  }
  return (
    <output class="verdict" aria-label="Mission">
      {now && <Swatch colour={phaseColour(now.phase)} />}
      {now ? (
        <>
          <strong>{PHASES[now.phase].name}</strong> at {now.seconds.toFixed(1)} s
        </>
      ) : (
        "Starting…"
      )}
    </output>
  );
}

export function CameraStrip({ mission, camera, hint }: { mission?: Mission; camera: "room" | "table"; hint: string }) {
  const view = useComputed(() =>
    mission?.views.value.findLast((each) => each.camera === camera && each.seconds <= mission.viewport.cursor.value),
  ).value;
  return (
    <div class="shots">
      {view ? (
        <Stages stages={view.stages} />
      ) : (
        <p class="awaited">
          <Camera size={18} /> {hint}
        </p>
      )}
    </div>
  );
}
