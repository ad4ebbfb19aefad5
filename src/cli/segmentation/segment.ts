import { DockhandError } from "../../errors.ts";
import type { ExportFormat } from "../../formats/export-formats.ts";
import {
  checkExport,
  type Exported,
  exportPath,
  exportRecording,
  finishExport,
  TEXT_FORMATS,
} from "../../formats/exports.ts";
import { writeAtomically } from "../../formats/files.ts";
import { readModel } from "../../formats/model.ts";
import type { ReadOptions, Source } from "../../formats/recordings.ts";
import type { Recording } from "../../recording/recording.ts";
import { type ReviewedRun, reviewedRun, segmentPage } from "../../report/segmentation/segment.ts";
import { farChannels, type Review, review } from "../../segmentation/review.ts";
import { channelsFor, type Segmentation, segment } from "../../segmentation/segment.ts";
import { formatTable, note, print, showProgress } from "../terminal.ts";
import { forEachRecording, noteRepairs } from "./input.ts";
import { checkReportPath } from "./report.ts";

interface Options extends ReadOptions {
  model: string;
  live?: boolean;
  lag?: number;
  format?: ExportFormat;
  overwrite?: boolean;
  output?: string;
  report?: string;
}

export async function segmentCommand(paths: string[], options: Options): Promise<void> {
  const { output, report, format, overwrite } = options;
  const model = await readModel(options.model);
  const channels = model.inputs.signals.map(({ name }) => name);
  const destination = output === undefined ? undefined : { format: format ?? "spans", folder: output, overwrite };
  if (!destination && (format === "mcap" || format === "lerobot"))
    throw new DockhandError("bad-option", `--format ${format} needs -o DIR.`);
  let sources: Source[] = [];
  const check = async (found: Source[]) => {
    sources = found;
    await checkReportPath(report);
    if (destination) await checkExport(destination, sources);
  };

  const runs: ReviewedRun[] = [];
  const repairs: Pick<Recording, "name" | "repairs">[] = [];
  const [printed, exported]: [string[], Exported[]] = [[], []];
  await forEachRecording(paths, { ...options, channels, stage: "Labelling", check }, async (recording, { episode }) => {
    const result = segment(model, recording, { live: options.live, lagSeconds: options.lag });
    const verdict = review(model, recording, result);
    const labelled = { recording, episode, channels: channelsFor(model, recording), result, review: verdict };
    if (destination) exported.push(await exportRecording(destination, labelled));
    else printed.push(format ? TEXT_FORMATS[format as keyof typeof TEXT_FORMATS](labelled) : inWords(result));
    runs.push(reviewedRun(model, recording, result, verdict, report ? runs : undefined));
    repairs.push({ name: recording.name, repairs: [...farChannels(model, recording), ...recording.repairs] });
  });
  if (!output && format && format !== "json" && runs.length > 1) {
    throw new DockhandError(
      "bad-option",
      `That format holds one recording, and there are ${runs.length}. Add -o DIR, or use --format json.`,
    );
  }
  if (destination) await finishExport(destination, sources, exported, { labels: model.labels, channels }, showProgress);

  noteRepairs(repairs);
  runs.sort((a, b) => b.review.priority - a.review.priority);
  if (report) await writeAtomically(report, segmentPage(model, runs, options.live || options.lag !== undefined));
  if (format && !output) print(printed.join("").trimEnd());
  else print((runs.length === 1 && !output ? `${printed[0]}\n\n` : "") + ranking(runs.map((run) => run.review)));
  if (destination)
    note(
      `Wrote ${runs.length === 1 || format === "lerobot" ? exportPath(destination, runs[0].review.name) : `${runs.length} files in ${output}`}.`,
    );
  if (report) note(`Wrote ${report}.`);
}

function inWords({ spans }: Segmentation): string {
  return formatTable([
    ["sub-task", "start (s)", "end (s)"],
    ...spans.map(({ label, start, end }) => [label, start.toFixed(2), end.toFixed(2)]),
  ]);
}

function ranking(reviews: Review[]): string {
  const rows = reviews.flatMap(({ name, score, reasons }) => [
    [name, score.toFixed(0), reasons[0] ?? "nothing stands out"],
    ...reasons.slice(1).map((reason) => ["", "", reason]),
  ]);
  return formatTable([["recording", "score", "why look at it"], ...rows]);
}
