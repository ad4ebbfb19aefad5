import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { labelsAt, Monitor, readModel, readRecordings } from "../../dist/node.js";
import { agreement, bestTime, dockhand, peer, python, scratch } from "./measure.js";

const model = join(scratch, "task.json");
const truthOf = ({ spans, rowTimes }) => labelsAt(spans, rowTimes);
const percent = (...values) => `accuracy ${values.map((value) => value.toFixed(1)).join(" against ")}`;

/** The first fold of a real set. */
function foldOf(data, set) {
  const folder = join(data, "segmentation", set);
  const [held] = JSON.parse(readFileSync(join(folder, "splits.json"), "utf8")).folds;
  const names = readdirSync(folder)
    .filter((name) => name.endsWith(".csv"))
    .sort();
  const paths = (isHeld) =>
    names.filter((name) => held.includes(name.slice(0, -4)) === isHeld).map((name) => join(folder, name));
  return { train: paths(false), test: paths(true) };
}

export async function* job(data) {
  const { train, test } = foldOf(data, "peg_transfer");
  const [ours, output] = bestTime(() => {
    dockhand("train", ...train, "-o", model);
    return dockhand("segment", ...test, "-m", model, "--format", "json");
  }, 10);
  const recordings = await readRecordings(test);
  const truth = recordings.flatMap(truthOf);
  const found = output
    .trim()
    .split("\n")
    .flatMap((line, r) => labelsAt(JSON.parse(line).spans, recordings[r].rowTimes));
  for (const lean of [false, true]) {
    const [theirs, { labels }] = bestTime(() => peer("job", { train, test, lean }), 10);
    const [own, other] = [found, labels.flat()].map((each) => agreement(each, truth));
    const name = `pandas, hmmlearn, LightGBM ${lean ? "cut down for speed" : "at its defaults"}`;
    yield {
      work: "Read, train and label peg_transfer",
      peer: name,
      ours,
      theirs,
      target: 3,
      agrees: own > other,
      check: percent(own, other),
    };
  }
}

export async function* live(data) {
  for (const set of ["screwdriving", "peg_transfer"]) {
    const { train, test } = foldOf(data, set);
    dockhand("train", ...train, "-o", model);
    const [task, [recording]] = [await readModel(model), await readRecordings(test[0])];
    const { rowTimes, channels } = recording;
    const columns = new Monitor(task).channels.map((name) => channels.find((channel) => channel.name === name).values);
    const rows = Array.from(rowTimes, (_, i) => Float64Array.from(columns, (values) => values[i]));
    const [ours, labels] = bestTime(() => {
      const monitor = new Monitor(task);
      return rows.map((row, i) => monitor.push(rowTimes[i], row).label);
    });
    const theirs = peer("live", { train, test: test[0] });
    const [own, other] = [labels, theirs.labels].map((each) => agreement(each, truthOf(recording)));
    const times = { ours: ours / rows.length, theirs: theirs.seconds / rows.length };
    yield {
      work: `One live sample, ${set}`,
      peer: "scikit-learn",
      ...times,
      target: 50,
      agrees: agreement(labels, theirs.labels) > 60,
      check: percent(own, other),
    };
  }
}

export function* start() {
  const runs = join(scratch, "runs");
  dockhand("simulate", "peg-in-hole", "-o", runs, "--runs", "6");
  const [first, ...others] = readdirSync(runs).map((name) => join(runs, name));
  dockhand("train", ...others, "-o", model);
  const [ours, output] = bestTime(() => dockhand("segment", first, "-m", model));
  const [theirs] = bestTime(() => python("-c", "import pandas, lightgbm, hmmlearn.hmm"));
  yield {
    work: "Start to labels for a small file",
    peer: "Python's imports alone",
    ours,
    theirs,
    target: 4,
    agrees: output.includes("insert"),
    check: "labels printed",
  };
}
