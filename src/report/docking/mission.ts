import { DEGREE, type Pose } from "../../docking/geometry.ts";
import type { Phase } from "../../docking/pilot.ts";
import type { RobotSettings } from "../../docking/settings.ts";
import type { MissionScore, SimulatedMission } from "../../simulation/office/mission.ts";
import type { Footprint, Shape } from "../../simulation/office/shapes.ts";
import { categoryColour, INK, MUTED } from "../colours.ts";
import { type Html, html } from "../html.ts";
import { columns, figure, legend, section, table } from "../page.ts";

/** Stages of vision, with each picture as a URL. */
export type Strip = { name: string; url: string }[];

export interface MissionStory extends SimulatedMission {
  settings: RobotSettings;
  phases: { phase: Phase; seconds: number }[];
  strips: Record<"obstacles" | "landmark" | "table", Strip>;
}

export const PHASE_NAMES: Record<Phase, string> = {
  wander: "I. Wander",
  approach: "II. Approach the table",
  dock: "III. Dock to the orange",
  pick: "Pick",
};

const phaseColour = (phase: Phase) => categoryColour(Object.keys(PHASE_NAMES).indexOf(phase));

export function describeScore({ outcome, seconds, errors, collided }: MissionScore): string {
  const time = `${seconds.toFixed(0)} simulated seconds`;
  const touch = collided ? " The robot touched something on the way." : "";
  if (outcome !== "picked" || !errors) return `Did not pick the orange: ${outcome} after ${time}.${touch}`;
  const { sideMm, headingDegrees } = errors;
  return `Picked the orange after ${time}, ${sideMm.toFixed(0)} mm to the side and ${headingDegrees.toFixed(1)} degrees off square.${touch}`;
}

export function missionSection(story: MissionStory): Html {
  const { score, phases, strips } = story;
  const pictures = (title: string, caption: string, strip: Strip) =>
    strip.length > 0 &&
    figure(
      title,
      caption,
      columns(
        ...strip.map(
          ({ name, url }) => html`<div><img src="${url}" alt="${name}"><div class="legend">${name}</div></div>`,
        ),
      ),
    );
  const rows = phases.map(({ phase, seconds }, i) => [
    PHASE_NAMES[phase],
    seconds.toFixed(1),
    ((phases[i + 1]?.seconds ?? score.seconds) - seconds).toFixed(1),
  ]);
  return section(
    "Docking by camera, with no map",
    "A simulated robot starts out of range of a red landmark, finds it, and picks the orange from the table above it. It decides from rendered pixels, odometry and contact sensors alone.",
    figure(
      "The robot's path",
      `${describeScore(score)} Office ${score.seed}.`,
      columns(
        html`<div>${roomPlan(story)}${legend((Object.keys(PHASE_NAMES) as Phase[]).map((phase) => ({ name: PHASE_NAMES[phase], colour: phaseColour(phase) })))}</div>`,
        table(["Phase", "Starts (s)", "Lasts (s)"], rows),
      ),
    ),
    pictures(
      "Obstacles",
      "The commonest colour is taken for the floor, and the robot makes the smallest turn that avoids the rest. Ahead is up, and the mirror swaps left and right.",
      strips.obstacles,
    ),
    pictures(
      "The landmark",
      "The largest object of its colour. Its nearest point is the first network's input.",
      strips.landmark,
    ),
    pictures(
      "The table's edge",
      "From the pan-tilt camera, on arrival. The edge gives the robot's angle, and the orange gives its place.",
      strips.table,
    ),
  );
}

/** Drawn in centimetres, with y up. */
function roomPlan({ office, path, settings }: MissionStory): Html {
  const cm = (metres: number) => (100 * metres).toFixed(1);
  const placed = ({ x, y, heading }: Pose) => `translate(${cm(x)} ${cm(y)}) rotate(${(heading / DEGREE).toFixed(1)})`;
  const box = (shape: Footprint, fill: string, stroke: string, radius = 2) =>
    html`<rect transform="${placed(shape)}" x="${cm(-shape.length / 2)}" y="${cm(-shape.width / 2)}" width="${cm(shape.length)}" height="${cm(shape.width)}" rx="${radius}" fill="${fill}" stroke="${stroke}"/>`;
  const paint = ({ colour }: Shape) => `rgb(${colour.join(" ")})`;
  const body = (pose: Pose) => {
    const { lengthMetres: length, widthMetres: width, reachMetres } = settings.body;
    return html`${box({ ...pose, length, width }, "none", INK, 8)}<path transform="${placed(pose)}" d="M0 0H${cm(reachMetres - 0.04)}" stroke="${INK}"/>`;
  };
  const starts = path.flatMap(({ phase }, i) => (phase === path[i - 1]?.phase ? [] : i));
  const stretches = starts.map((start, k) => {
    const points = path.slice(Math.max(start - 1, 0), starts[k + 1]).map(({ x, y }) => `${cm(x)},${cm(y)}`);
    return html`<polyline points="${points.join(" ")}" stroke="${phaseColour(path[start].phase)}"/>`;
  });
  const { length, width, orange, landmark } = office;
  return html`<svg viewBox="-10 -10 ${cm(length + 0.2)} ${cm(width + 0.2)}" role="img" aria-label="The robot's path in the room">
<g transform="translate(0 ${cm(width)}) scale(1 -1)">
<rect width="${cm(length)}" height="${cm(width)}" fill="rgb(${office.carpet.join(" ")} / 14%)" stroke="${MUTED}" stroke-width="4"/>
${[...office.furniture.flat(), office.table[0]].map((shape) => box(shape, paint(shape), MUTED))}
${box({ ...landmark, length: 0.05 }, paint(landmark), "none")}${box(orange, paint(orange), INK, 10)}
<g fill="none" stroke-width="3.5" stroke-linejoin="round" stroke-linecap="round">${stretches}</g>
<g stroke-dasharray="4 3">${body(office.start)}</g>${path.slice(-1).map(body)}
</g></svg>`;
}
