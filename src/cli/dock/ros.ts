// `dock run --ros`.
import { DEGREE, type Pose } from "../../docking/geometry.ts";
import type { MissionOptions } from "../../docking/mission.ts";
import type { Phase } from "../../docking/pilot.ts";
import { type RosMissionStory, rosMissionSection } from "../../report/docking/mission.ts";
import { runRosMission } from "../../ros/dock/mission.ts";
import { interruptibly, withLink } from "../live.ts";
import { keepMoments } from "./story.ts";

const DRY_RUN_SECONDS = 20;
/** Ctrl-Z and Ctrl-\ would leave the last command standing. */
const MORE_SIGNALS = ["SIGTSTP", "SIGQUIT"];
const SUCCESSES = ["picked", "docked", "undocked"];

export async function runOnRos(
  address: string,
  given: MissionOptions & { dryRun?: boolean },
  tell: (text: string, seconds: number) => void,
) {
  const { dryRun } = given;
  const moments = keepMoments(given.settings, given);
  const path: (Pose & { phase: Phase })[] = [];
  let [toldSeconds, holds, wasSeen] = [0, 0, false];
  const { outcome, ...result } = await withLink(address, "dockhand_dock", (link) =>
    interruptibly(
      (signal) =>
        runRosMission(link, {
          ...given,
          ...moments.options,
          timeoutSeconds: given.timeoutSeconds ?? (dryRun ? DRY_RUN_SECONDS : undefined),
          signal,
          onHold(cause, seconds) {
            holds++;
            tell(`holding still: ${cause}`, seconds);
          },
          onView(phase, view) {
            wasSeen ||= Boolean(view.boards?.some(({ isLandmark }) => isLandmark));
            moments.options.onView?.(phase, view);
          },
          onDrive({ metresPerSecond, radiansPerSecond }, seconds) {
            if (!dryRun || seconds < toldSeconds + 1) return;
            toldSeconds = seconds;
            const turn = `${Math.abs(radiansPerSecond / DEGREE).toFixed(0)} degrees/s to the ${radiansPerSecond < 0 ? "right" : "left"}`;
            tell(`would drive at ${metresPerSecond.toFixed(2)} m/s, turning ${turn}`, seconds);
          },
          onStep(phase, { odometry, detections = [] }) {
            wasSeen ||= phase === "approach" || detections.length > 0;
            path.push({ ...odometry, phase });
          },
        }),
      MORE_SIGNALS,
    ),
  );
  const time = `${result.seconds.toFixed(0)} s`;
  const isDry = Boolean(dryRun) && outcome === "timed-out";
  const isDone = SUCCESSES.includes(outcome);
  const inputs =
    holds === 0 ? "Every input kept arriving" : `Inputs were late ${holds === 1 ? "once" : `${holds} times`}`;
  const summary = isDry
    ? `The dry run ended after ${time}. ${inputs}, and the landmark was ${wasSeen ? "" : "not "}seen.`
    : `${isDone ? "The robot reports" : "The mission failed"}: ${outcome} after ${time}.`;
  const section = async () => {
    const story: RosMissionStory = { summary, ...result, path, phases: moments.phases, strips: await moments.strips() };
    return rosMissionSection(story);
  };
  return { summary, succeeded: isDry || isDone, section };
}
