import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  baumWelch,
  denseHmm,
  ergodic,
  forwardBackward,
  leftRight,
  matrixOf,
  OnlineDecoder,
  parallelPaths,
  viterbi,
} from "../../src/hmm/index.ts";
import { createMatrix } from "../../src/numeric/matrix.ts";
import { Random } from "../../src/numeric/random.ts";
import { argmax, logSumExp, range, sum } from "../../src/numeric/statistics.ts";
import references from "../fixtures/references.json";

const closeTo = (values) => Array.from(values, (value) => expect.closeTo(value, 9));

function fullMatrix({ start, transitions, jump = 0 }) {
  const matrix = start.map(() => start.map(() => jump / start.length));
  for (const { from, to, probability } of transitions) matrix[from][to] += (1 - jump) * probability;
  return matrix;
}

describe.each(references.hmm)("against hmmlearn, case %#", (reference) => {
  const hmm = denseHmm(reference.start, reference.matrix);
  const logScores = matrixOf(reference.logScores);

  test("Viterbi", () => {
    const { path, logProbability } = viterbi(hmm, logScores);
    expect([...path]).toEqual(reference.path);
    expect(logProbability).toBeCloseTo(reference.logProbability, 9);
  });

  test("forward-backward", () => {
    const { posteriors, logLikelihood } = forwardBackward(hmm, logScores);
    expect([...posteriors.data]).toEqual(closeTo(reference.posteriors.flat()));
    expect(logLikelihood).toBeCloseTo(reference.logLikelihood, 9);
  });

  test("four rounds of Baum-Welch", () => {
    const sequences = [reference.logScores.slice(0, 10), reference.logScores.slice(10)].map((rows) => matrixOf(rows));
    const result = baumWelch(hmm, sequences, { mostIterations: 4, tolerance: -Infinity });
    expect(result.hmm.start).toEqual(closeTo(reference.learnedStart));
    expect(fullMatrix(result.hmm).flat()).toEqual(closeTo(reference.learnedMatrix.flat()));
    expect(result.converged).toBe(false);
  });
});

test("every decoder agrees with trying all paths", () => {
  const shapes = fc.constantFrom(ergodic([0, 1, 2]), leftRight([0, 1, 0, 2]), parallelPaths([[0, 1], [0, 2], [1]]));
  const agrees = (shape, jump, spread, frames, seed) => {
    const [hmm, random] = [{ ...shape, jump }, new Random(seed)];
    const rows = range(frames).map(() => range(3).map(() => random.normal(0, spread)));
    const matrix = fullMatrix(hmm);
    let paths = hmm.start.map((p, s) => ({ states: [s], log: Math.log(p) + rows[0][hmm.emits[s]] }));
    for (const row of rows.slice(1)) {
      paths = paths.flatMap(({ states, log }) =>
        matrix[states.at(-1)].map((p, s) => ({ states: [...states, s], log: log + Math.log(p) + row[hmm.emits[s]] })),
      );
    }
    const best = paths[argmax(paths.map(({ log }) => log))];
    const mass = (some) => sum(some.map(({ log }) => Math.exp(log - best.log)));
    const posteriors = range(frames).flatMap((t) =>
      range(3).map((c) => mass(paths.filter(({ states }) => hmm.emits[states[t]] === c)) / mass(paths)),
    );

    const logScores = matrixOf(rows);
    const found = viterbi(hmm, logScores).path.join();
    expect(paths.find(({ states }) => states.join() === found).log).toBeCloseTo(best.log, 8);
    expect([...forwardBackward(hmm, logScores).posteriors.data]).toEqual(closeTo(posteriors));
    const [sampled, filter] = ["best", "all"].map((paths) => new OnlineDecoder(hmm, paths));
    expect(sum(range(frames).map((t) => sampled.step(logScores, t)))).toBeCloseTo(best.log, 8);
    expect(sum(range(frames).map((t) => filter.step(logScores, t)))).toBeCloseTo(best.log + Math.log(mass(paths)), 8);
  };
  fc.assert(
    fc.property(
      shapes,
      fc.constantFrom(0, 0.1),
      fc.constantFrom(1, 1000),
      fc.integer({ min: 1, max: 5 }),
      fc.nat(),
      agrees,
    ),
  );
});

