/** Label Studio's time-series tasks, as its JSON, JSON-MIN and CSV exports hold them. */
import Papa from "papaparse";
import { DockhandError } from "../../errors.ts";
import { inTimeOrder, lastAtOrBefore, type Recording, type Span } from "../../recording/recording.ts";
import { readJson, readText, statOf } from "../files.ts";
import { stemOf } from "../sources.ts";
import { checkedSpans, timesOn, type Written } from "./written.ts";

/** Regions are drawn with a mouse, so neighbours overlap a little. */
const OVERLAP = 0.25;
const UPLOAD_PREFIX = /^[\da-f]{8}-/;

interface Region {
  start: number | string;
  end: number | string;
  timeserieslabels?: string[];
}

interface Task {
  data?: { recording?: unknown };
  recording?: unknown;
  file_upload?: string;
  annotations?: { was_cancelled?: boolean; ground_truth?: boolean; result?: { value?: Region }[] }[];
}

/** One export serves a whole folder of recordings, so the last is kept. */
let kept: { key: string; tasks: Task[]; byFile: Map<string, Task[]> } | undefined;

/** The labels that people gave to the task about the file `stem`, or to the only task. Predictions are not labels. */
export async function readExport(
  path: string,
  stem: string | undefined,
  recording: Recording,
): Promise<Span[] | undefined> {
  const { tasks, byFile } = await tasksIn(path);
  const own =
    stem === undefined || (tasks.length === 1 && byFile.size === 0)
      ? tasks
      : (byFile.get(recording.name) ?? byFile.get(stem) ?? byFile.get(asUploaded(stem)) ?? []);
  const answers = own.flatMap(answersOf).filter((regions) => regions.length > 0);
  if (answers.length === 0) return undefined;
  if (answers.length > 1) {
    const cure = "Keep one, or mark one as the ground truth";
    throw new DockhandError("bad-labels", `${path} has ${answers.length} annotations of ${recording.name}. ${cure}.`);
  }
  const written = answers[0].map(({ start, end, timeserieslabels = [] }, i): Written => {
    return {
      from: String(start),
      to: String(end),
      label: timeserieslabels.join(" + ").normalize(),
      place: `region ${i + 1} of ${recording.name}`,
    };
  });
  const { clock, rowTimes } = recording;
  const inSeconds = clock.unit === "iso" && typeof answers[0][0].start === "number";
  const times = timesOn(inSeconds ? { unit: "s", originNanoseconds: 0n } : clock);
  // Label Studio holds times as floats, which miss a stamp since 1970 by a fraction of a microsecond.
  const rows = inTimeOrder(rowTimes);
  const snap = (time: number) =>
    [rows[lastAtOrBefore(rows, time + 1e-6)], time].find((each) => each > time - 1e-6) ?? time;
  return checkedSpans(written, (span) => times(span).map(snap), path, recording, OVERLAP);
}

async function tasksIn(path: string) {
  const stats = await statOf(path);
  const key = `${path}\n${stats?.size}\n${stats?.mtimeMs}`;
  if (kept?.key === key) return kept;
  const tasks: Task[] = [/\.json$/i.test(path) ? await readJson(path) : rowsOf(await readText(path), path)]
    .flat()
    .map(Object);
  if (!tasks.some((task) => task.data || answersOf(task).flat().length > 0))
    throw new DockhandError("bad-labels", `${path} is not a Label Studio export of time series.`);
  const byFile = new Map<string, Task[]>();
  for (const task of tasks) {
    const links = [task.file_upload, ...Object.values(task.data ?? task)].filter((value) => typeof value === "string");
    const files = links.flatMap(
      (link) => /([^/\\=?&]+\.(csv|tsv|txt|json))(?=$|[?&])/i.exec(decodeLink(link))?.[1] ?? [],
    );
    const { recording } = task.data ?? task;
    const stems = files.flatMap((file) => [stemOf(file), stemOf(file).replace(UPLOAD_PREFIX, "")]);
    for (const stem of new Set(typeof recording === "string" ? [recording] : stems))
      byFile.set(stem, [...(byFile.get(stem) ?? []), task]);
  }
  kept = { key, tasks, byFile };
  return kept;
}

/** The CSV export is JSON-MIN with a row for each task, whose regions are JSON in a cell. */
function rowsOf(text: string, path: string): unknown[] {
  const transform = (cell: string) => (/^\[\{.*"timeserieslabels"/s.test(cell) ? JSON.parse(cell) : cell);
  try {
    return Papa.parse(text, { header: true, skipEmptyLines: true, transform }).data;
  } catch (cause) {
    throw new DockhandError("bad-labels", `${path} has regions that are cut off or damaged.`, { cause });
  }
}

/** Label Studio stores "run 1 (b)" as "run_1_b". */
function asUploaded(stem: string): string {
  return stem.replaceAll(" ", "_").replace(/[^\p{L}\p{N}_.-]/gu, "");
}

function decodeLink(link: string): string {
  return link.replace(/(%[\da-f]{2})+/gi, (escaped) => Buffer.from(escaped.replaceAll("%", ""), "hex").toString());
}

/** The regions of each annotation. JSON-MIN has a task for each, with its regions under the name of the labels' tag. */
function answersOf(task: Task): Region[][] {
  const isRegion = (value: unknown): value is Region => Array.isArray(Object(value).timeserieslabels);
  if (!Array.isArray(task.annotations)) return [Object.values(task).flat().filter(isRegion)];
  const done = task.annotations.filter(({ was_cancelled }) => !was_cancelled);
  const best = done.filter(({ ground_truth }) => ground_truth);
  return (best.length > 0 ? best : done).map(({ result = [] }) => result.map(({ value }) => value).filter(isRegion));
}
