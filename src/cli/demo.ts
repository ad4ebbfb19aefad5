import { join } from "node:path";
import { formatRecording } from "../formats/csv/write.ts";
import { writeAtomically } from "../formats/files.ts";
import { range } from "../numeric/statistics.ts";
import { html } from "../report/html.ts";
import { figure, headlines, page, section } from "../report/page.ts";
import { type PegDemo, pegHeadlines, pegSections } from "../report/segmentation/demo.ts";
import { evaluateModel } from "../segmentation/evaluate.ts";
import { train } from "../segmentation/train.ts";
import { PEG_FAULTS } from "../simulation/peg/faults.ts";
import { type PegOptions, type PegRun, simulatePegInHole } from "../simulation/peg/simulate.ts";
import { dockingDemo } from "./dock/demo.ts";
import { note, print, showProgress } from "./terminal.ts";

const RUNS = { training: 10, test: 5 };

const NEXT_STEPS = `dockhand studio my-runs/                   # label them in the browser
dockhand inspect my-runs/                  # CSV files with a "label" column
dockhand evaluate my-runs/ --report scores.html
dockhand train my-runs/ -o task.json
dockhand segment new-runs/ -m task.json -o labels/ --report runs.html

dockhand dock teach picture.png --at 340,124 -o robot.yaml
dockhand dock look other.png --robot robot.yaml -o stages/`;

export async function demo({ output, seed }: { output: string; seed: number }): Promise<void> {
  const peg = await pegDemo(seed, join(output, "recordings"));
  note("3/3 Learning to dock, and docking");
  const docking = await dockingDemo(seed, showProgress);

  const figures = [...pegHeadlines(peg), ...docking.headlines];
  const lead = `Sub-tasks and faults from a wrist's forces, and docking by camera with no map. Everything here was simulated, learned and measured when this page was made, from seed ${seed}.`;
  const next = section(
    "Now with your own data",
    "",
    figure("Recordings, then pictures", "In a clone, put npx before each command.", html`<pre>${NEXT_STEPS}</pre>`),
  );
  const path = join(output, "report.html");
  await writeAtomically(
    path,
    page("Robot tasks that run in steps", lead, [headlines(figures), pegSections(peg), docking.sections, next]),
  );
  const width = Math.max(...figures.map(({ value }) => value.length));
  print(`\n${figures.map(({ value, meaning }) => `${value.padStart(width)}  ${meaning}`).join("\n")}\n\nOpen ${path}`);
}

async function pegDemo(seed: number, folder: string): Promise<PegDemo> {
  note("1/3 Simulating peg-in-hole");
  const wanted: PegOptions[] = [
    ...range(RUNS.training + RUNS.test).map((run) => ({ seed, run })),
    ...PEG_FAULTS.map((fault) => ({ seed, run: RUNS.training, fault })),
  ];
  const runs: PegRun[] = [];
  for (const options of wanted) {
    showProgress("runs", runs.length, wanted.length);
    const run = await simulatePegInHole(options);
    await writeAtomically(
      join(folder, options.fault ? "faults" : "", `${run.recording.name}.csv`),
      formatRecording(run.recording),
    );
    runs.push(run);
  }

  note("2/3 Learning the sub-tasks, and labelling new runs");
  const recordings = runs.map(({ recording }) => recording);
  const [demonstrations, tests] = [
    recordings.slice(0, RUNS.training),
    recordings.slice(RUNS.training, -PEG_FAULTS.length),
  ];
  const paper = train(demonstrations, { preset: "paper", channels: ["fx", "tx"], onProgress: showProgress });
  const standard = train(demonstrations, { onProgress: showProgress });
  return {
    demonstrations: RUNS.training,
    paper: { training: paper, evaluation: evaluateModel(paper.model, tests) },
    standard: { training: standard, evaluation: evaluateModel(standard.model, tests) },
    faults: PEG_FAULTS.map((fault, i) => ({ fault, ...runs[RUNS.training + RUNS.test + i] })),
  };
}
