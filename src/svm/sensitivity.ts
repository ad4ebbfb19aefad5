import { type Matrix, rowOf } from "../numeric/matrix.ts";
import { range, sum } from "../numeric/statistics.ts";
import { BLOCK_ROWS, createKernelBlocks, paddedLength, subtractRows } from "./kernel.ts";
import type { Machines } from "./machines.ts";

/**
 * How much the decisions depend on each coordinate: the squared gradient of equation 1, summed over `points`, with
 * each machine counting alike. This is the diagonal of the average gradient outer product of Radhakrishnan et al. 2024.
 */
export function sensitivity({ gamma, vectors, coefficients }: Machines, points: Matrix): Float64Array {
  const [length, width] = [paddedLength(vectors.rows), paddedLength(vectors.columns)];
  const { kernels, arrays, compute } = createKernelBlocks(vectors, gamma, {
    rows: [Float32Array, BLOCK_ROWS * length],
    support: [Float32Array, vectors.rows * width],
    gradient: [Float32Array, width],
    places: [Int32Array, vectors.rows + 3],
    weights: [Float32Array, vectors.rows + 3],
  });
  const { rows, support, gradient, places, weights } = arrays;
  for (let i = 0; i < vectors.rows; i++) support.set(rowOf(vectors, i), i * width);
  const totals = range(coefficients.rows).map(() => new Float64Array(vectors.columns));
  for (let first = 0; first < points.rows; first += BLOCK_ROWS) {
    const block = range(Math.min(BLOCK_ROWS, points.rows - first)).map((i) => rowOf(points, first + i));
    compute(
      points,
      block.map((_, i) => first + i),
      block.map((_, i) => rows.byteOffset + 4 * i * length),
    );
    for (const [p, point] of block.entries()) {
      for (let m = 0; m < coefficients.rows; m++) {
        gradient.fill(0);
        let pull = 0;
        let used = 0;
        for (let i = 0; i < vectors.rows; i++) {
          const weight = coefficients.data[m * vectors.rows + i] * rows[p * length + i];
          if (weight === 0) continue;
          places[used] = support.byteOffset + 4 * i * width;
          weights[used++] = weight;
          pull += weight;
        }
        subtractRows(kernels, gradient, places, weights, used);
        for (let k = 0; k < point.length; k++) totals[m][k] += (2 * gamma * (gradient[k] + pull * point[k])) ** 2;
      }
    }
  }
  const sizes = totals.map((each) => sum(each) || 1);
  return totals[0].map((_, k) => sum(totals.map((each, m) => each[k] / sizes[m])));
}
