import { checkMission, type MissionOptions, type MissionResult, runMission } from "../../docking/mission.ts";
import { Halt } from "../../docking/pilot.ts";
import { DockhandError } from "../../errors.ts";
import type { Link } from "../link.ts";
import { RosRobot, type RosRobotOptions } from "./robot.ts";

export type RosMissionOptions = MissionOptions & RosRobotOptions;

/** One mission on the topics in `settings.ros`. It publishes each phase and the result, and obeys cancel. */
export async function runRosMission(link: Link, options: RosMissionOptions): Promise<MissionResult> {
  const { settings, policy } = options;
  checkMission(policy.preset, options);
  if (policy.preset === "paper" && settings.ros.dockPose)
    throw new DockhandError("bad-option", "The paper's mission cannot use ros.dockPose. Use a default policy.");
  const advertise = (name: string) =>
    link.advertise(`${settings.ros.status}/${name}`, { type: "std_msgs/String", latched: true });
  const [publishPhase, publishResult] = [await advertise("phase"), await advertise("result")];
  const robot = new RosRobot(link, settings, options);
  let verdict = "error";
  try {
    // rosbridge can keep the last mission's result latched.
    publishResult({ data: "" });
    publishPhase({ data: "checking" });
    await robot.prepare();
    const result = await runMission(robot, {
      ...options,
      settings: robot.settings,
      onPhase(phase, seconds) {
        publishPhase({ data: phase });
        options.onPhase?.(phase, seconds);
      },
    });
    verdict = options.dryRun && result.outcome === "timed-out" ? "dry-run" : result.outcome;
    return result;
  } catch (error) {
    if (error instanceof DockhandError && error.code === "not-ready") verdict = error.code;
    if (!(error instanceof Halt)) throw error;
    verdict = error.outcome;
    return { outcome: error.outcome, seconds: 0 };
  } finally {
    await robot.release();
    publishPhase({ data: "done" });
    publishResult({ data: verdict });
  }
}