test("parallel paths share their common beginning", () => {
  const hmm = parallelPaths([
    [0, 1, 2],
    [0, 1, 3, 2],
  ]);
  expect(hmm.emits).toEqual([0, 1, 2, 3, 2]);
  expect(fullMatrix(hmm)[1]).toEqual(closeTo([0, 1 / 3, 1 / 3, 1 / 3, 0]));
});

test("M1: a state that is never visited keeps a valid row", () => {
  const { hmm, converged } = baumWelch(leftRight([0, 1, 2]), [
    matrixOf([
      [0, -9, -Infinity],
      [-9, 0, -Infinity],
      [-9, 0, -Infinity],
    ]),
  ]);
  expect(fullMatrix(hmm).map(sum)).toEqual(closeTo([1, 1, 1]));
  expect(converged).toBe(true);
});

test("M3: a million frames decode without underflow", () => {
  const truth = Int32Array.from({ length: 1e6 }, (_, t) => Math.floor(t / 200_000));
  const logScores = createMatrix(truth.length, 5);
  logScores.data.fill(-12);
  for (const [t, state] of truth.entries()) logScores.data[5 * t + state] = -3;
  const hmm = leftRight(range(5));
  expect(viterbi(hmm, logScores).path.every((state, t) => state === truth[t])).toBe(true);
  const { posteriors } = forwardBackward(hmm, logScores);
  expect(truth.every((state, t) => posteriors.data[5 * t + state] > 0.99)).toBe(true);
});

test("scores that no state can explain are refused", () => {
  expect(() => viterbi(leftRight([0, 1]), matrixOf([[-Infinity, 0]]))).toThrow(/frame 0/);
});

/** The textbook recursions on logs, one transition at a time. */
function plainly({ start, transitions }, scores, combine) {
  let values = start.map((probability, s) => Math.log(probability) + scores[0][s]);
  for (const row of scores.slice(1)) {
    const ways = start.map(() => [-Infinity]);
    for (const { from, to, probability } of transitions) ways[to].push(values[from] + Math.log(probability));
    values = ways.map((each, s) => (Math.max(...each) > -Infinity ? combine(each) : -Infinity) + row[s]);
  }
  return combine(values);
}

test("chains and full matrices of any size stay exact, however far a state falls behind", () => {
  const isExact = (states, density, spread, seed) => {
    const random = new Random(seed);
    const weight = (from, to) =>
      to === from || to === from + 1 || random.next() < density ? random.uniform(0.1, 1) : 0;
    const matrix = range(states).map((from) => range(states).map((to) => weight(from, to)));
    const hmm = denseHmm(
      range(states).map((s) => Number(s === 0)),
      matrix.map((row) => row.map((each) => each / sum(row))),
    );
    const scores = range(40).map(() => range(states).map(() => random.normal(0, spread)));
    const { posteriors, logLikelihood } = forwardBackward(hmm, matrixOf(scores));
    const { path, logProbability } = viterbi(hmm, matrixOf(scores));
    const moves = Array.from(
      path,
      (to, t) => scores[t][to] + (t && Math.log(matrix[path[t - 1]][to] / sum(matrix[path[t - 1]]))),
    );
    expect(logLikelihood).toBeCloseTo(plainly(hmm, scores, logSumExp), 7);
    expect([logProbability, sum(moves)]).toEqual(
      Array(2).fill(
        expect.closeTo(
          plainly(hmm, scores, (ways) => Math.max(...ways)),
          7,
        ),
      ),
    );
    const forced = scores.with(
      20,
      scores[20].map((score, s) => (s === path[20] ? score : -Infinity)),
    );
    expect(posteriors.data[20 * states + path[20]]).toBeCloseTo(
      Math.exp(plainly(hmm, forced, logSumExp) - logLikelihood),
      7,
    );
  };
  fc.assert(
    fc.property(
      fc.integer({ min: 1, max: 23 }),
      fc.constantFrom(0, 0.1, 0.7, 1),
      fc.constantFrom(1, 100, 2000),
      fc.nat(),
      isExact,
    ),
    { numRuns: 200 },
  );
});
