/**
 * The Gaussian kernel K(a, b) = exp(-gamma |a - b|^2) (Castellani et al., equation 5, with gamma = 1 / (2 sigma^2)),
 * against a fixed set of points: in float32 blocks for speed, and one float64 value at a time for checks.
 */
import { binary } from "../numeric/compiled/svm.ts";
import { type Matrix, rowOf } from "../numeric/matrix.ts";
import { type Address, createWorkspace, type KernelModule } from "../numeric/workspace.ts";

export interface Kernels {
  kernelRows(
    sources: Address,
    targets: Address,
    count: number,
    panels: Address,
    panelCount: number,
    dimensions: number,
    bySubtraction: boolean,
  ): void;
  weighRow(row: Address, coefficients: Address, length: number, machines: number, sums: Address): void;
  subtractRow(target: Address, row: Address, scale: number, length: number): void;
  optimise(kernel: Address, gradient: Address, boxes: Address, scratch: Address, size: number, tolerance: number): void;
}

const svmKernels: KernelModule<Kernels> = { binary };

/** The most rows in one call of `compute`. */
export const BLOCK_ROWS = 128;
/** Past this half squared norm, |a|^2 + |b|^2 - 2ab loses too many digits, and the slower a - b is used. */
const LARGEST_SAFE_NORM = 32;
/** Far enough that the kernel is 0, near enough that squares stay finite in float32. */
const FARTHEST = 1e15;

/** The length of a kernel row over `count` points. */
export function paddedLength(count: number): number {
  return 8 * Math.ceil(count / 8);
}

/** Lays `points` out for the kernels, in one memory with the caller's own `layout`. */
export function createKernelBlocks<const L extends Parameters<typeof createWorkspace>[1]>(
  points: Matrix,
  gamma: number,
  layout: L,
) {
  const { rows: count, columns: dimensions } = points;
  const width = dimensions + 1;
  const { kernels, arrays } = createWorkspace(svmKernels, {
    ...layout,
    panels: [Float32Array, paddedLength(count) * width],
    queries: [Float32Array, BLOCK_ROWS * width],
    sources: [Int32Array, BLOCK_ROWS],
    targets: [Int32Array, BLOCK_ROWS],
  } as const);
  const { panels, queries, sources, targets } = arrays as Record<"panels" | "queries", Float32Array> &
    Record<"sources" | "targets", Int32Array>;

  // Centring keeps float32's digits for the differences that matter.
  const centre = new Float64Array(dimensions);
  for (let i = 0; i < count; i++)
    for (let k = 0; k < dimensions; k++) centre[k] += points.data[i * dimensions + k] / count;
  const scale = Math.sqrt(2 * gamma);

  function pack(point: ArrayLike<number>, target: Float32Array, offset: number, stride: number): number {
    let norm = 0;
    for (let k = 0; k < dimensions; k++) {
      const exact = (point[k] - centre[k]) * scale;
      const value = Math.fround(Math.abs(exact) < FARTHEST ? exact : FARTHEST);
      target[offset + k * stride] = value;
      norm += (value * value) / 2;
    }
    target[offset + dimensions * stride] = norm;
    return norm;
  }

  let bySubtraction = false;
  for (let i = 0; i < count; i++) {
    if (pack(rowOf(points, i), panels, (i - (i % 8)) * width + (i % 8), 8) > LARGEST_SAFE_NORM) bySubtraction = true;
  }

  /** Writes the kernel row of each of `rows` at its address. */
  function compute(rows: ArrayLike<number>[], addresses: Address[]): void {
    for (const [i, row] of rows.entries()) {
      pack(row, queries, i * width, 1);
      // The kernel works four rows at a time, so the last one is repeated to fill its group.
      sources.fill(queries.byteOffset + 4 * i * width, i, i + 4);
      targets.fill(addresses[i], i, i + 4);
    }
    const panelCount = paddedLength(count) / 8;
    kernels.kernelRows(
      sources.byteOffset,
      targets.byteOffset,
      rows.length,
      panels.byteOffset,
      panelCount,
      dimensions,
      bySubtraction,
    );
  }

  return { kernels, arrays, compute };
}

export function exactKernel({ data, columns }: Matrix, gamma: number, i: number, j: number): number {
  let distance = 0;
  for (let k = 0; k < columns; k++) {
    const difference = data[i * columns + k] - data[j * columns + k];
    distance += difference * difference;
  }
  return Math.exp(-gamma * distance);
}
