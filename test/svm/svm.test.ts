import fc from "fast-check";
import { expect, test } from "vitest";
import { rowOf } from "../../src/numeric/matrix.ts";
import { Random } from "../../src/numeric/random.ts";
import { dot, range, sum } from "../../src/numeric/statistics.ts";
import { createDecider, matrixOf, removeDependentVectors, trainMachines, trainOneVsAll } from "../../src/svm/index.ts";
import { Solver } from "../../src/svm/solver.ts";
import references from "../fixtures/references.json";

const kernel = (a, b, gamma) => Math.exp(-gamma * sum(range(a.length).map((k) => (a[k] - b[k]) ** 2)));
const widestDifference = (a, b) => Math.max(...Array.from(a, (value, i) => Math.abs(value - b[i])));

function blobs(seed, count, dimensions, { scale = 1, offset = 0, classCount = 3 } = {}) {
  const random = new Random(seed);
  const classes = range(count).map((i) => i % classCount);
  const rows = classes.map((c) => range(dimensions).map((k) => offset + scale * random.normal(c === k ? 1.5 : 0)));
  return { rows, points: matrixOf(rows), classes };
}

test.each(references.svm)("decisions match scikit-learn's (gamma $gamma, C $cost)", (reference) => {
  const machines = trainOneVsAll(matrixOf(reference.points), reference.classes, { ...reference, tolerance: 2e-5 });
  const decisions = createDecider(machines)(matrixOf(reference.queries));
  expect(widestDifference(decisions.data, reference.decisions.flat())).toBeLessThan(1e-3);
});

test("the solution meets the optimality conditions in float64, at any scale and offset", () => {
  const shapes = fc.record({
    seed: fc.nat(),
    count: fc.integer({ min: 2, max: 300 }),
    dimensions: fc.integer({ min: 1, max: 9 }),
    scale: fc.constantFrom(0.05, 1, 30),
    offset: fc.constantFrom(0, 100, 1e6),
    cost: fc.constantFrom(0.1, 10, 100),
  });
  const holds = ({ seed, count, dimensions, cost, ...spread }) => {
    const { rows, points, classes } = blobs(seed, count, dimensions, spread);
    const signs = Float64Array.from(classes, (c) => (c === 0 ? 1 : -1));
    const { coefficients, bias } = new Solver(points, 0.5, 1).solve(signs, new Float64Array(count).fill(cost), 1e-3);
    expect(Math.abs(sum(coefficients))).toBeLessThan(1e-8);
    for (const [i, row] of rows.entries()) {
      const margin = signs[i] * (bias + sum(rows.map((other, j) => coefficients[j] * kernel(row, other, 0.5))));
      const alpha = signs[i] * coefficients[i];
      expect(alpha >= 0 && alpha <= cost).toBe(true);
      if (alpha < cost) expect(margin).toBeGreaterThan(1 - 1e-3);
      if (alpha > 0) expect(margin).toBeLessThan(1 + 1e-3);
    }
  };
  fc.assert(fc.property(shapes, holds), { numRuns: 60 });
});

test("a cache too small for the kernel matrix gives the same machines", () => {
  const { points, classes } = blobs(1, 1200, 4);
  const [roomy, tight] = [64, 0.1].map((cacheMegabytes) =>
    trainOneVsAll(points, classes, { gamma: 0.3, cost: 5, cacheMegabytes }),
  );
  expect(tight.coefficients).toEqual(roomy.coefficients);
});

test("a weight of 0 is the same as leaving the point out", () => {
  const { rows, points, classes } = blobs(2, 200, 3);
  const options = { gamma: 0.3, cost: 5, tolerance: 1e-4 };
  const weighted = trainMachines(
    points,
    classes,
    [{ positive: 0, weights: rows.map((_, i) => Number(i < 120)) }],
    options,
  );
  const shorter = trainMachines(matrixOf(rows.slice(0, 120)), classes.slice(0, 120), [{ positive: 0 }], options);
  expect(widestDifference(createDecider(weighted)(points).data, createDecider(shorter)(points).data)).toBeLessThan(
    1e-3,
  );
});

