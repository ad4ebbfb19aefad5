import { learnPaperPolicy, learnPolicy } from "../../docking/policy.ts";
import type { RobotSettings } from "../../docking/settings.ts";
import { checkReplaceable } from "../../formats/files.ts";
import { writePolicy } from "../../formats/policy-file.ts";
import { readRobot } from "../../formats/robot-file.ts";
import { formatTable, print, showProgress } from "../terminal.ts";

interface Options {
  preset: string;
  robot?: string;
  seed: number;
  json?: boolean;
  output: string;
}

export async function learn(options: Options): Promise<void> {
  await checkReplaceable(options.output, "a policy", (text) => text.includes('"dockhand-policy"'));
  const settings = await readRobot(options.robot);
  if (options.preset === "paper") return learnPaper(settings, options);
  const { policy, epochs } = learnPolicy(settings, options.seed, showProgress);
  await writePolicy(options.output, policy);
  if (options.json) return print(JSON.stringify({ epochs }));
  const rows = epochs
    .filter(({ epoch }) => epoch % 5 === 0)
    .map(({ epoch, sideMm, headingDegrees }) => [epoch, sideMm.toFixed(1), headingDegrees.toFixed(2)]);
  print("Errors at the dock on the motion model, at the 95th percentile:");
  print(formatTable([["epoch", "side (mm)", "heading (degrees)"], ...rows]));
  print(`Wrote ${options.output}. \`dock trial --policy\` tries it through the cameras.`);
}

async function learnPaper(settings: RobotSettings, options: Options): Promise<void> {
  const { policy, turning, docking } = learnPaperPolicy(settings, options.seed, showProgress);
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
