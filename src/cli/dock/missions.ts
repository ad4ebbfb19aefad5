// `dock learn`, `dock run` and `dock trial`.
import { runTrial, summariseTrial, type TrialSetup } from "../../batch/trial.ts";
import { learnPolicy } from "../../docking/policy.ts";
import { writeAtomically } from "../../formats/files.ts";
import { readPolicy, writePolicy } from "../../formats/policy-file.ts";
import { readRobot } from "../../formats/robot-file.ts";
import { range } from "../../numeric/statistics.ts";
import { describeScore, missionSection, PHASE_NAMES } from "../../report/docking/mission.ts";
import { page } from "../../report/page.ts";
import { formatTable, note, print, showProgress } from "../terminal.ts";
import { recordMission } from "./story.ts";

interface Options {
  robot?: string;
  policy?: string;
  seed: number;
  json?: boolean;
}

export async function learn(options: Options & { output: string }): Promise<void> {
  const { policy, turning, docking } = learnPolicy(await readRobot(options.robot), options.seed, showProgress);
  await writePolicy(options.output, policy);
  if (options.json) return print(JSON.stringify({ epochs: turning.epochs, docking }));
  const rows = turning.epochs
    .filter(({ epoch }) => epoch % 10 === 0 || epoch === 1 || epoch === 5)
    .map(({ epoch, train, test }) => [
      epoch,
      ...[train.steps, test.steps, train.correct, test.correct].map((n) => n.toFixed(1)),
    ]);
  const { docked, steps } = docking[docking.length - 1];
  print("Turning to face the landmark:");
  print(formatTable([["epoch", "train steps", "test steps", "train correct %", "test correct %"], ...rows]));
  print(
    `Docking: ${docked.toFixed(1)}% of test starts, in ${steps.toFixed(0)} moves on average. Wrote ${options.output}.`,
  );
}

export async function run(options: Options & { report?: string }): Promise<void> {
  const { settings, policy } = await prepare(options);
  const story = await recordMission(settings, policy, options.seed, {
    onPhase: (phase, seconds) => note(`${seconds.toFixed(1).padStart(6)} s  ${PHASE_NAMES[phase]}`),
  });
  print(describeScore(story.score));
  if (options.report !== undefined) {
    await writeAtomically(options.report, page("A docking mission", describeScore(story.score), missionSection(story)));
    note(`Wrote ${options.report}.`);
  }
  if (!story.score.succeeded) process.exitCode = 1;
}

export async function trial(options: Options & { runs: number; threads: number }): Promise<void> {
  const seeds = range(options.runs).map((i) => (options.seed + i) % 2 ** 32);
  const summary = summariseTrial(await runTrial(await prepare(options), seeds, options.threads, showProgress));
  if (options.json) return print(JSON.stringify(summary));
  const { runs, succeeded, collisions, falseSuccesses, failedSeeds, collidedSeeds } = summary;
  const row = (name: string, { p50, p95 }: typeof summary.seconds) => [
    name,
    ...[p50, p95].map((value) => (Number.isNaN(value) ? "-" : value.toFixed(1))),
  ];
  print(`Picked the orange in ${succeeded} of ${runs} simulated missions.`);
  print(`Missions with a collision: ${collisions}. Wrongly reported as picked: ${falseSuccesses}.`);
  print(
    formatTable([
      ["", "median", "95th percentile"],
      row("side error (mm)", summary.sideErrorMm),
      row("heading error (degrees)", summary.headingErrorDeg),
      row("time (s)", summary.seconds),
    ]),
  );
  const troubled = [...new Set([...failedSeeds, ...collidedSeeds])];
  if (troubled.length > 0)
    note(`To see what went wrong, give \`dock run --report\` a --seed of: ${troubled.join(", ")}.`);
}

async function prepare(options: Options): Promise<TrialSetup> {
  const settings = await readRobot(options.robot);
  if (options.policy !== undefined) return { settings, policy: await readPolicy(options.policy) };
  return { settings, policy: learnPolicy(settings, 1, showProgress).policy };
}
