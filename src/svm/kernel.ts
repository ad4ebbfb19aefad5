/**
 * The Gaussian kernel K(a, b) = exp(-gamma |a - b|^2) (Castellani et al., equation 5, with gamma = 1 / (2 sigma^2)),
 * against a fixed set of points: in float32 blocks for speed, and one float64 value at a time for checks.
 */
import { binary } from "../numeric/compiled/svm.ts";
import { createMatrix, type Matrix } from "../numeric/matrix.ts";
import { type Address, createWorkspace, type KernelModule } from "../numeric/workspace.ts";

type Block = [
  rows: Address,
  count: number,
  panels: Address,
  panelCount: number,
  words: number,
  way: number,
  tile: Address,
];

export interface Kernels {
  kernelRows(...args: [...Block, targets: Address]): void;
  decide(...args: [...Block, weights: Address, machines: number, sums: Address]): void;
  subtractRows(target: Address, rows: Address, scales: Address, count: number, length: number): void;
  setBars(boxes: Address, count: number, riseBars: Address, fallBars: Address): void;
  steepest(
    gradient: Address,
    bars: Address,
    length: number,
    direction: number,
    most: number,
    points: Address,
    slopes: Address,
  ): number;
  gatherKernel(set: Address, rows: Address, count: number, size: number, kernel: Address): void;
  optimise(kernel: Address, gradient: Address, boxes: Address, scratch: Address, size: number, tolerance: number): void;
}

const svmKernels: KernelModule<Kernels> = { binary };

/** The most rows in one call of `load`. */
export const BLOCK_ROWS = 128;
const TILE_VALUES = 4 * 64 * 8;
const WAY = { product: 0, difference: 1, integers: 2 };
/** From this many features on, each point is rounded to about 1e-5 of its distance from the centre, for twice the speed. */
const LEAST_FOR_INTEGERS = 32;
/** A product of two points must fit 31 bits, and a coordinate 15. */
const INTEGER = { norm: 46_000, coordinate: 32_767 };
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
  const scale = Math.sqrt(2 * gamma);
  // Centring keeps float32's digits for the differences that matter.
  const centre = new Float64Array(dimensions);
  for (let i = 0; i < count; i++) for (let k = 0; k < dimensions; k++) centre[k] += points.data[i * dimensions + k];
  for (let k = 0; k < dimensions; k++) centre[k] /= count;

  const point = new Float64Array(dimensions + 1);
  let largest = 0;
  /** Fills `point`, and returns its squared norm. */
  function place({ data }: Matrix, row: number): number {
    let norm = 0;
    let top = 0;
    for (let k = 0, at = row * dimensions; k < dimensions; k++, at++) {
      const exact = (data[at] - centre[k]) * scale;
      const value = Math.fround(Math.abs(exact) < FARTHEST ? exact : FARTHEST);
      point[k] = value;
      norm += value * value;
      if (value * value > top) top = value * value;
    }
    largest = Math.sqrt(top);
    return norm;
  }
  let way = dimensions >= LEAST_FOR_INTEGERS ? WAY.integers : WAY.product;
  for (let i = 0; i < count && way !== WAY.difference; i++)
    if (place(points, i) / 2 > LARGEST_SAFE_NORM) way = WAY.difference;

  const words = way === WAY.integers ? Math.ceil(dimensions / 2) : dimensions;
  const { kernels, arrays } = createWorkspace(svmKernels, {
    ...layout,
    panels: [Float32Array, paddedLength(count) * (words + 2)],
    queries: [Float32Array, (BLOCK_ROWS + 3) * (words + 2)],
    tile: [Float32Array, TILE_VALUES],
    targets: [Int32Array, BLOCK_ROWS],
  } as const);
  const { panels, queries, tile, targets } = arrays as Record<"panels" | "queries" | "tile", Float32Array> & {
    targets: Int32Array;
  };
  const [floats, integers] = [new Float32Array(panels.buffer), new Int32Array(panels.buffer)];

  /** Writes a row from word `at` on, `stride` words apart. `point` is left as the kernels see it. */
  function pack(source: Matrix, row: number, at: number, stride: number): void {
    let norm = place(source, row);
    if (way === WAY.integers) {
      const unit = Math.fround(Math.max(Math.sqrt(norm) / INTEGER.norm, largest / INTEGER.coordinate, 1e-15));
      const inverse = 1 / unit;
      norm = 0;
      for (let w = 0; w < words; w++) {
        const low = Math.floor(point[2 * w] * inverse + 0.5);
        const high = Math.floor(point[2 * w + 1] * inverse + 0.5);
        integers[at + w * stride] = (low & 0xffff) | (high << 16);
        point[2 * w] = low * unit;
        point[2 * w + 1] = high * unit;
        norm += low * low + high * high;
      }
      norm *= unit * unit;
      floats[at + (words + 1) * stride] = unit;
    } else for (let k = 0; k < dimensions; k++) floats[at + k * stride] = point[k];
    floats[at + words * stride] = norm / 2;
  }
  for (let i = 0; i < count; i++) pack(points, i, panels.byteOffset / 4 + (i - (i % 8)) * (words + 2) + (i % 8), 8);

  /** Takes up to BLOCK_ROWS rows of `source`, and returns the first arguments of a kernel that works on them. */
  function load(source: Matrix, rows: number, rowAt: (i: number) => number): Block {
    for (let i = 0; i < rows; i++) pack(source, rowAt(i), queries.byteOffset / 4 + i * (words + 2), 1);
    return [queries.byteOffset, rows, panels.byteOffset, paddedLength(count) / 8, words, way, tile.byteOffset];
  }

  /** Writes the kernel row of each of those rows of `source` at its address. */
  function compute(source: Matrix, rows: number[], addresses: Address[]): void {
    targets.set(addresses);
    kernels.kernelRows(...load(source, rows.length, (i) => rows[i]), targets.byteOffset);
  }

  /** The points that the kernels' values are those of. */
  function rounded(): Matrix {
    if (way !== WAY.integers) return points;
    const seen = createMatrix(count, dimensions);
    for (let i = 0; i < count; i++) {
      pack(points, i, queries.byteOffset / 4, 1);
      for (let k = 0; k < dimensions; k++) seen.data[i * dimensions + k] = centre[k] + point[k] / scale;
    }
    return seen;
  }

  return { kernels, arrays, load, compute, rounded };
}

/** target -= the sum of the first `count` of `rows`, each times its scale. Both lists need room for three more. */
export function subtractRows(
  kernels: Kernels,
  target: Float32Array,
  rows: Int32Array,
  scales: Float32Array,
  count: number,
): void {
  rows.fill(rows[0], count, count + 3);
  scales.fill(0, count, count + 3);
  kernels.subtractRows(target.byteOffset, rows.byteOffset, scales.byteOffset, count, target.length);
}

export function exactKernel({ data, columns }: Matrix, gamma: number, i: number, j: number): number {
  let distance = 0;
  for (let k = 0; k < columns; k++) {
    const difference = data[i * columns + k] - data[j * columns + k];
    distance += difference * difference;
  }
  return Math.exp(-gamma * distance);
}
