/**
 * Sequential minimal optimisation (Platt 1998) for the SVM of Castellani et al., equation 1, on working sets as in
 * Joachims 1999. With c_i = alpha_i y_i it maximises  y.c - c.K.c / 2  subject to  sum(c) = 0 and 0 <= y_i c_i <= C_i.
 * The gradient is g = y - K c. At the optimum, no point whose c can rise has a larger g than one whose c can fall.
 */
import { columnOf, type Matrix } from "../numeric/matrix.ts";
import { dot, evenly, range } from "../numeric/statistics.ts";
import { KernelCache } from "./cache.ts";
import { BLOCK_ROWS, exactKernel, subtractRows } from "./kernel.ts";

export interface Solution {
  /** alpha_i y_i for every point. */
  coefficients: Float64Array;
  bias: number;
  /** The widest breach of the optimality conditions, with the rounding found by the float64 check added. */
  gap: number;
}

/** How many points are checked in float64. Only if they have drifted is the whole gradient computed again. */
const CHECKED_POINTS = 12;
const MOST_REFINEMENTS = 4;

export class Solver {
  private readonly points: Matrix;
  private readonly gamma: number;
  private readonly cache: KernelCache;
  private readonly gradient: Float32Array;
  private readonly checks: { point: number; row: Float64Array }[];
  /** The round in which each point was last put in the working set. */
  private readonly chosenIn: Int32Array;
  private round = 0;

  constructor(points: Matrix, gamma: number, cacheMegabytes: number) {
    this.gamma = gamma;
    this.cache = new KernelCache(points, gamma, cacheMegabytes);
    this.points = this.cache.rounded;
    this.gradient = this.cache.arrays.gradient;
    this.chosenIn = new Int32Array(points.rows);
    this.checks = evenly(points.rows, CHECKED_POINTS).map((point) => ({
      point,
      row: new Float64Array(points.rows).map((_, i) => exactKernel(this.points, gamma, point, i)),
    }));
  }

  /** `signs` are +1 or -1. A cost of 0 leaves a point out, so that folds of one data set share the cache too. */
  solve(signs: Float64Array, costs: Float64Array, tolerance: number): Solution {
    const { kernels, arrays, rowLength } = this.cache;
    const { boxes, riseBars, fallBars } = arrays;
    boxes.fill(0);
    for (let i = 0; i < signs.length; i++) boxes[3 * i + (signs[i] > 0 ? 2 : 1)] = signs[i] * costs[i];
    kernels.setBars(boxes.byteOffset, rowLength, riseBars.byteOffset, fallBars.byteOffset);
    this.gradient.set(signs);
    for (let refinements = 0; ; refinements++) {
      const { top, bottom } = this.descend(0.8 * tolerance);
      const coefficients = columnOf({ rows: signs.length, columns: 3, data: boxes }, 0);
      const drift = Math.max(
        ...this.checks.map(({ point, row }) => Math.abs(signs[point] - dot(coefficients, row) - this.gradient[point])),
      );
      const gap = Math.max(top - bottom, 0) + 2 * drift;
      if (2 * drift <= 0.2 * tolerance || refinements === MOST_REFINEMENTS) {
        // With one side left out altogether, every decision is that of the other side.
        const bias = Number.isFinite(top + bottom) ? (top + bottom) / 2 : Number.isFinite(top) ? 1 : -1;
        return { coefficients, bias, gap };
      }
      const support = range(signs.length).filter((i) => coefficients[i] !== 0);
      const kernel = (i: number, s: number) => exactKernel(this.points, this.gamma, i, s);
      this.gradient.set(signs.map((sign, i) => support.reduce((g, s) => g - coefficients[s] * kernel(i, s), sign)));
    }
  }

  /** Optimises working sets until the gap closes, or for a bounded number of rounds if rounding keeps it open. */
  private descend(tolerance: number): { top: number; bottom: number } {
    const { riseBars, fallBars } = this.cache.arrays;
    let recent: number[] = [];
    for (let rounds = 2000 + this.points.rows; ; rounds--) {
      const rising = this.steepest(riseBars, 1);
      const falling = this.steepest(fallBars, -1);
      const top = this.gradient[rising[0]] ?? -Infinity;
      const bottom = this.gradient[falling[0]] ?? Infinity;
      if (top - bottom <= tolerance || rounds === 0) return { top, bottom };
      // Keeping half of the last set stops the same points from undoing each other's moves.
      const free = recent.filter((i) => riseBars[i] === 0 && fallBars[i] === 0);
      recent = this.distinct([rising, falling, free, recent]);
      this.optimise(recent, Math.max(tolerance / 2, (top - bottom) / 10));
    }
  }

  /** The points with the steepest gradient in `direction` that are not barred, steepest first. */
  private steepest(bars: Float32Array, direction: number): Int32Array {
    const { kernels, arrays, rowLength } = this.cache;
    const { gradient, set, scratch } = arrays;
    return set.slice(
      0,
      kernels.steepest(
        gradient.byteOffset,
        bars.byteOffset,
        rowLength,
        direction,
        BLOCK_ROWS / 4,
        set.byteOffset,
        scratch.byteOffset,
      ),
    );
  }

  /** The first BLOCK_ROWS different points. */
  private distinct(lists: ArrayLike<number>[]): number[] {
    const set: number[] = [];
    this.round++;
    for (const list of lists) {
      for (let i = 0; i < list.length && set.length < BLOCK_ROWS; i++) {
        if (this.chosenIn[list[i]] !== this.round) set.push(list[i]);
        this.chosenIn[list[i]] = this.round;
      }
    }
    return set;
  }

  private optimise(points: number[], tolerance: number): void {
    const { kernels, arrays } = this.cache;
    const {
      gradient,
      boxes,
      riseBars,
      fallBars,
      set,
      setRows,
      changes,
      localKernel,
      localGradient,
      localBoxes,
      scratch,
    } = arrays;
    const size = 4 * Math.ceil(points.length / 4);
    set.set(points);
    setRows.set(this.cache.fetch(points));
    kernels.gatherKernel(set.byteOffset, setRows.byteOffset, points.length, size, localKernel.byteOffset);
    localBoxes.fill(0);
    for (let a = 0; a < points.length; a++) {
      localGradient[a] = gradient[points[a]];
      for (let k = 0; k < 3; k++) localBoxes[3 * a + k] = boxes[3 * points[a] + k];
    }
    kernels.optimise(
      localKernel.byteOffset,
      localGradient.byteOffset,
      localBoxes.byteOffset,
      scratch.byteOffset,
      size,
      tolerance,
    );
    let moved = 0;
    for (let a = 0; a < points.length; a++) {
      const point = points[a];
      if (localBoxes[3 * a] === boxes[3 * point]) continue;
      setRows[moved] = setRows[a];
      changes[moved++] = localBoxes[3 * a] - boxes[3 * point];
      boxes[3 * point] = localBoxes[3 * a];
      riseBars[point] = scratch[a];
      fallBars[point] = scratch[size + a];
    }
    subtractRows(kernels, gradient, setRows, changes, moved);
  }
}
