// npm run bench:accuracy -- DATA_DIR [--preset paper] [--only SET,...]
// DATA_DIR holds segmentation/SET/ (CSV files and splits.json) and faults/ (train/, test/ and faults.json).
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { formatTable } from "../src/cli/terminal.ts";
import { readJson } from "../src/formats/files.ts";
import { readSplits } from "../src/formats/splits.ts";
import { evaluate, type Preset, readRecordings, segment, train } from "../src/node.ts";
import { mean } from "../src/numeric/statistics.ts";

/** Its runs are nearly identical, so it is a sanity check and stays out of the means. */
const EASY_SET = "snap_assembly";
/** A first alarm up to this long before a fault was flagged has caught it. Any other first alarm is false. */
const EARLY_SECONDS = 2;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { preset: { type: "string" }, only: { type: "string" } },
});
const [data] = positionals;
if (!data) throw new Error("Name the data folder: npm run bench:accuracy -- DATA_DIR");
const preset = values.preset as Preset | undefined;
const isWanted = (name: string) => values.only?.split(",").includes(name) ?? true;

async function labelling(sets: string[], demos?: number): Promise<void> {
  const rows: [string, number[]][] = [];
  for (const set of sets) {
    const folder = join(data, "segmentation", set);
    const [recordings, folds] = [await readRecordings(folder), await readSplits(join(folder, "splits.json"))];
    console.error(`${set}${demos ? ` from ${demos} demonstrations` : ""}`);
    const started = performance.now();
    const { offline, live } = evaluate(recordings, { preset, folds, demos });
    const seconds = (performance.now() - started) / 1000 / folds.length;
    rows.push([
      set,
      [
        offline.accuracy,
        offline.f1,
        live.accuracy,
        live.f1,
        offline.calibration.error,
        live.calibration.error,
        seconds,
      ],
    ]);
  }
  const hard = rows.filter(([set]) => set !== EASY_SET).map(([, figures]) => figures);
  if (hard.length > 1)
    rows.push([`mean of ${hard.length} hard sets`, hard[0].map((_, k) => mean(hard.map((figures) => figures[k])))]);
  const header = [
    demos ? `${demos} demonstrations` : "all demonstrations",
    "off-line acc.",
    "F1@50",
    "live acc.",
    "F1@50",
    "calibration error",
    "live",
    "s a fold",
  ];
  console.log(
    `${formatTable([header, ...rows.map(([set, figures]) => [set, ...figures.map((figure) => figure.toFixed(1))])])}\n`,
  );
}

async function guarding(folder: string): Promise<void> {
  const { model } = train(await readRecordings(join(folder, "train")), { preset });
  const faults = (await readJson(join(folder, "faults.json"))) as Record<string, { time: number } | null>;
  const outcomes = (await readRecordings(join(folder, "test"))).map((recording) => {
    const [flagged, first] = [
      faults[`${recording.name}.csv`]?.time ?? Infinity,
      segment(model, recording, { live: true }).alarms.at(0),
    ];
    return first && (first.start >= flagged - EARLY_SECONDS ? "caught" : "false");
  });
  const count = (outcome: string) => outcomes.filter((each) => each === outcome).length;
  console.log(
    `guard: ${count("caught")} of ${Object.values(faults).filter(Boolean).length} faults caught, ${count("false")} false`,
  );
}

const sets = readdirSync(join(data, "segmentation")).filter(
  (set) => isWanted(set) && existsSync(join(data, "segmentation", set, "splits.json")),
);
if (sets.length > 0) for (const demos of [undefined, 2]) await labelling(sets, demos);
if (isWanted("faults") && existsSync(join(data, "faults"))) await guarding(join(data, "faults"));
