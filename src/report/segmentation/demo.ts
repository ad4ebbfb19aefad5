/** The segmentation half of the demo's page: the figures and tables of Castellani et al., from simulated runs. */
import { type Recording, timeRange } from "../../recording/recording.ts";
import type { Evaluation } from "../../segmentation/evaluate.ts";
import type { TaskModel } from "../../segmentation/model.ts";
import { guard } from "../../segmentation/segment.ts";
import type { Training } from "../../segmentation/train.ts";
import type { PegFault } from "../../simulation/peg/faults.ts";
import type { PegRun } from "../../simulation/peg/simulate.ts";
import { lineChart } from "../chart.ts";
import { ACCENT, DANGER, INK } from "../colours.ts";
import type { Html } from "../html.ts";
import { figure, type Headline, section, table } from "../page.ts";
import { machineTable, percent } from "./tables.ts";
import { bandsOf, guardChart, labelLegend, rowSeries, signalChart, strips, tableOf } from "./timeline.ts";

export interface PegDemo {
  demonstrations: number;
  paper: { training: Training; evaluation: Evaluation };
  standard: PegDemo["paper"];
  /** Each is the first test run again, up to its fault. */
  faults: (PegRun & { fault: PegFault })[];
}

const FAULT_NAMES: Record<PegFault, string> = {
  jam: "The peg jams",
  "missed-hole": "The peg misses the hole",
  noise: "A burst of noise",
};

export function pegHeadlines({ paper: { evaluation } }: PegDemo): Headline[] {
  const exact = evaluation.runs.filter(({ offline }) => offline.edit === 100).length;
  return [
    { value: `${exact} of ${evaluation.runs.length}`, meaning: "new runs get exactly their 11 sub-tasks, off-line" },
    { value: percent(evaluation.live.accuracy), meaning: "of their samples are labelled right on-line" },
  ];
}

export function pegSections(demo: PegDemo): Html[] {
  const { paper, standard, faults, demonstrations } = demo;
  const good = paper.evaluation.runs[0].recording;
  return [
    section(
      "Sub-tasks from force and torque",
      `A simulated operator taps a board, inserts a peg, taps, extracts it and taps again. From ${demonstrations} labelled runs, four SVMs and an HMM of 11 states learn to label new ones, as in Castellani et al.`,
      traceFigure(demo),
      figure(
        "Each test run",
        "The paper's Table II: the share of samples that are right. Its method sees fx and tx only; the default sees all eight channels. On its own recordings from NASA-JPL, the paper reports 100% off-line and 84% on-line.",
        scoreTable(demo),
      ),
      figure(
        "The SVMs",
        `The paper's Table I. "Min." support vectors remain once the linearly dependent ones are removed; the four SVMs then share ${paper.training.model.live.emissions.machines.vectors.rows}.`,
        tableOf(machineTable(paper.training)),
      ),
    ),
    section(
      "The guard",
      "A value that falls when a run leaves what the model has seen. Each fault below is the first test run again, with something going wrong.",
      faults
        .filter(({ fault }) => fault === "noise")
        .map((run) => guardFigure("The paper's Guard, with and without noise", paper.training.model, good, run)),
      faults.map((run) =>
        guardFigure(`The default guard: ${FAULT_NAMES[run.fault].toLowerCase()}`, standard.training.model, good, run),
      ),
    ),
  ];
}

function traceFigure({ paper }: PegDemo): Html {
  const { labels } = paper.training.model;
  const [{ recording, offline, live }] = paper.evaluation.runs;
  const [fx, , , tx] = recording.channels;
  const [bands, xDomain] = [bandsOf(labels, recording.spans), timeRange(recording)];
  return figure(
    "A run that the model has not seen",
    "The paper's figure 7. Off-line, Viterbi sees the whole run. On-line, sampled Viterbi sees only the past.",
    labelLegend(labels),
    signalChart(recording, fx, { bands, height: 190, yLabel: "fx (N)" }),
    strips(labels, xDomain, [
      { name: "true", spans: recording.spans },
      { name: "off-line", spans: offline.spans },
      { name: "on-line", spans: live.spans },
    ]),
    lineChart({
      series: [{ x: tx.times, y: tx.values, colour: INK }],
      bands,
      xDomain,
      xLabel: "time (s)",
      yLabel: "tx (N m)",
      height: 150,
    }),
  );
}

function scoreTable({ paper, standard }: PegDemo): Html {
  const shares = (...results: Record<"offline" | "live", { accuracy: number }>[]) =>
    results.flatMap(({ offline, live }) => [offline, live].map(({ accuracy }) => percent(accuracy)));
  const rows = paper.evaluation.runs.map((run, r) => [
    run.recording.name,
    run.recording.rowTimes.length,
    run.offline.edit === 100 ? "yes" : "no",
    ...shares(run, standard.evaluation.runs[r]),
  ]);
  const header = [
    "run",
    "samples",
    "exact sequence",
    "off-line (VS)",
    "on-line (VC)",
    "default, off-line",
    "default, on-line",
  ];
  return table(header, [...rows, ["all", "", "", ...shares(paper.evaluation, standard.evaluation)]]);
}

function guardFigure(title: string, model: TaskModel, good: Recording, { recording, faultSeconds = 0 }: PegRun): Html {
  const [calm, troubled] = [guard(model, good), guard(model, recording)];
  const [first] = troubled.alarms;
  const xDomain = timeRange(good);
  const force = ({ channels: [fx] }: Recording, colour: string) => ({ x: fx.times, y: fx.values, colour });
  return figure(
    title,
    `The fault begins at ${faultSeconds.toFixed(2)} s. ${first ? `Alarm at ${first.start.toFixed(2)} s: ${first.message}` : "No alarm was raised."}`,
    lineChart({ series: [force(good, ACCENT), force(recording, DANGER)], yLabel: "fx (N)", xDomain, height: 110 }),
    guardChart(
      xDomain,
      [rowSeries(good, calm.guard, ACCENT, "good run"), rowSeries(recording, troubled.guard, DANGER, "with the fault")],
      troubled.alarms,
    ),
  );
}
