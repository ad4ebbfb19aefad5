/**
 * Exact removal of linearly dependent support vectors (Castellani et al., equation 2; Downs, Gates and Masters 2001).
 * Downs et al. find the dependent vectors by row reduction. A pivoted Cholesky factor of the kernel matrix finds the
 * same thing stably, in O(n r^2) for r independent vectors of n.
 */
import { createMatrix, rowOf } from "../numeric/matrix.ts";
import { argmax, range } from "../numeric/statistics.ts";
import { exactKernel } from "./kernel.ts";
import { dropUnused, type Machines } from "./machines.ts";

/** A vector is dependent if its squared distance from the span of those kept, in feature space, is below this. */
const DEPENDENT = 1e-11;

export interface Reduction {
  machines: Machines;
  /** For each machine on its own: Table I's "N. SV" and "Min.". */
  counts: { supportVectors: number; independent: number }[];
}

/** The same decisions from fewer vectors: first within each machine, as in the paper, then across all of them. */
export function removeDependentVectors(machines: Machines): Reduction {
  const { rows, columns, data } = machines.coefficients;
  const reduced = { ...machines, coefficients: createMatrix(rows, columns) };
  reduced.coefficients.data.set(data);
  const each = range(rows).map((m) => rowOf(reduced.coefficients, m));
  const used = (coefficients: Float64Array) => coefficients.filter((value) => value !== 0).length;
  const counts = each.map((coefficients) => {
    const supportVectors = used(coefficients);
    fold(machines, [coefficients]);
    return { supportVectors, independent: used(coefficients) };
  });
  fold(machines, each);
  return { machines: dropUnused(reduced), counts };
}

/** Moves, in place, the weight of each dependent vector onto the independent ones. */
function fold({ vectors, gamma }: Machines, machines: Float64Array[]): void {
  const support = range(vectors.rows).filter((i) => machines.some((coefficients) => coefficients[i] !== 0));
  const { pivots, factor } = pivotedCholesky(support.length, (a, b) =>
    exactKernel(vectors, gamma, support[a], support[b]),
  );
  const kept = new Set(pivots);
  const dependent = range(support.length).filter((a) => !kept.has(a));
  for (const coefficients of machines) {
    // The dependent vectors' weighted sum, in the factor's basis, then by back-substitution in the pivots'.
    const moved = factor.map((column) =>
      dependent.reduce((total, a) => total + coefficients[support[a]] * column[a], 0),
    );
    for (let k = pivots.length - 1; k >= 0; k--) {
      for (let later = k + 1; later < pivots.length; later++) moved[k] -= factor[k][pivots[later]] * moved[later];
      moved[k] /= factor[k][pivots[k]];
      coefficients[support[pivots[k]]] += moved[k];
    }
    for (const a of dependent) coefficients[support[a]] = 0;
  }
}

/** Columns of L with K = L L', for a kernel matrix with a unit diagonal. */
function pivotedCholesky(size: number, kernel: (a: number, b: number) => number) {
  const residuals = new Float64Array(size).fill(1);
  const pivots: number[] = [];
  const factor: Float64Array[] = [];
  for (let pivot = 0; residuals[pivot] > DEPENDENT; pivot = argmax(residuals)) {
    const column = residuals.map((_, a) => kernel(a, pivot));
    for (const earlier of factor) {
      const weight = earlier[pivot];
      for (let a = 0; a < size; a++) column[a] -= weight * earlier[a];
    }
    const length = Math.sqrt(residuals[pivot]);
    for (let a = 0; a < size; a++) {
      column[a] /= length;
      residuals[a] -= column[a] ** 2;
    }
    residuals[pivot] = 0;
    pivots.push(pivot);
    factor.push(column);
  }
  return { pivots, factor };
}
