import { runInPool } from "../../batch/pool.ts";
import { writeAtomically } from "../../formats/files.ts";
import type { ReadOptions } from "../../formats/recordings.ts";
import { findSplits, readSplits } from "../../formats/splits.ts";
import { evaluatePage } from "../../report/segmentation/evaluate.ts";
import { confusionTable, subTaskTable, summaryTable } from "../../report/segmentation/tables.ts";
import { type EvaluateOptions, gatherFolds, planFolds } from "../../segmentation/evaluate.ts";
import { checkReportPath } from "../report.ts";
import { formatTable, note, print, showProgress } from "../terminal.ts";
import { readAll } from "./input.ts";

interface Options extends ReadOptions, EvaluateOptions {
  splits?: string;
  lag?: number;
  threads: number;
  json?: boolean;
  report?: string;
}

export async function evaluateCommand(paths: string[], options: Options): Promise<void> {
  await checkReportPath(options.report);
  const splits = options.splits ?? (paths.length === 1 ? await findSplits(paths[0]) : undefined);
  const folds = splits ? await readSplits(splits) : undefined;
  const recordings = await readAll(paths, options);
  const settings = { ...options, folds, lagSeconds: options.lag };
  const plan = planFolds(recordings, settings);
  const sharing = { threads: options.threads, stage: "Folds", onProgress: showProgress };
  const evaluation = gatherFolds(
    recordings,
    plan,
    await runInPool("fold", { recordings, options: settings }, plan, sharing),
  );
  if (options.report) await writeAtomically(options.report, evaluatePage(evaluation));

  if (options.json) {
    const runs = evaluation.runs.map(({ recording, fold, ...modes }) => {
      const [offline, live] = [modes.offline, modes.live].map(({ accuracy, edit, f1 }) => ({ accuracy, edit, f1 }));
      return { name: recording.name, fold, offline, live };
    });
    const isPercentage = /^(accuracy|edit|f1|precision|recall|found|error|confidence|right)$/;
    print(
      JSON.stringify({ ...evaluation, runs }, (key, value) =>
        isPercentage.test(key) ? Number(value.toFixed(1)) : value,
      ),
    );
  } else {
    const foldCount = new Set(evaluation.runs.map(({ fold }) => fold)).size;
    print(`${evaluation.runs.length} recordings in ${foldCount} folds${splits ? ` from ${splits}` : ""}\n`);
    print(
      [summaryTable, subTaskTable, confusionTable]
        .map((table) => table(evaluation))
        .filter((rows) => rows.length > 1)
        .map(formatTable)
        .join("\n\n"),
    );
  }
  if (options.report) note(`Wrote ${options.report}.`);
}
