// `dock run --ros`.
import { DEGREE, type Pose } from "../../docking/geometry.ts";
import type { MissionOptions } from "../../docking/mission.ts";
import type { Phase } from "../../docking/pilot.ts";
import { STILL } from "../../docking/robot.ts";
import { type RosMissionStory, rosMissionSection } from "../../report/docking/mission.ts";
import { runRosMission } from "../../ros/dock/mission.ts";
import { interruptibly, withLink } from "../live.ts";
import { keepMoments } from "./story.ts";

const DRY_RUN_SECONDS = 20;
const SUCCESSES = ["picked", "docked", "undocked"];

export async function runOnRos(
  address: string,
  given: MissionOptions & { dryRun?: boolean },
  tell: (text: string, seconds: number) => void,
) {
  const { dryRun } = given;
  const moments = keepMoments(given.settings, given);
  const path: (Pose & { phase: Phase })[] = [];
  let [asked, seconds, startSeconds, toldSeconds] = [STILL, 0, Number.NaN, 0];
  const { outcome, ...result } = await withLink(address, "dockhand_dock", (link) =>
    interruptibly((signal) =>
      runRosMission(link, {
        ...given,
        ...moments.options,
        timeoutSeconds: given.timeoutSeconds ?? (dryRun ? DRY_RUN_SECONDS : undefined),
        signal,
        onHold: (cause) => tell(`holding still: ${cause}`, seconds),
        onDrive(speeds) {
          asked = speeds;
        },
        onStep(phase, { odometry, timeSeconds }) {
          path.push({ ...odometry, phase });
          startSeconds ||= timeSeconds;
          seconds = timeSeconds - startSeconds;
          if (!dryRun || seconds < toldSeconds + 1) return;
          toldSeconds = seconds;
          const turn = (asked.radiansPerSecond / DEGREE).toFixed(0);
          tell(`would drive at ${asked.metresPerSecond.toFixed(2)} m/s and turn left at ${turn} degrees/s`, seconds);
        },
      }),
    ),
  );
  const time = `${result.seconds.toFixed(0)} s`;
  const isDry = Boolean(dryRun) && outcome === "timed-out";
  const isDone = SUCCESSES.includes(outcome);
  const wasSeen = moments.phases.some(({ phase }) => phase === "approach");
  const summary = isDry
    ? `The dry run ended after ${time}. Every input kept arriving, and the landmark was ${wasSeen ? "" : "not "}seen.`
    : `${isDone ? "The robot reports" : "The mission failed"}: ${outcome} after ${time}.`;
  const section = async () => {
    const story: RosMissionStory = { summary, ...result, path, phases: moments.phases, strips: await moments.strips() };
    return rosMissionSection(story);
  };
  return { summary, succeeded: isDry || isDone, section };
}
