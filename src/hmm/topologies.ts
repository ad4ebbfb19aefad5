/** The three shapes of Castellani et al., figure 2, with even transitions for Baum-Welch to start from. */
import { range } from "../numeric/statistics.ts";
import { type Hmm, normaliseTransitions } from "./model.ts";

/** Any state may follow any other. `emits` gives each state's column of the scores. */
export function ergodic(emits: number[]): Hmm & { emits: number[] } {
  const states = range(emits.length);
  const all = states.flatMap((from) => states.map((to) => ({ from, to, probability: 1 / states.length })));
  return { start: states.map(() => 1 / states.length), transitions: all, emits };
}

/** One state after another, never back. */
export function leftRight(emits: number[]): Hmm & { emits: number[] } {
  return parallelPaths([emits]);
}

/** Left-right paths that share their states for as long as they begin alike. */
export function parallelPaths(paths: number[][]): Hmm & { emits: number[] } {
  const emits: number[] = [];
  const parents: number[] = [];
  for (const path of paths) {
    let parent = -1;
    for (const column of path) {
      const known = emits.findIndex((each, state) => each === column && parents[state] === parent);
      if (known < 0) {
        emits.push(column);
        parents.push(parent);
      }
      parent = known < 0 ? emits.length - 1 : known;
    }
  }
  const roots = parents.filter((parent) => parent < 0).length;
  const moves = parents.flatMap((parent, to) =>
    [to, parent].filter((from) => from >= 0).map((from) => ({ from, to, probability: 1 })),
  );
  return {
    start: parents.map((parent) => (parent < 0 ? 1 / roots : 0)),
    transitions: normaliseTransitions(emits.length, moves),
    emits,
  };
}
