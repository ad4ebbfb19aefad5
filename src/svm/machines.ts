import { DockhandError } from "../errors.ts";
import { createMatrix, type Matrix, matrixOf, rowOf, selectRows } from "../numeric/matrix.ts";
import { range } from "../numeric/statistics.ts";
import { BLOCK_ROWS, createKernelBlocks, paddedLength } from "./kernel.ts";

/** Several SVMs over one set of support vectors: f_m(x) = sum_i coefficients[m][i] K(x, vectors[i]) + biases[m]. */
export interface Machines {
  gamma: number;
  vectors: Matrix;
  coefficients: Matrix;
  biases: number[];
}

/** Drops the vectors that no machine uses. */
export function dropUnused(machines: Machines): Machines {
  const { vectors, coefficients } = machines;
  const isUsed = new Uint8Array(vectors.rows);
  for (let i = 0; i < coefficients.data.length; i++) if (coefficients.data[i] !== 0) isUsed[i % vectors.rows] = 1;
  const used = range(vectors.rows).filter((i) => isUsed[i]);
  const rows = range(coefficients.rows).map((m) => used.map((i) => coefficients.data[m * vectors.rows + i]));
  return { ...machines, vectors: selectRows(vectors, used), coefficients: matrixOf(rows) };
}

/** Returns a function from points to every machine's f(x) (Castellani et al., equation 1), a row for each point. */
export function createDecider({
  gamma,
  vectors,
  coefficients,
  biases,
}: Machines): (points: Matrix) => Matrix<Float64Array> {
  const length = paddedLength(vectors.rows);
  const { kernels, arrays, load } = createKernelBlocks(vectors, gamma, {
    weights: [Float32Array, (biases.length + 3) * length],
    sums: [Float64Array, (BLOCK_ROWS + 3) * biases.length],
  });
  const { weights, sums } = arrays;
  for (let m = 0; m < biases.length; m++) weights.set(rowOf(coefficients, m), m * length);

  return (points) => {
    if (points.columns !== vectors.columns) {
      throw new DockhandError(
        "bad-option",
        `The SVMs take points of ${vectors.columns} values, not ${points.columns}.`,
      );
    }
    const decisions = createMatrix(points.rows, biases.length);
    for (let first = 0; first < points.rows; first += BLOCK_ROWS) {
      const count = Math.min(BLOCK_ROWS, points.rows - first);
      for (let k = 0; k < count * biases.length; k++) sums[k] = biases[k % biases.length];
      kernels.decide(...load(points, count, (i) => first + i), weights.byteOffset, biases.length, sums.byteOffset);
      for (let k = 0; k < count * biases.length; k++) decisions.data[first * biases.length + k] = sums[k];
    }
    return decisions;
  };
}
