import { denseHmm, forwardBackward, matrixOf, viterbi } from "../../dist/hmm/index.js";
import { Random } from "../../dist/numeric/random.js";
import { range, sum } from "../../dist/numeric/statistics.js";
import { agreement, bestTime, peer } from "./measure.js";

const FRAMES = 100_000;

/** Scores that favour one state at a time, in order, under noise. */
export function chain(states, isDense) {
  const random = new Random(1);
  const weight = (from, to) => (from === to ? 20 * states : isDense ? random.uniform(0.1, 1) : Number(to === from + 1));
  const matrix = range(states)
    .map((from) => range(states).map((to) => weight(from, to)))
    .map((row) => row.map((each) => each / sum(row)));
  const start = range(states).map((s) => (isDense ? 1 / states : Number(s === 0)));
  const scores = matrixOf(
    range(FRAMES).map((t) =>
      range(states).map((s) => random.normal(s === Math.floor((t * states) / FRAMES) ? -1 : -3, 1)),
    ),
  );
  return { start, matrix, scores, model: denseHmm(start, matrix) };
}

export function* hmm() {
  for (const [states, shape] of [
    [11, "left-right"],
    [50, "dense"],
  ]) {
    const { start, matrix, scores, model } = chain(states, shape === "dense");
    const [viterbiSeconds, { path }] = bestTime(() => viterbi(model, scores));
    const [smoothSeconds, { logLikelihood }] = bestTime(() => forwardBackward(model, scores));
    const theirs = peer("hmm", { start, matrix, scores });
    const same = agreement(path, theirs.path);
    const best = {
      ours: viterbiSeconds,
      theirs: theirs.viterbiSeconds,
      agrees: same === 100,
      check: `${same}% of the path alike`,
    };
    yield { work: `Viterbi, ${states} ${shape} states`, peer: "hmmlearn", target: 2, ...best };
    for (const [kind, smoothing] of Object.entries(theirs.smoothings)) {
      const gap = Math.abs(logLikelihood / smoothing.logLikelihood - 1);
      const all = {
        ours: smoothSeconds,
        theirs: smoothing.seconds,
        agrees: gap < 1e-9,
        check: `likelihood within ${gap.toPrecision(1)}`,
      };
      yield {
        work: `Forward-backward, ${states} ${shape} states`,
        peer: `hmmlearn, ${kind === "log" ? "default" : kind}`,
        target: 2,
        ...all,
      };
    }
  }
}
