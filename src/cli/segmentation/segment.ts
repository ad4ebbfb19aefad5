import { type LabelSetup, labelEntry, type ShardResult, type Summary } from "../../batch/label.ts";
import { runInPool } from "../../batch/pool.ts";
import { planShards, type Shard } from "../../batch/shards.ts";
import { DockhandError } from "../../errors.ts";
import type { ExportFormat } from "../../formats/export-formats.ts";
import { checkExport, exportPath, finishExport } from "../../formats/exports.ts";
import { writeAtomically } from "../../formats/files.ts";
import { readModel } from "../../formats/model.ts";
import { findSources, openSource, type ReadOptions } from "../../formats/recordings.ts";
import { sum } from "../../numeric/statistics.ts";
import type { Span } from "../../recording/recording.ts";
import type { Review } from "../../segmentation/review.ts";
import { checkReportPath } from "../report.ts";
import { formatTable, note, print, showProgress } from "../terminal.ts";
import { noteRepairs, settleFailures } from "./input.ts";

interface Options extends ReadOptions {
  model: string;
  live?: boolean;
  lag?: number;
  format?: ExportFormat;
  overwrite?: boolean;
  output?: string;
  report?: string;
  threads: number;
  slurm?: boolean;
  tasks: number;
}

/** Less input than this is done before another thread has started. */
const BYTES_FOR_A_THREAD = 2e6;

export async function segmentCommand(paths: string[], options: Options): Promise<void> {
  const { output, report, format } = options;
  const setup = await setUp(options);
  const { model, destination } = setup;
  const sources = await findSources(paths);
  await checkReportPath(report);
  if (destination) await checkExport(destination, sources);

  const results = await labelShards(setup, await planShards(sources), options);
  const order = new Map(sources.map(({ path }, s) => [path, s]));
  const placeOf = ({ source }: Summary) => order.get(source.path) ?? 0;
  const runs = results
    .flatMap(({ summaries }) => summaries)
    .sort((a, b) => placeOf(a) - placeOf(b) || a.place - b.place);
  const failures = results.flatMap((result) => result.failures);
  settleFailures(failures, runs.length, paths);
  if (!output && format && format !== "json" && runs.length > 1) {
    throw new DockhandError(
      "bad-option",
      `That format holds one recording, and there are ${runs.length}. Add -o DIR, or use --format json.`,
    );
  }
  // A data set's copy is made once, so it waits for the rerun that completes it.
  if (format === "lerobot" && failures.some(({ code }) => code === "unfinished")) return;
  const task = { labels: model.labels, channels: setup.reading.channels ?? [] };
  if (destination)
    await finishExport(
      destination,
      sources,
      runs.map(({ exported = {} }) => exported),
      task,
      showProgress,
    );

  noteRepairs(runs.map(({ review, repairs }) => ({ name: review.name, repairs })));
  const ranked = runs.toSorted((a, b) => b.review.priority - a.review.priority);
  if (report) await writeAtomically(report, await reportOf(setup, ranked));
  if (format && !output)
    print(
      runs
        .map(({ text }) => text)
        .join("")
        .trimEnd(),
    );
  else
    print(
      (runs.length === 1 && runs[0].text ? `${inWords(JSON.parse(runs[0].text).spans)}\n\n` : "") +
        ranking(ranked.map((run) => run.review)),
    );
  const isOneFile = runs.length === 1 || format === "lerobot";
  if (destination)
    note(`Wrote ${isOneFile ? exportPath(destination, runs[0].review.name) : `${runs.length} files in ${output}`}.`);
  if (report) note(`Wrote ${report}.`);
}

async function setUp({
  model: path,
  time,
  rate,
  rename,
  labels,
  live,
  lag,
  format,
  output,
  overwrite,
}: Options): Promise<LabelSetup> {
  const isText = format !== "mcap" && format !== "lerobot";
  if (output === undefined && !isText) throw new DockhandError("bad-option", `--format ${format} needs -o DIR.`);
  const model = await readModel(path);
  return {
    model,
    reading: { time, rate, rename, labels, channels: model.inputs.signals.map(({ name }) => name) },
    labelling: { live, lagSeconds: lag },
    destination: output === undefined ? undefined : { format: format ?? "spans", folder: output, overwrite },
    format: (isText && format) || "json",
  };
}

async function labelShards(
  setup: LabelSetup,
  shards: Shard[],
  { slurm, tasks, threads }: Options,
): Promise<ShardResult[]> {
  const { destination } = setup;
  if (slurm && !destination)
    throw new DockhandError("bad-option", "--slurm needs -o DIR, on a file system that the nodes share.");
  if (slurm && destination) {
    const { runOnSlurm } = await import("../../batch/slurm.ts");
    return runOnSlurm({ ...setup, destination }, shards, { tasks, onProgress: showProgress, onNote: note });
  }
  const worthwhile = Math.ceil(sum(shards.map(({ bytes }) => bytes)) / BYTES_FOR_A_THREAD) || 1;
  return runInPool("label", setup, shards, {
    threads: Math.min(threads, worthwhile),
    stage: "Labelling",
    onProgress: showProgress,
  });
}

/** Only the few runs that are drawn are needed whole, so they are read again. */
async function reportOf(setup: LabelSetup, ranked: Summary[]): Promise<string> {
  const { MOST_PICTURES, drawRun, segmentPage } = await import("../../report/segmentation/segment.ts");
  const pictures = [];
  for (const { source, place } of ranked.slice(0, MOST_PICTURES)) {
    const { recording, result, review } = await labelEntry(setup, (await openSource(source, setup.reading))[place]);
    pictures.push(drawRun(setup.model, recording, result, review));
  }
  return segmentPage(setup.model, ranked, pictures, setup.labelling.live || setup.labelling.lagSeconds !== undefined);
}

function inWords(spans: Span[]): string {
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
