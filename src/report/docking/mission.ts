import { DEGREE, type Pose } from "../../docking/geometry.ts";
import type { Phase } from "../../docking/pilot.ts";
import type { Policy } from "../../docking/policy.ts";
import type { RobotSettings } from "../../docking/settings.ts";
import { extent } from "../../numeric/statistics.ts";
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
  preset: Policy["preset"];
  strips: Record<"room" | "arrival" | "obstacles" | "landmark" | "table", Strip>;
}

/** A mission with no true poses to score it by. */
export interface RosMissionStory extends Pick<MissionStory, "path" | "phases" | "strips"> {
  summary: string;
  seconds: number;
}

export const PHASES: Record<Phase, { name: string; colour: number }> = {
  wander: { name: "Wander", colour: 0 },
  search: { name: "Search", colour: 0 },
  approach: { name: "Approach", colour: 1 },
  dock: { name: "Dock", colour: 2 },
  pick: { name: "Pick", colour: 3 },
  "back-off": { name: "Back off", colour: 4 },
  undock: { name: "Undock", colour: 5 },
};

const HEADINGS = {
  default: [
    "Docking by camera, with no map",
    "A simulated robot searches a room that it has never seen for a red landmark, drives to the table above it, and lets a learned policy steer it onto the orange. It decides from rendered pixels, odometry and contact sensors alone, with late frames, slipping wheels and cameras mounted askew.",
  ],
  paper: [
    "The docking paper's mission",
    "Muse, Weber and Wermter's robot wanders until it sees the landmark, turns on the spot to face it, and docks one small move at a time.",
  ],
};

export const phaseColour = (phase: Phase) => categoryColour(PHASES[phase].colour);

export function describeScore({ outcome, seconds, errors, collided, retries, isFalseSuccess }: MissionScore): string {
  const time = `${seconds.toFixed(0)} simulated seconds`;
  const touch = collided ? " The robot touched something on the way." : "";
  if (outcome !== "picked" && outcome !== "docked") return `The mission failed: ${outcome} after ${time}.${touch}`;
  const done = outcome === "picked" ? "Picked the orange" : "Docked";
  if (isFalseSuccess) return `The robot reported "${outcome}" after ${time}, but was not in place.${touch}`;
  const miss =
    errors && `${errors.sideMm.toFixed(1)} mm to the side and ${errors.headingDegrees.toFixed(1)} degrees off square`;
  const arrival = miss ? ` ${retries > 0 ? "Its first approach" : "The approach"} ended ${miss}.` : "";
  return `${done} after ${time}.${arrival}${touch}`;
}

export function missionSection(story: MissionStory): Html {
  const { score } = story;
  const [title, lead] = HEADINGS[story.preset];
  const summary = `${describeScore(score)} Office ${score.seed}.`;
  return section(title, lead, ...figuresOf({ ...story, summary, seconds: score.seconds }, roomPlan(story)));
}

export function rosMissionSection(story: RosMissionStory): Html {
  const lead = "What the robot saw and reported. Its path is by odometry, which drifts; the grid is of metres.";
  return section("A mission over ROS", lead, ...figuresOf(story, odometryPlan(story.path)));
}

function figuresOf({ summary, seconds: total, phases, strips }: RosMissionStory, plan: Html) {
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
    PHASES[phase].name,
    seconds.toFixed(1),
    ((phases[i + 1]?.seconds ?? total) - seconds).toFixed(1),
  ]);
  return [
    figure(
      "The robot's path",
      summary,
      columns(
        html`<div>${plan}${legend([...new Set(phases.map(({ phase }) => phase))].map((phase) => ({ name: PHASES[phase].name, colour: phaseColour(phase) })))}</div>`,
        table(["Phase", "Starts (s)", "Lasts (s)"], rows),
      ),
    ),
    pictures(
      "Searching",
      "Rays run outward over the floor until it ends (amber). A board counts as the landmark only if it has the landmark's size; the line is its foot.",
      strips.room,
    ),
    pictures(
      "The final approach",
      "From the forward camera. The table's edge gives the robot's angle, and the orange gives its place.",
      strips.arrival,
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
  ];
}

