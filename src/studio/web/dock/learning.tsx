import { intoFrame, type Pose } from "../../../docking/geometry.ts";
import { extent } from "../../../numeric/statistics.ts";
import type { Learning } from "../../protocol.ts";
import { Card } from "../parts/controls.tsx";
import { type Draw, Sketch } from "../parts/sketch.tsx";
import type { Mission } from "./mission.ts";

type Critic = NonNullable<Learning["critic"]>;

/** From light yellow for cheap to dark blue for costly. Lightness alone carries the value. */
const shade = (share: number) => `oklch(${93 - 68 * share}% ${0.15 - 0.06 * share} ${100 + 170 * share})`;

export function CriticMap({ critic, dock, mission }: { critic: Critic; dock: Pose; mission?: Mission }) {
  const { rows, along, across } = critic;
  const [least, most] = extent(rows.flat());
  const drawCosts: Draw = (pen, width, height) => {
    const [wide, high] = [width / rows[0].length, height / rows.length];
    for (const [row, costs] of rows.entries()) {
      for (const [column, cost] of costs.entries()) {
        pen.fillStyle = shade(Math.sqrt((cost - least) / (most - least)));
        pen.fillRect(column * wide, row * high, wide + 1, high + 1);
      }
    }
  };
  const drawTrack: Draw = (pen, width, height) => {
    const approach = mission?.past.value.filter(({ phase }) => phase === "dock") ?? [];
    for (const [i, { pose }] of approach.entries()) {
      const { x, y } = intoFrame(dock, pose);
      pen.beginPath();
      const [left, top] = [(x - along[0]) / (along[1] - along[0]), (across[1] - y) / (across[1] - across[0])];
      pen.arc(width * left, height * top, i === approach.length - 1 ? 6 : 2.5, 0, 2 * Math.PI);
      pen.fillStyle = "#0b0f14";
      pen.strokeStyle = "#fff";
      pen.fill();
      pen.stroke();
    }
  };
  const ramp = `linear-gradient(90deg, ${[0, 0.25, 0.5, 0.75, 1].map((share) => shade(Math.sqrt(share)))})`;
  return (
    <Card
      title="The critic's map"
      caption="What it expects the rest of the approach to cost, for a robot that faces the dock within its last metre. The dock is at the middle of the right edge, and the dots are this mission."
    >
      <div class="critic" style={{ aspectRatio: `${rows[0].length} / ${rows.length}` }}>
        <Sketch draw={drawCosts} title="The critic's map" />
        <Sketch draw={drawTrack} />
      </div>
      <div class="legend ramp">
        cheap, {least.toFixed(1)} <i style={{ background: ramp }} /> {most.toFixed(1)}, costly
      </div>
    </Card>
  );
}

/** The charts of the demo's report. Its template escapes every string, and none of them is a user's. */
export function LearningCharts({ markup }: Learning) {
  return <div class="report" dangerouslySetInnerHTML={{ __html: markup }} />;
}
