import type { Policy } from "../../docking/policy.ts";
import type { RobotSettings } from "../../docking/settings.ts";
import { safeTurn } from "../../docking/steering.ts";
import { embedPicture } from "../../formats/picture.ts";
import type { MissionStory } from "../../report/docking/mission.ts";
import { landmarkStage, obstacleStages, type Stage, tableStages } from "../../report/docking/stages.ts";
import { simulateMission } from "../../simulation/office/mission.ts";
import { buildRig } from "../../simulation/office/rig.ts";

/** Runs a simulated mission, and keeps pictures of its telling moments. */
export async function recordMission(
  given: RobotSettings,
  policy: Policy,
  seed: number,
  options: Parameters<typeof simulateMission>[3] = {},
): Promise<MissionStory> {
  const rig = buildRig(given);
  const { settings } = rig;
  const phases: MissionStory["phases"] = [];
  const kept: Record<keyof MissionStory["strips"], Stage[]> = { obstacles: [], landmark: [], table: [] };
  let hasSwerved = false;
  const mission = await simulateMission(rig, policy, seed, {
    ...options,
    onPhase(phase, seconds) {
      phases.push({ phase, seconds });
      options.onPhase?.(phase, seconds);
    },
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
  });
  const [obstacles, landmark, table] = await Promise.all(
    [kept.obstacles, kept.landmark, kept.table].map((stages) =>
      Promise.all(stages.map(async ({ name, image }) => ({ name, url: await embedPicture(image) }))),
    ),
  );
  return { ...mission, settings, phases, strips: { obstacles, landmark, table } };
}
