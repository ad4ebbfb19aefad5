import type { TrialSetup } from "../../batch/trial.ts";
import { safeTurn } from "../../docking/paper/steering.ts";
import type { RobotSettings } from "../../docking/settings.ts";
import { embedPicture } from "../../formats/picture.ts";
import type { MissionStory } from "../../report/docking/mission.ts";
import type { Stage } from "../../report/docking/stages.ts";
import { floorStage, landmarkStage, obstacleStages, tableStages, viewStage } from "../../report/docking/stages.ts";
import { type SimulationOptions, simulateMission } from "../../simulation/office/mission.ts";
import { buildRig } from "../../simulation/office/rig.ts";

type Kept = Record<keyof MissionStory["strips"], Stage[]>;

/** Runs a simulated mission, and keeps pictures of its telling moments. */
export async function recordMission(
  { settings: given, conditions, policy }: TrialSetup,
  seed: number,
  options: SimulationOptions = {},
): Promise<MissionStory> {
  const rig = buildRig(given, conditions);
  const { settings } = rig;
  const { options: keeping, phases, strips } = keepMoments(settings, options);
  const mission = await simulateMission(rig, policy, seed, { ...options, ...keeping });
  return { ...mission, settings, preset: policy.preset, phases, strips: await strips() };
}

/** A mission that is given `options` fills `phases` and the strips. */
export function keepMoments(settings: RobotSettings, { onPhase }: Pick<SimulationOptions, "onPhase">) {
  const phases: MissionStory["phases"] = [];
  const kept: Kept = { room: [], arrival: [], obstacles: [], landmark: [], table: [] };
  const options: SimulationOptions = {
    ...keepPaperViews(settings, kept),
    onPhase(phase, seconds) {
      phases.push({ phase, seconds });
      onPhase?.(phase, seconds);
    },
    onView(_, view) {
      const { room, arrival } = kept;
      const board = view.boards?.find(({ isLandmark }) => isLandmark);
      if (view.scan && room.length === 0) room.push({ name: "At the start", image: floorStage(view).image });
      if (board && room.length === 1) room.push(viewStage("The landmark, found", view));
      if (board && room.length === 2 && Math.hypot(board.x, board.y) < 1.4)
        room.push(viewStage("Near the staging place", view));
      const reach = view.edge && view.object ? view.object.place.x - settings.body.reachMetres : Infinity;
      const next = [
        { name: "At the staging place", metres: 2 },
        { name: "On the way in", metres: 0.35 },
        { name: "Docked", metres: 0.01 },
      ][arrival.length];
      if (next && reach < next.metres) arrival.push(viewStage(next.name, view));
    },
  };
  const embed = (stages: Stage[]) =>
    Promise.all(stages.map(async ({ name, image }) => ({ name, url: await embedPicture(image) })));
  const strips = async (): Promise<MissionStory["strips"]> =>
    Object.fromEntries(
      await Promise.all(Object.entries(kept).map(async ([key, stages]) => [key, await embed(stages)])),
    );
  return { options, phases, strips };
}

function keepPaperViews(settings: RobotSettings, kept: Kept): SimulationOptions {
  let hasSwerved = false;
  return {
    onOmniView(phase, view) {
      if (!hasSwerved) {
        const turn = safeTurn(settings, view.obstacles);
        hasSwerved = turn !== 0;
        if (hasSwerved || kept.obstacles.length === 0) kept.obstacles = obstacleStages(view, turn);
      }
      // By the time that the robot is half way there, the table shows well.
      const place = view.landmark?.place;
      if (phase === "approach" && place && Math.hypot(place.x, place.y) < 1.2 && kept.landmark.length === 0) {
        kept.landmark = [obstacleStages(view, undefined)[0], landmarkStage(view)];
      }
    },
    onTableView(view) {
      if (view.dock && kept.table.length === 0) kept.table = tableStages(view);
    },
  };
}
