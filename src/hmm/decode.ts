import { createMatrix, type Matrix, rowOf } from "../numeric/matrix.ts";
import { argmax } from "../numeric/statistics.ts";
import type { Hmm } from "./model.ts";
import { logSumExp, Trellis } from "./trellis.ts";

/** Forward values held at once. Longer inputs keep one row for each block and compute the rest again. */
const BLOCK_VALUES = 2 ** 21;

/** The most probable path through all frames: the paper's VS (Rabiner 1989, equations 32 to 35). */
export function viterbi(hmm: Hmm, logScores: Matrix): { path: Int32Array; logProbability: number } {
  const trellis = new Trellis(hmm, "best");
  const path = new Int32Array(logScores.rows);
  let logEnding = 0;
  const logScale = sweep(trellis, logScores, (frame, logDelta) => {
    if (frame < path.length - 1) path[frame] = trellis.bestPredecessor(logDelta, path[frame + 1]);
    else {
      const logEndings = logDelta.map((value, s) => value + trellis.logEnd[s]);
      path[frame] = argmax(logEndings);
      logEnding = logEndings[path[frame]];
    }
  });
  return { path, logProbability: logScale + logEnding };
}

/**
 * Each frame's probabilities given all frames (Rabiner 1989, equation 27).
 * The result has the shape of the scores. Each state's share goes to its entry in `columns`: by default, the one it reads.
 */
export function forwardBackward(
  hmm: Hmm,
  logScores: Matrix,
  columns = hmm.emits,
): { posteriors: Matrix<Float64Array>; logLikelihood: number } {
  const posteriors = createMatrix(logScores.rows, logScores.columns);
  const logLikelihood = smooth(hmm, logScores, ({ frame, logPosterior }) => {
    for (let s = 0; s < logPosterior.length; s++) {
      posteriors.data[frame * logScores.columns + (columns?.[s] ?? s)] += Math.exp(logPosterior[s]);
    }
  });
  return { posteriors, logLikelihood };
}

export interface SmoothedFrame {
  frame: number;
  logPosterior: Float64Array;
  logBeta: Float64Array;
  /** The next frame's backward values with its scores added, on `logBeta`'s scale. Absent on the last frame. */
  logLater?: Float64Array;
}

/** Forward-backward, visiting the frames from last to first. The arrays are reused. Returns the log likelihood. */
export function smooth(hmm: Hmm, logScores: Matrix, visit: (frame: SmoothedFrame) => void): number {
  const trellis = new Trellis(hmm, "all");
  const logPosterior = new Float64Array(trellis.states);
  let logBeta = trellis.logEnd.slice();
  let logLater = new Float64Array(trellis.states);
  let logEnding = 0;
  const logScale = sweep(trellis, logScores, (frame, logAlpha) => {
    const isLast = frame === logScores.rows - 1;
    if (!isLast) {
      [logLater, logBeta] = [logBeta, logLater];
      trellis.backward(logLater, logScores, frame + 1, logBeta);
    }
    for (let s = 0; s < trellis.states; s++) logPosterior[s] = logAlpha[s] + logBeta[s];
    const logTotal = logSumExp(logPosterior);
    for (let s = 0; s < trellis.states; s++) logPosterior[s] -= logTotal;
    if (isLast) logEnding = logTotal;
    visit({ frame, logPosterior, logBeta, logLater: isLast ? undefined : logLater });
  });
  return logScale + logEnding;
}

/** Runs forward, then hands each frame's values to `visit` from last to first. Returns the total of the log scales. */
function sweep(trellis: Trellis, logScores: Matrix, visit: (frame: number, logValues: Float64Array) => void): number {
  const size = Math.min(logScores.rows, Math.ceil(BLOCK_VALUES / trellis.states));
  const block = createMatrix(size, trellis.states);
  const fill = (first: number, before: Float64Array | undefined) => {
    let logTotal = 0;
    for (let i = 0, previous = before; i < Math.min(size, logScores.rows - first); i++) {
      const next = rowOf(block, i);
      logTotal += trellis.forward(previous, logScores, first + i, next);
      previous = next;
    }
    return logTotal;
  };

  const befores: (Float64Array | undefined)[] = [];
  let logTotal = 0;
  for (let first = 0; first < logScores.rows; first += size) {
    befores.push(first === 0 ? undefined : rowOf(block, size - 1).slice());
    logTotal += fill(first, befores.at(-1));
  }
  for (let b = befores.length - 1; b >= 0; b--) {
    if (b < befores.length - 1) fill(b * size, befores[b]);
    for (let i = Math.min(size, logScores.rows - b * size) - 1; i >= 0; i--) visit(b * size + i, rowOf(block, i));
  }
  return logTotal;
}
