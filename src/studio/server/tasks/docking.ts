/** Missions in the simulated office. No other kind of robot can be reached from here. */
import { distanceBetween } from "../../../docking/geometry.ts";
import { safeTurn } from "../../../docking/paper/steering.ts";
import type { View } from "../../../docking/perception.ts";
import { learnPaperPolicy, learnPolicy, type Policy, type SteeringPolicy } from "../../../docking/policy.ts";
import { robotSettings } from "../../../docking/settings.ts";
import { costToGo } from "../../../docking/steering-task.ts";
import { DockhandError } from "../../../errors.ts";
import { Random } from "../../../numeric/random.ts";
import { range } from "../../../numeric/statistics.ts";
import { learningSection, steeringSection } from "../../../report/docking/learning.ts";
import { describeScore } from "../../../report/docking/mission.ts";
import * as stages from "../../../report/docking/stages.ts";
import { CONDITIONS } from "../../../simulation/office/conditions.ts";
import { simulateMission } from "../../../simulation/office/mission.ts";
import { type Office, randomOffice } from "../../../simulation/office/office.ts";
import { buildRig } from "../../../simulation/office/rig.ts";
import { overlap } from "../../../simulation/office/shapes.ts";
import type { Layout, Learning, MissionEvent, Scene } from "../../protocol.ts";
import { embedStages } from "../pictures.ts";

export interface Setting {
  seed: number;
  conditions: keyof typeof CONDITIONS;
}

/** Pictures are kept this often at first, and less often as a mission drags on, which bounds the page's memory. */
const viewSeconds = (seconds: number) => Math.max(0.4, seconds / 100);
const CRITIC = { along: [-1, 0], across: [-0.35, 0.35], columns: 100, rows: 70 } as const;

export function learnDocking(preset: Policy["preset"]): { policy: Policy; learning: Learning } {
  if (preset === "paper") {
    const training = learnPaperPolicy(robotSettings());
    return { policy: training.policy, learning: { markup: learningSection(training).markup } };
  }
  const training = learnPolicy(robotSettings());
  const { policy } = training;
  return { policy, learning: { markup: steeringSection(training).markup, critic: criticMap(policy) } };
}

/** For a robot that faces the dock. The first row is on its left. */
function criticMap({ steering }: SteeringPolicy): Learning["critic"] {
  const { along, across, columns, rows } = CRITIC;

  const cost = (row: number, column: number) => {
    const x = along[0] + ((column + 0.5) / columns) * (along[1] - along[0]);
    const y = across[1] - ((row + 0.5) / rows) * (across[1] - across[0]);
    return costToGo(steering, { x, y, heading: Math.atan2(-y, -x) });
  };
  const costs = range(rows).map((row) => range(columns).map((column) => Number(cost(row, column).toFixed(2))));
  return { along: [...along], across: [...across], rows: costs };
}

/** The office that `dock run` has for the same seed and conditions. */
export function furnish({ seed, conditions }: Setting): Scene {
  const settings = robotSettings();
  const office = randomOffice(settings, new Random(seed).fork(), CONDITIONS[conditions]);
  return { office, body: { length: settings.body.lengthMetres, width: settings.body.widthMetres } };
}

function rearranged({ office, body }: Scene, { start, furniture: places }: Layout): Office {
  const furniture = office.furniture.map((parts, i) => {
    const [{ x, y }] = parts;
    const to = places[i] ?? { x, y };
    return distanceBetween(to, { x, y }) === 0
      ? parts
      : parts.map((part) => ({ ...part, x: part.x + to.x - x, y: part.y + to.y - y }));
  });
  const isInside = start.x > 0 && start.x < office.length && start.y > 0 && start.y < office.width;
  const solids = [...office.walls, office.table[0], ...furniture.flat()];
  if (!isInside || solids.some((solid) => overlap({ ...start, ...body }, solid)))
    throw new DockhandError("bad-option", "The robot stands in a wall or in furniture. Drag it onto free floor.");
  return { ...office, start, furniture };
}

export async function runMission(
  { policy, layout, ...setting }: Setting & { policy: Policy; layout: Layout },
  send: (event: MissionEvent) => void,
): Promise<void> {
  const office = rearranged(furnish(setting), layout);
  const rig = buildRig(robotSettings(), CONDITIONS[setting.conditions]);
  const shown = { room: -Infinity, table: -Infinity };
  const waiting: { camera: keyof typeof shown; drawn: stages.Stage[] }[] = [];
  let seconds = 0;
  const show = (camera: keyof typeof shown, draw: () => stages.Stage[]) => {
    if (seconds - shown[camera] < viewSeconds(seconds) - 1e-6) return;
    shown[camera] = seconds;
    waiting.push({ camera, drawn: draw() });
  };
  const { score } = await simulateMission(rig, policy, setting.seed, {
    office,
    onView: (_, view) => show(view.scan ? "room" : "table", () => defaultStages(view)),
    onOmniView: (_, view) =>
      show("room", () => [
        ...stages.obstacleStages(view, safeTurn(rig.settings, view.obstacles)),
        stages.landmarkStage(view),
      ]),
    onTableView: (view) => show("table", () => stages.tableStages(view)),
    async onPose(pose, phase, now) {
      for (const { camera, drawn } of waiting.splice(0))
        send({ kind: "view", seconds, camera, stages: await embedStages(drawn) });
      seconds = now;
      send({ kind: "step", seconds, phase, pose });
    },
  });
  send({ kind: "end", succeeded: score.succeeded, verdict: describeScore(score) });
}

function defaultStages(view: View): stages.Stage[] {
  const frame = { name: "The frame", image: { ...view.image, data: view.image.data.slice() } };
  if (!view.scan) return [frame, stages.viewStage("Edge and object", view)];
  const board = view.boards?.find(({ isLandmark }) => isLandmark);
  return [frame, stages.floorStage(view), stages.findingStage(view.image, view.eye.camera, board?.blob)];
}
