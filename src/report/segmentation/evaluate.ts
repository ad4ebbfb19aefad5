/** The page of `evaluate --report`. */
import { timeRange } from "../../recording/recording.ts";
import type { Diagnosis } from "../../segmentation/diagnostics.ts";
import type { EvaluatedRun, Evaluation } from "../../segmentation/evaluate.ts";
import { lineChart } from "../chart.ts";
import { ACCENT, categoryColour, MUTED } from "../colours.ts";
import { type Html, html } from "../html.ts";
import { columns, figure, headlines, page, section, swatch, table } from "../page.ts";
import { percent, seconds, subTaskTable, summaryTable } from "./tables.ts";
import { labelLegend, strips, tableOf } from "./timeline.ts";

const MOST_RUNS = 60;
/** A bin with fewer of the samples than this says little. */
const LEAST_BIN_SHARE = 0.005;

export function evaluatePage(evaluation: Evaluation): string {
  const { offline, live, runs } = evaluation;
  const labels = [...new Set([offline, live].flatMap(({ subTasks }) => subTasks.map(({ label }) => label)))];
  const worstFirst = runs.toSorted((a, b) => a.offline.accuracy - b.offline.accuracy).slice(0, MOST_RUNS);
  return page("Cross-validation", `Each of ${runs.length} recordings was labelled by a model that never saw it.`, [
    headlines([
      { value: percent(offline.accuracy), meaning: "of samples right, off-line" },
      { value: percent(live.accuracy), meaning: "of samples right, live" },
      { value: seconds(offline.boundaries.errorSeconds.p50), meaning: "median boundary error" },
      { value: seconds(live.boundaries.delaySeconds.p50), meaning: "median delay, live" },
    ]),
    columns(
      figure("Scores", "", tableOf(summaryTable(evaluation))),
      figure("Does the confidence mean what it says?", "On the dashed line, it does.", calibrationChart(evaluation)),
    ),
    figure(
      "Sub-tasks",
      "Precision and recall count samples; F1@50 counts segments that overlap by half.",
      tableOf(subTaskTable(evaluation)),
    ),
    figure(
      "Confusions, off-line",
      "Each row is a true sub-task, and shows in percent what its samples were taken for.",
      confusionMatrix(offline),
    ),
    section(
      "Recordings",
      `Worst first${runs.length > MOST_RUNS ? `, up to ${MOST_RUNS}` : ""}. Gaps in the given labels are not scored.`,
      html`<figure>${labelLegend(labels)}${worstFirst.map((run) => runStrips(labels, run))}</figure>`,
    ),
  ]);
}

function runStrips(labels: string[], { recording, offline, live }: EvaluatedRun): Html {
  const [from, to] = timeRange(recording);
  const rows = [
    { name: "given", spans: recording.spans },
    { name: "off-line", spans: offline.spans },
    { name: "live", spans: live.spans },
  ];
  return html`<div class="legend"><b>${recording.name}</b><span>${(to - from).toFixed(0)} s</span>
<span>off-line ${percent(offline.accuracy)}</span><span>live ${percent(live.accuracy)}</span></div>${strips(labels, [from, to], rows)}`;
}

function calibrationChart({ offline, live }: Evaluation): Html {
  const line = ({ calibration, subTasks }: Diagnosis, name: string, colour: string) => {
    const least = LEAST_BIN_SHARE * subTasks.reduce((total, { samples }) => total + samples, 0);
    const bins = calibration.bins.filter(({ samples }) => samples >= least);
    return {
      x: bins.map(({ confidence }) => confidence),
      y: bins.map(({ right }) => right),
      name,
      colour,
      hasDots: true,
    };
  };
  return lineChart({
    series: [
      { x: [0, 100], y: [0, 100], colour: MUTED, isDashed: true },
      line(offline, "off-line", ACCENT),
      line(live, "live", categoryColour(1)),
    ],
    xLabel: "stated confidence (%)",
    yLabel: "right (%)",
    width: 470,
    height: 300,
  });
}

function confusionMatrix({ subTasks, confusions }: Diagnosis): Html {
  const cell = (share: number) =>
    share >= 0.5 &&
    html`<div style="padding:2px 8px;border-radius:4px;background:color-mix(in srgb,${ACCENT} ${Math.round(8 + 0.5 * share)}%,transparent)">${share.toFixed(0)}</div>`;
  const rows = subTasks.map(({ label, samples }, i) => [
    swatch(label, categoryColour(i)),
    ...confusions[i].map((count) => cell((100 * count) / samples)),
  ]);
  return table(["", ...subTasks.map(({ label }) => label)], rows);
}
