/** Tables that both the terminal and the pages show. The first row is the header. */
import { sum } from "../../numeric/statistics.ts";
import type { Diagnosis } from "../../segmentation/diagnostics.ts";
import type { Evaluation } from "../../segmentation/evaluate.ts";
import type { TaskModel } from "../../segmentation/model.ts";
import type { Training } from "../../segmentation/train.ts";

export const percent = (value: number): string => (Number.isNaN(value) ? "-" : `${value.toFixed(1)}%`);
export const seconds = (value: number): string => (Number.isNaN(value) ? "-" : `${Number(value.toPrecision(2))} s`);

export function structureTable({ labels, places }: TaskModel): string[][] {
  const rows = places.map(({ label, starts, ends, next, ...place }, p) => {
    const total = ends + sum(next.map(({ count }) => count));
    const ways = [
      ...next.map(({ place, count }) => ({ name: `${labels[places[place].label]} #${place + 1}`, count })),
      { name: "end", count: ends },
    ];
    const then = ways
      .filter(({ count }) => count > 0)
      .map(({ name, count }) => (count === total ? name : `${name} (${Math.round((100 * count) / total)}%)`));
    return [`#${p + 1}${starts > 0 ? " start" : ""}`, labels[label], seconds(place.seconds), then.join(", ")];
  });
  return [["place", "sub-task", "takes", "then"], ...rows];
}

/** The paper's Table I. */
export function machineTable({ model, machines }: Training): string[][] {
  const rows = machines.map(({ examples, seconds, supportVectors, independent }, m) =>
    [model.labels[m], examples, seconds.toFixed(3), supportVectors, independent ?? []].flat().map(String),
  );
  return [["Sub-task", "N. Example", "Time (s)", "N. SV", "Min."].slice(0, rows[0].length), ...rows];
}

export function summaryTable({ offline, live }: Evaluation): string[][] {
  const row = (name: string, show: (diagnosis: Diagnosis) => string) => [name, show(offline), show(live)];
  const nearNinety = ({ calibration }: Diagnosis) => {
    const bins = calibration.bins.filter(({ confidence }) => confidence >= 80);
    const meanOf = (key: "confidence" | "right") =>
      sum(bins.map((bin) => bin[key] * bin.samples)) / sum(bins.map(({ samples }) => samples));
    return bins.length > 0 ? `${meanOf("confidence").toFixed(0)}% / ${meanOf("right").toFixed(0)}%` : "-";
  };
  return [
    ["", "off-line", "live"],
    row("samples right", ({ accuracy }) => percent(accuracy)),
    row("segments right (F1@50)", ({ f1 }) => percent(f1)),
    row("order right (edit score)", ({ edit }) => percent(edit)),
    row("boundaries found", ({ boundaries }) => percent(boundaries.found)),
    row("boundary error, median", ({ boundaries }) => seconds(boundaries.errorSeconds.p50)),
    row("boundary error, 90th percentile", ({ boundaries }) => seconds(boundaries.errorSeconds.p90)),
    row("delay, median", ({ boundaries }) => seconds(boundaries.delaySeconds.p50)),
    row("confidence over 80%: stated / right", nearNinety),
    row("confidence is off by, on average", ({ calibration }) => percent(calibration.error)),
  ];
}

export function subTaskTable({ offline, live }: Evaluation): string[][] {
  const rows = offline.subTasks.map(({ label, samples, precision, recall, f1 }) => {
    const other = live.subTasks.find((each) => each.label === label);
    return [label, String(samples), ...[precision, recall, f1, other?.recall ?? 0, other?.f1 ?? 0].map(percent)];
  });
  return [["sub-task", "samples", "precision", "recall", "F1@50", "live recall", "live F1@50"], ...rows];
}

/** The five commonest off-line mistakes. */
export function confusionTable({ offline: { subTasks, confusions } }: Evaluation): string[][] {
  const mistakes = confusions
    .flatMap((row, i) => row.map((count, j) => ({ i, j, count })))
    .filter(({ i, j, count }) => i !== j && count > 0);
  const rows = mistakes.sort((a, b) => b.count - a.count).slice(0, 5);
  return [
    ["sub-task", "taken for", "samples", "of its samples"],
    ...rows.map(({ i, j, count }) => [
      subTasks[i].label,
      subTasks[j].label,
      String(count),
      percent((100 * count) / subTasks[i].samples),
    ]),
  ];
}