const cm = (metres: number) => (100 * metres).toFixed(1);

function pathLines(path: MissionStory["path"]): Html {
  const starts = path.flatMap(({ phase }, i) => (phase === path[i - 1]?.phase ? [] : i));
  const stretches = starts.map((start, k) => {
    const points = path.slice(Math.max(start - 1, 0), starts[k + 1]).map(({ x, y }) => `${cm(x)},${cm(y)}`);
    return html`<polyline points="${points.join(" ")}" stroke="${phaseColour(path[start].phase)}"/>`;
  });
  return html`<g fill="none" stroke-width="3.5" stroke-linejoin="round" stroke-linecap="round">${stretches}</g>`;
}

function odometryPlan(path: MissionStory["path"]): Html {
  const [[left, width], [bottom, height]] = (["x", "y"] as const).map((axis) => {
    const [low, high] = extent(path.length > 0 ? path.map((pose) => pose[axis]) : [0]);
    return [Math.floor(low - 0.5), Math.ceil(high + 0.5) - Math.floor(low - 0.5)];
  });
  return html`<svg viewBox="${cm(left)} ${cm(-bottom - height)} ${cm(width)} ${cm(height)}" role="img" aria-label="The robot's path by odometry">
<pattern id="metres" width="100" height="100" patternUnits="userSpaceOnUse"><rect width="100" height="100" fill="none" stroke="${MUTED}" stroke-width="0.5"/></pattern>
<g transform="scale(1 -1)"><rect x="${cm(left)}" y="${cm(bottom)}" width="${cm(width)}" height="${cm(height)}" fill="url(#metres)"/>${pathLines(path)}</g></svg>`;
}

/** Drawn in centimetres, with y up. */
function roomPlan({ office, path, settings }: MissionStory): Html {
  const placed = ({ x, y, heading }: Pose) => `translate(${cm(x)} ${cm(y)}) rotate(${(heading / DEGREE).toFixed(1)})`;
  const box = (shape: Footprint, fill: string, stroke: string, radius = 2) =>
    html`<rect transform="${placed(shape)}" x="${cm(-shape.length / 2)}" y="${cm(-shape.width / 2)}" width="${cm(shape.length)}" height="${cm(shape.width)}" rx="${radius}" fill="${fill}" stroke="${stroke}"/>`;
  const paint = ({ colour }: Shape) => `rgb(${colour.join(" ")})`;
  const body = (pose: Pose) => {
    const { lengthMetres: length, widthMetres: width, reachMetres } = settings.body;
    return html`${box({ ...pose, length, width }, "none", INK, 8)}<path transform="${placed(pose)}" d="M0 0H${cm(reachMetres - 0.04)}" stroke="${INK}"/>`;
  };
  const { length, width, orange, landmark } = office;
  return html`<svg viewBox="-10 -10 ${cm(length + 0.2)} ${cm(width + 0.2)}" role="img" aria-label="The robot's path in the room">
<g transform="translate(0 ${cm(width)}) scale(1 -1)">
<rect width="${cm(length)}" height="${cm(width)}" fill="rgb(${office.carpet.join(" ")} / 14%)" stroke="${MUTED}" stroke-width="4"/>
${[...office.furniture.flat(), office.table[0]].map((shape) => box(shape, paint(shape), MUTED))}
${box({ ...landmark, length: 0.05 }, paint(landmark), "none")}${box(orange, paint(orange), INK, 10)}
${office.walk && html`<polyline points="${office.walk.map(({ x, y }) => `${cm(x)},${cm(y)}`).join(" ")}" stroke="${MUTED}" stroke-width="2" stroke-dasharray="2 6"><title>A person's walk</title></polyline>`}
${pathLines(path)}
<g stroke-dasharray="4 3">${body(office.start)}</g>${path.slice(-1).map(body)}
</g></svg>`;
}
