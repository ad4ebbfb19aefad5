/** The page of `segment --report`. */
import { deviation, mean } from "../../numeric/statistics.ts";
import { type Channel, labelsAt, type Recording, timeRange } from "../../recording/recording.ts";
import type { TaskModel } from "../../segmentation/model.ts";
import type { Review } from "../../segmentation/review.ts";
import { channelsFor, type Segmentation } from "../../segmentation/segment.ts";
import { lineChart } from "../chart.ts";
import { ACCENT } from "../colours.ts";
import { type Html, html } from "../html.ts";
import { figure, headlines, page, section, table } from "../page.ts";
import { bandsOf, guardChart, labelLegend, rowSeries, signalChart, strips } from "./timeline.ts";

export const MOST_PICTURES = 30;
const MOST_LISTED = 1000;
const CHANNELS_SHOWN = 3;

/** `runs` are in order of priority, and `pictures` are of the first of them. */
export function segmentPage(
  model: TaskModel,
  runs: { review: Review; hasAlarm: boolean }[],
  pictures: Html[],
  isLive: boolean,
): string {
  const rows = runs
    .slice(0, MOST_LISTED)
    .map(({ review: { name, score, reasons } }) => [
      name,
      score.toFixed(0),
      reasons.map((reason) => html`<div>${reason}</div>`),
    ]);
  return page(
    "Labelled recordings",
    `Labelled ${isLive ? "live, as they would be while running" : "off-line"}, and listed with those most worth a look first.`,
    [
      headlines([
        { value: String(runs.length), meaning: runs.length === 1 ? "recording" : "recordings" },
        { value: String(runs.filter(({ hasAlarm }) => hasAlarm).length), meaning: "with an alarm" },
        {
          value: mean(runs.map(({ review }) => review.score)).toFixed(0),
          meaning: "mean score, of 100, for following the task",
        },
      ]),
      figure(
        "Worth a look",
        runs.length > MOST_LISTED ? `The first ${MOST_LISTED}.` : "",
        table(["recording", "score", "why"], rows, [2]),
      ),
      section(
        runs.length > MOST_PICTURES ? `The first ${MOST_PICTURES}` : "Each recording",
        "The channels shown are those that raised an alarm, then those that differ most between the sub-tasks.",
        labelLegend(model.labels),
        pictures,
      ),
    ],
  );
}

export function drawRun(
  model: TaskModel,
  recording: Recording,
  { spans, alarms, guard, confidence }: Segmentation,
  review: Review,
): Html {
  const blamed = alarms.map(({ channel }) => channel);
  const ranked = channelsFor(model, recording)
    .map((channel, c) => ({
      channel,
      weight:
        Number(blamed.includes(model.inputs.signals[c].name)) + separation(channel, labelsAt(spans, channel.times)),
    }))
    .sort((a, b) => b.weight - a.weight);
  const xDomain = timeRange(recording);
  const given = recording.spans.length > 0 ? [{ name: "given", spans: recording.spans }] : [];
  return figure(
    review.name,
    `Score ${review.score.toFixed(0)}. ${review.reasons[0] ?? ""}`,
    strips(model.labels, xDomain, [...given, { name: "found", spans }]),
    ranked
      .slice(0, CHANNELS_SHOWN)
      .map(({ channel }) => signalChart(recording, channel, { bands: bandsOf(model.labels, spans.slice(0, 500)) })),
    lineChart({
      series: [rowSeries(recording, confidence, ACCENT)],
      yLabel: "confidence",
      xDomain,
      yDomain: [0, 1],
      height: 84,
    }),
    guardChart(xDomain, [rowSeries(recording, guard, ACCENT)], alarms, 130),
  );
}

/** The share of a channel's variance that lies between the sub-tasks. */
function separation({ values }: Channel, labels: string[]): number {
  const within = [...new Set(labels)]
    .map((label) => values.filter((_, i) => labels[i] === label))
    .reduce((total, own) => total + own.length * deviation(own) ** 2, 0);
  return 1 - within / (values.length * deviation(values) ** 2) || 0;
}
