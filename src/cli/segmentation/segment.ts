import { join } from "node:path";
import { DockhandError } from "../../errors.ts";
import { formatSpans } from "../../formats/csv/spans.ts";
import { formatRows } from "../../formats/csv/write.ts";
import { checkReplaceable, writeAtomically } from "../../formats/files.ts";
import { readModel } from "../../formats/model.ts";
import { PREDICTIONS, type ReadOptions, type Source } from "../../formats/recordings.ts";
import type { Recording } from "../../recording/recording.ts";
import { type ReviewedRun, reviewedRun, segmentPage } from "../../report/segmentation/segment.ts";
import { farChannels, type Review, review } from "../../segmentation/review.ts";
import { type Segmentation, segment } from "../../segmentation/segment.ts";
import { formatTable, note, print } from "../terminal.ts";
import { forEachRecording, noteRepairs } from "./input.ts";
import { checkReportPath } from "./report.ts";

interface Options extends ReadOptions {
  model: string;
  live?: boolean;
  lag?: number;
  format?: keyof typeof FORMATS;
  output?: string;
  report?: string;
}

const round = (value: number) => Math.round(1e4 * value) / 1e4;

const FORMATS = {
  spans: {
    ending: ".suggested.csv",
    write: (recording: Recording, { spans }: Segmentation) => formatSpans(spans, recording.clock),
  },
  samples: {
    ending: ".csv",
    write: (recording: Recording, { labels, confidence, guard, alarm }: Segmentation) =>
      formatRows(recording, { label: labels, confidence: confidence.map(round), guard: guard.map(round), alarm }),
  },
  json: {
    ending: ".suggested.json",
    write: ({ clock }: Recording, { spans, alarms }: Segmentation, verdict: Review) =>
      `${JSON.stringify({ ...verdict, originNanoseconds: String(clock.originNanoseconds), spans, alarms })}\n`,
  },
};

export async function segmentCommand(paths: string[], options: Options): Promise<void> {
  const { output, report } = options;
  const model = await readModel(options.model);
  const format = options.format || output ? FORMATS[options.format ?? "spans"] : undefined;
  const target = (name: string) => join(output ?? "", name + format?.ending);
  const check = async (sources: Source[]) => {
    await checkReportPath(report);
    for (const { name } of output && options.format === "samples" ? sources : []) {
      await checkReplaceable(target(name), "an earlier result", (text) => PREDICTIONS.test(text));
    }
  };

  const runs: ReviewedRun[] = [];
  const repairs: Pick<Recording, "name" | "repairs">[] = [];
  const printed: string[] = [];
  await forEachRecording(paths, { ...options, stage: "Labelling", check }, async (recording) => {
    const result = segment(model, recording, { live: options.live, lagSeconds: options.lag });
    const verdict = review(model, recording, result);
    const text = format?.write(recording, result, verdict) ?? (runs.length === 0 ? inWords(result) : "");
    if (output) await writeAtomically(target(recording.name), text);
    else printed.push(text);
    runs.push(reviewedRun(model, recording, result, verdict, report ? runs : undefined));
    repairs.push({ name: recording.name, repairs: [...farChannels(model, recording), ...recording.repairs] });
  });
  if (!output && format && format !== FORMATS.json && runs.length > 1) {
    throw new DockhandError(
      "bad-option",
      `CSV holds one recording, and there are ${runs.length}. Add -o DIR, or use --format json.`,
    );
  }

  noteRepairs(repairs);
  runs.sort((a, b) => b.review.priority - a.review.priority);
  if (report) await writeAtomically(report, segmentPage(model, runs, options.live || options.lag !== undefined));
  if (format && !output) print(printed.join("").trimEnd());
  else print((runs.length === 1 && !output ? `${printed[0]}\n\n` : "") + ranking(runs.map((run) => run.review)));
  if (output) note(`Wrote ${runs.length === 1 ? target(runs[0].review.name) : `${runs.length} files in ${output}`}.`);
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
