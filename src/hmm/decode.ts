import { createMatrix, type Matrix } from "../numeric/matrix.ts";
import { argmax, logSumExp } from "../numeric/statistics.ts";
import type { Hmm } from "./model.ts";
import { createTrellis, type Trellis } from "./trellis.ts";

/** The most probable path through all frames: the paper's VS (Rabiner 1989, equations 32 to 35). */
export function viterbi(hmm: Hmm, logScores: Matrix): { path: Int32Array; logProbability: number } {
  const trellis = createTrellis(hmm, "best", logScores.columns, logScores.rows);
  const { kernels, arrays, at } = trellis;
  const path = new Int32Array(logScores.rows);
  let logEnding = 0;
  const logScale = sweep(trellis, logScores, (first, count) => {
    let traced = count;
    if (first + count === path.length) {
      const logEndings = endingsOf(trellis, --traced);
      path[path.length - 1] = argmax(logEndings);
      logEnding = logEndings[path[path.length - 1]];
    }
    kernels.trace(at.incoming, at.rows, traced, path[first + traced], at.path, at.stays);
    path.set(arrays.path.subarray(0, traced), first);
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
  const trellis = createTrellis(hmm, "all", logScores.columns, logScores.rows, columns);
  const { kernels, arrays, at } = trellis;
  const posteriors = createMatrix(logScores.rows, logScores.columns);
  let logEnding = 0;
  const logScale = sweep(trellis, logScores, (first, count) => {
    if (first + count === logScores.rows) logEnding = logSumExp(endingsOf(trellis, count - 1));
    kernels.smooth(at.outgoing, at.beta, at.scores, count, at.rows, at.spare, at.places);
    posteriors.data.set(arrays.scores.subarray(0, count * logScores.columns), first * logScores.columns);
  });
  return { posteriors, logLikelihood: logScale + logEnding };
}

/** Each state's log value in a row, times its backward value. Before any step back, that is its chance of ending there. */
export function endingsOf({ arrays, width, logsOf }: Trellis, row: number): Float64Array {
  const logBeta = logsOf(arrays.beta);
  return logsOf(arrays.rows, row * width).map((value, s) => value + logBeta[s]);
}

/** Runs forward, then visits each block from last to first, with its rows and scores in place. Returns the log scale. */
export function sweep(trellis: Trellis, logScores: Matrix, visit: (first: number, count: number) => void): number {
  const { arrays, block, width, forward } = trellis;
  const befores: Float64Array[] = [];
  let logScale = 0;
  for (let first = 0; first < logScores.rows; first += block) {
    arrays.before.set(first > 0 ? arrays.rows.subarray((block - 1) * width) : arrays.start);
    befores.push(arrays.before.slice());
    logScale += forward(logScores, first, first === 0);
  }
  for (let b = befores.length - 1; b >= 0; b--) {
    arrays.before.set(befores[b]);
    if (b < befores.length - 1) forward(logScores, b * block, b === 0);
    visit(b * block, Math.min(block, logScores.rows - b * block));
  }
  return logScale;
}