test("a point's decision does not depend on its batch, and a far point gets the bias", () => {
  const { rows, points, classes } = blobs(3, 141, 5);
  const machines = trainOneVsAll(points, classes, { gamma: 0.2, cost: 5 });
  const decide = createDecider(machines);
  const batch = decide(points);
  for (const i of [0, 127, 128, 140]) expect(decide(matrixOf([rows[i]])).data).toEqual(rowOf(batch, i));
  expect([...decide(matrixOf([[1e300, 0, -1e40, 0, 0]])).data]).toEqual(machines.biases);
});

test("dependent support vectors go, and the decisions stay", () => {
  const { points, classes } = blobs(4, 750, 2, { classCount: 4 });
  const machines = trainOneVsAll(points, classes, { gamma: 0.125, cost: 10 });
  const { machines: reduced, counts } = removeDependentVectors(machines);
  expect(reduced.vectors.rows).toBeLessThan(machines.vectors.rows / 3);
  for (const { supportVectors, independent } of counts) expect(independent).toBeLessThan(supportVectors);
  const queries = blobs(5, 100, 2);
  const exact = ({ vectors, coefficients, biases }) =>
    queries.rows.flatMap((row) =>
      biases.map(
        (bias, m) => bias + sum(rowOf(coefficients, m).map((c, i) => c * kernel(row, rowOf(vectors, i), 0.125))),
      ),
    );
  expect(widestDifference(exact(reduced), exact(machines))).toBeLessThan(1e-5);
  expect(widestDifference(createDecider(reduced)(queries.points).data, exact(machines))).toBeLessThan(1e-3);
});

test("independent support vectors all stay", () => {
  const { points, classes } = blobs(6, 200, 12);
  const machines = trainOneVsAll(points, classes, { gamma: 0.125, cost: 10 });
  expect(removeDependentVectors(machines).machines.vectors).toEqual(machines.vectors);
});

test("points that are not numbers are refused", () => {
  expect(() => trainOneVsAll(matrixOf([[0], [Number.NaN]]), [0, 1], { gamma: 1, cost: 1 })).toThrow(/NaN/);
});

test("on wide points, in 16 bits, decisions stay near the exact ones, one at a time or together, however far out", () => {
  const holds = (features, seed) => {
    const random = new Random(seed);
    const draw = (count, spread) =>
      matrixOf(range(count).map((i) => range(features).map(() => 50 + (i % 3) / 4 + random.normal(0, spread(i)))));
    const [points, queries] = [draw(150, () => 1), draw(30, (i) => [1, 0, 3, 1e6, 1e30][i % 5])];
    const machines = trainOneVsAll(
      points,
      range(150).map((i) => i % 3),
      { gamma: 1 / features, cost: 10 },
    );
    const decide = createDecider(machines);
    const expected = range(queries.rows).flatMap((q) => {
      const kernel = range(machines.vectors.rows).map((i) =>
        Math.exp(
          -machines.gamma * sum(rowOf(machines.vectors, i).map((value, k) => (value - rowOf(queries, q)[k]) ** 2)),
        ),
      );
      return machines.biases.map((bias, m) => bias + dot(kernel, rowOf(machines.coefficients, m)));
    });
    expect(Math.max(...machines.fits.map(({ gap }) => gap))).toBeLessThan(1e-3);
    expect(widestDifference(decide(queries).data, expected)).toBeLessThan(5e-4);
    expect(range(queries.rows).flatMap((q) => [...decide(matrixOf([rowOf(queries, q)])).data])).toEqual([
      ...decide(queries).data,
    ]);
  };
  fc.assert(fc.property(fc.integer({ min: 32, max: 400 }), fc.nat(), holds), { numRuns: 10 });
});
