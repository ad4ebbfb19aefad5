export interface Transition {
  from: number;
  to: number;
  probability: number;
}

/**
 * A hidden Markov model without its emissions (Rabiner 1989; Castellani et al., section II-A).
 * Decoders take those as a matrix of log scores, a row for each frame, and never see an observation.
 */
export interface Hmm {
  start: number[];
  /** Only those that can happen. The ones out of a state add up to 1, less any chance of stopping there. */
  transitions: Transition[];
  /** How likely a sequence is to stop in each state, up to a common factor. Alike for all by default. */
  end?: number[];
  /** The column of the scores that each state reads; several may share one. By default, state i reads column i. */
  emits?: number[];
  /** The chance, at each frame, of ignoring the transitions and landing in any state. 0 by default. */
  jump?: number;
}

/** From a full transition matrix. */
export function denseHmm(start: number[], matrix: number[][]): Hmm {
  const all = matrix.flatMap((row, from) => row.map((probability, to) => ({ from, to, probability })));
  return { start, transitions: all.filter(({ probability }) => probability > 0) };
}

/** Scales the weights out of each state to add up to 1. A state with none stays where it is. */
export function normaliseTransitions(states: number, weights: Transition[]): Transition[] {
  const totals = new Float64Array(states);
  for (const { from, probability } of weights) totals[from] += probability;
  const scaled = weights
    .filter(({ probability }) => probability > 0)
    .map(({ from, to, probability }) => ({ from, to, probability: probability / totals[from] }));
  return [
    ...scaled,
    ...[...totals.keys()].filter((s) => totals[s] === 0).map((s) => ({ from: s, to: s, probability: 1 })),
  ];
}
