/**
 * Baum-Welch over several sequences (Rabiner 1989, equations 40a, 40b and 109).
 * Only the start and the transitions are learned: in a hybrid, the emissions come from outside the HMM.
 */
import type { Matrix } from "../numeric/matrix.ts";
import { logSumExp, sum } from "../numeric/statistics.ts";
import { endingsOf, sweep } from "./decode.ts";
import { type Hmm, normaliseTransitions } from "./model.ts";
import { createTrellis } from "./trellis.ts";

export interface BaumWelchOptions {
  /** 50 by default. */
  mostIterations?: number;
  /** The gain in log likelihood, for each frame, below which it has converged. 1e-6 by default. */
  tolerance?: number;
  /** Added to each allowed transition's expected count, so that none becomes impossible. 0 by default. */
  pseudocount?: number;
}

export interface BaumWelchResult {
  hmm: Hmm;
  /** Before each iteration. */
  logLikelihoods: number[];
  /** False if it stopped at `mostIterations`. */
  converged: boolean;
}

export function baumWelch(initial: Hmm, sequences: Matrix[], options: BaumWelchOptions = {}): BaumWelchResult {
  const { mostIterations = 50, tolerance = 1e-6, pseudocount = 0 } = options;
  const frames = sum(sequences.map(({ rows }) => rows));
  const logLikelihoods: number[] = [];
  let hmm = initial;
  for (let i = 0; i < mostIterations && frames > 0; i++) {
    const { starts, counts, logLikelihood } = expectedCounts(hmm, sequences);
    logLikelihoods.push(logLikelihood);
    if (i > 0 && logLikelihood - logLikelihoods[i - 1] < tolerance * frames)
      return { hmm, logLikelihoods, converged: true };
    const weights = hmm.transitions.map((edge, e) => ({ ...edge, probability: counts[e] + pseudocount }));
    const total = sum(starts);
    hmm = {
      ...hmm,
      start: starts.map((count) => count / total),
      transitions: normaliseTransitions(starts.length, weights),
    };
  }
  return { hmm, logLikelihoods, converged: false };
}

function expectedCounts(hmm: Hmm, sequences: Matrix[]) {
  const starts = hmm.start.map(() => 0);
  const counts = new Float64Array(hmm.transitions.length);
  const weights = hmm.transitions.map(({ probability }) => (1 - (hmm.jump ?? 0)) * probability);
  let logLikelihood = 0;
  for (const logScores of sequences) {
    const trellis = createTrellis(hmm, "all", logScores.columns, logScores.rows);
    const { arrays, at, observe, carry, logsOf } = trellis;
    /** The next frame's backward values times its scores, on the scale of this frame's. */
    let logLater: Float64Array | undefined;
    const logScale = sweep(trellis, logScores, (first, count) => {
      for (let t = count - 1; t >= 0; t--) {
        const [logJoint, logBeta] = [endingsOf(trellis, t), logsOf(arrays.beta)];
        const logTotal = logSumExp(logJoint);
        if (!logLater) logLikelihood += logTotal;
        if (first + t === 0) for (let s = 0; s < starts.length; s++) starts[s] += Math.exp(logJoint[s] - logTotal);
        for (let e = 0; logLater && e < counts.length; e++) {
          const { from, to } = hmm.transitions[e];
          if (logJoint[from] > -Infinity)
            counts[e] += weights[e] * Math.exp(logJoint[from] - logTotal + logLater[to] - logBeta[from]);
        }
        observe(at.beta, at.scores + 8 * t * logScores.columns, at.spare);
        carry(at.outgoing, at.spare, at.beta);
        logLater = logsOf(arrays.spare);
      }
    });
    logLikelihood += logScale;
  }
  return { starts, counts, logLikelihood };
}
