import { Random } from "../../dist/numeric/random.js";
import { range } from "../../dist/numeric/statistics.js";
import { createDecider, matrixOf, trainOneVsAll } from "../../dist/svm/index.js";
import { bestTime, peer } from "./measure.js";

const SIZES = [
  { rows: 750, features: 2, classes: 4, target: 3 },
  { rows: 10_000, features: 12, classes: 6, target: 3 },
  { rows: 20_000, features: 76, classes: 10, target: 2 },
];
const QUERIES = 10_000;

/** Three overlapping clouds for each class, with about unit variance in all. */
export function clouds({ rows, features, classes }) {
  const random = new Random(1);
  const apart = Math.min(0.95, 2.4 / Math.sqrt(features + 4));
  const centres = range(3 * classes).map(() => range(features).map(() => random.normal(0, apart)));
  const draw = (count) =>
    matrixOf(
      range(count).map((i) =>
        centres[i % centres.length].map((centre) => random.normal(centre, Math.sqrt(1 - apart ** 2))),
      ),
    );
  const labels = Float64Array.from(range(rows), (i) => i % classes);
  return { points: draw(rows), labels, queries: draw(QUERIES), options: { gamma: 1 / features, cost: 10 } };
}

export function* svm() {
  for (const size of SIZES) {
    const { points, labels, queries, options } = clouds(size);
    const [trainSeconds, machines] = bestTime(() => trainOneVsAll(points, labels, options));
    const [decideSeconds, decisions] = bestTime(() => createDecider(machines)(queries));
    for (const intel of [true, false]) {
      const theirs = peer("svm", { points, queries, classes: { data: labels, shape: [size.rows] }, intel, ...options });
      const widest = decisions.data.reduce(
        (most, value, i) => Math.max(most, Math.abs(value - theirs.decisions[i])),
        0,
      );
      const shared = {
        peer: intel ? "scikit-learn-intelex" : "scikit-learn",
        agrees: widest < 0.05,
        check: `decisions within ${widest.toPrecision(1)}`,
      };
      const shape = `${size.rows} x ${size.features}, ${size.classes} classes`;
      yield {
        ...shared,
        work: `SVM training, ${shape}`,
        ours: trainSeconds,
        theirs: theirs.trainSeconds,
        target: intel ? size.target : 5,
      };
      yield {
        ...shared,
        work: `SVM decisions, ${shape}`,
        ours: decideSeconds,
        theirs: theirs.decideSeconds,
        target: intel ? size.target : 15,
      };
    }
  }
}
