// `dock run` and `dock trial`.
import { basename, join } from "node:path";
import { runTrial, summariseTrial, type TrialSetup } from "../../batch/trial.ts";
import { NAV2_GAINS, nav2Controller } from "../../docking/controllers.ts";
import { checkMission } from "../../docking/mission.ts";
import { learnPaperPolicy, learnPolicy, type Policy } from "../../docking/policy.ts";
import { missionGuard, missionRecording } from "../../docking/recording.ts";
import { type RobotSettings, robotSettings } from "../../docking/settings.ts";
import type { Sample } from "../../docking/vitals.ts";
import { DockhandError } from "../../errors.ts";
import { formatRecording } from "../../formats/csv/write.ts";
import { checkReplaceable, writeAtomically } from "../../formats/files.ts";
import { readModel } from "../../formats/model.ts";
import { readDefaultPolicy, readPolicy } from "../../formats/policy-file.ts";
import { readRobot } from "../../formats/robot-file.ts";
import { formatOf } from "../../formats/sources.ts";
import { range } from "../../numeric/statistics.ts";
import { describeScore, missionSection } from "../../report/docking/mission.ts";
import { page } from "../../report/page.ts";
import { CONDITIONS } from "../../simulation/office/conditions.ts";
import type { SimulationOptions } from "../../simulation/office/mission.ts";
import type { Fault } from "../../simulation/office/robot.ts";
import { checkReportPath } from "../report.ts";
import { formatTable, note, print, showProgress } from "../terminal.ts";
import { recordMission } from "./story.ts";

interface Options {
  robot?: string;
  policy?: string;
  controller?: "learned" | "paper" | keyof typeof NAV2_GAINS;
  conditions?: keyof typeof CONDITIONS;
  camera?: RobotSettings["camera"];
  seed: number;
  record?: string;
}

interface RunOptions extends Options {
  report?: string;
  model?: string;
  fault?: Fault;
  undock?: boolean;
  timeout?: number;
  ros?: string;
  dryRun?: boolean;
}

export async function run(options: RunOptions): Promise<void> {
  const { ros, dryRun } = options;
  if (dryRun && ros === undefined) throw new DockhandError("bad-option", "--dry-run needs --ros.");
  await checkReportPath(options.report);
  if (options.record !== undefined) await checkRecordPath(options.record);
  const model = options.model === undefined ? undefined : await readModel(options.model);
  const { nav2, ...setup } = await prepare(options);
  const tell = (text: string, seconds: number) => note(`${seconds.toFixed(1).padStart(6)} s  ${text}`);
  const samples: Sample[] = [];
  const mission: SimulationOptions = {
    controller: nav2 && nav2Controller(nav2),
    errand: options.undock ? "dock-and-undock" : "dock",
    timeoutSeconds: options.timeout,
    guard: model && missionGuard(model, (message, seconds) => tell(`alarm: ${message}`, seconds)),
    onPhase: tell,
    onRetry: (cause, seconds) => tell(`trying again after ${cause}`, seconds),
    onSample: (sample) => samples.push(sample),
  };
  const { summary, succeeded, section } =
    ros === undefined
      ? await simulate(setup, options.seed, { ...mission, fault: options.fault })
      : await (await import("./ros.ts")).runOnRos(ros, { ...mission, ...setup, seed: options.seed, dryRun }, tell);
  print(summary);
  if (options.record !== undefined) {
    await writeAtomically(options.record, formatRecording(missionRecording("mission", samples)));
    note(`Wrote ${options.record}.`);
  }
  if (options.report !== undefined) {
    await writeAtomically(options.report, page("A docking mission", summary, await section()));
    note(`Wrote ${options.report}.`);
  }
  if (!succeeded) process.exitCode = 1;
}

/** Before the robot moves, since a real mission cannot be made again. */
async function checkRecordPath(path: string): Promise<void> {
  if (!["text", undefined].includes(formatOf(basename(path))))
    throw new DockhandError("bad-option", `--record writes CSV, so ${path} should end in .csv.`);
  const header = formatRecording(missionRecording("mission", []));
  await checkReplaceable(path, "the recording of a mission", (text) => text.startsWith(header));
}

async function simulate(setup: TrialSetup, seed: number, options: SimulationOptions) {
  const story = await recordMission(setup, seed, options);
  return {
    summary: describeScore(story.score),
    succeeded: story.score.succeeded,
    section: () => missionSection(story),
  };
}

export async function trial(options: Options & { runs: number; threads: number; json?: boolean }): Promise<void> {
  const seeds = range(options.runs).map((i) => (options.seed + i) % 2 ** 32);
  const scores = await runTrial(await prepare(options), seeds, options.threads, showProgress);
  if (options.record !== undefined) {
    const good = scores.filter(({ succeeded, retries }) => succeeded && retries === 0);
    for (const { seed, samples } of good) {
      const name = `mission-${seed}`;
      await writeAtomically(join(options.record, `${name}.csv`), formatRecording(missionRecording(name, samples)));
    }
    note(`Recorded the ${good.length} missions that succeeded at the first try in ${options.record}.`);
  }
  const summary = summariseTrial(scores);
  if (options.json) return print(JSON.stringify(summary));
  const { runs, succeeded, collisions, falseSuccesses, failedSeeds, collidedSeeds } = summary;
  const row = (name: string, { p50, p95 }: typeof summary.seconds) => [
    name,
    ...[p50, p95].map((value) => (Number.isNaN(value) ? "-" : value.toFixed(1))),
  ];
  print(`${succeeded} of ${runs} simulated missions succeeded.`);
  print(`Missions with a collision: ${collisions}. Wrongly reported as docked: ${falseSuccesses}.`);
  print(
    formatTable([
      ["", "median", "95th percentile"],
      row("side error (mm)", summary.sideErrorMm),
      row("heading error (degrees)", summary.headingErrorDeg),
      row("final approach (s)", summary.dockingSeconds),
      row("whole mission (s)", summary.seconds),
    ]),
  );
  const troubled = [...new Set([...failedSeeds, ...collidedSeeds])];
  if (troubled.length > 0) {
    note(
      `To see what went wrong, give \`dock run --report\` the same options and a --seed of: ${troubled.join(", ")}.`,
    );
  }
}

async function prepare(options: Options): Promise<TrialSetup> {
  const described = await readRobot(options.robot);
  const settings = robotSettings({ ...described, camera: options.camera ?? described.camera });
  if (options.controller === "paper") checkMission("paper", { settings });
  const policy = await choosePolicy(options, settings);
  const isPaper = policy.preset === "paper";
  const { controller = isPaper ? "paper" : "learned", conditions = isPaper ? "paper" : "nominal" } = options;
  if (isPaper !== (controller === "paper")) {
    throw new DockhandError(
      "bad-option",
      `${options.policy} is of the ${policy.preset} preset, which --controller ${controller} cannot use.`,
    );
  }
  if (isPaper && options.record !== undefined)
    throw new DockhandError("bad-option", "The paper's mission cannot be recorded.");
  checkMission(policy.preset, { settings });
  const nav2 = controller === "nav2" || controller === "nav2-tuned" ? NAV2_GAINS[controller] : undefined;
  return { settings, policy, nav2, conditions: CONDITIONS[conditions], keepsSamples: options.record !== undefined };
}

async function choosePolicy({ policy, robot, controller }: Options, settings: RobotSettings): Promise<Policy> {
  if (policy !== undefined) return readPolicy(policy);
  if (controller === "paper") return learnPaperPolicy(settings, 1, showProgress).policy;
  return robot === undefined ? readDefaultPolicy() : learnPolicy(settings, 1, showProgress).policy;
}
