/**
 * Sequential minimal optimisation (Platt 1998) for the SVM of Castellani et al., equation 1, on working sets as in
 * Joachims 1999. With c_i = alpha_i y_i it maximises  y.c - c.K.c / 2  subject to  sum(c) = 0 and 0 <= y_i c_i <= C_i.
 * The gradient is g = y - K c. At the optimum, no point whose c can rise has a larger g than one whose c can fall.
 */
import type { Matrix } from "../numeric/matrix.ts";
import { dot, evenly, range } from "../numeric/statistics.ts";
import { KernelCache } from "./cache.ts";
import { BLOCK_ROWS, exactKernel } from "./kernel.ts";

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
  private coefficients = new Float64Array();
  private low = new Float64Array();
  private high = new Float64Array();

  constructor(points: Matrix, gamma: number, cacheMegabytes: number) {
    this.gamma = gamma;
    this.cache = new KernelCache(points, gamma, cacheMegabytes);
    this.points = this.cache.rounded;
    this.gradient = this.cache.arrays.gradient;
    this.checks = evenly(points.rows, CHECKED_POINTS).map((point) => ({
      point,
      row: new Float64Array(points.rows).map((_, i) => exactKernel(this.points, gamma, point, i)),
    }));
  }

  /** `signs` are +1 or -1. A cost of 0 leaves a point out, so that folds of one data set share the cache too. */
  solve(signs: Float64Array, costs: Float64Array, tolerance: number): Solution {
    this.coefficients = new Float64Array(signs.length);
    this.low = signs.map((sign, i) => Math.min(0, sign * costs[i]));
    this.high = signs.map((sign, i) => Math.max(0, sign * costs[i]));
    this.gradient.set(signs);
    for (let refinements = 0; ; refinements++) {
      const { top, bottom } = this.descend(0.8 * tolerance);
      const drift = Math.max(
        ...this.checks.map(({ point, row }) =>
          Math.abs(signs[point] - dot(this.coefficients, row) - this.gradient[point]),
        ),
      );
      const gap = Math.max(top - bottom, 0) + 2 * drift;
      if (2 * drift <= 0.2 * tolerance || refinements === MOST_REFINEMENTS) {
        // With one side left out altogether, every decision is that of the other side.
        const bias = Number.isFinite(top + bottom) ? (top + bottom) / 2 : Number.isFinite(top) ? 1 : -1;
        return { coefficients: this.coefficients, bias, gap };
      }
      const support = range(signs.length).filter((i) => this.coefficients[i] !== 0);
      const kernel = (i: number, s: number) => exactKernel(this.points, this.gamma, i, s);
      this.gradient.set(
        signs.map((sign, i) => support.reduce((g, s) => g - this.coefficients[s] * kernel(i, s), sign)),
      );
    }
  }

  /** Optimises working sets until the gap closes, or for a bounded number of rounds if rounding keeps it open. */
  private descend(tolerance: number): { top: number; bottom: number } {
    let recent: number[] = [];
    for (let rounds = 2000 + this.points.rows; ; rounds--) {
      const rising = this.steepest(this.high, 1);
      const falling = this.steepest(this.low, -1);
      const top = this.gradient[rising[0]] ?? -Infinity;
      const bottom = this.gradient[falling[0]] ?? Infinity;
      if (top - bottom <= tolerance || rounds === 0) return { top, bottom };
      // Keeping half of the last set stops the same points from undoing each other's moves.
      const isFree = (i: number) => this.coefficients[i] > this.low[i] && this.coefficients[i] < this.high[i];
      const kept = [...recent.filter(isFree), ...recent];
      recent = [...new Set([...rising, ...falling, ...kept])].slice(0, BLOCK_ROWS);
      this.optimise(recent, Math.max(tolerance / 2, (top - bottom) / 10));
    }
  }

  /** The points with the steepest gradient in `direction` that have not reached `bounds`, steepest first. */
  private steepest(bounds: Float64Array, direction: number): number[] {
    const { gradient, coefficients } = this;
    const best: number[] = [];
    let least = -Infinity;
    for (let i = 0; i < bounds.length; i++) {
      const slope = direction * gradient[i];
      if (slope <= least || coefficients[i] === bounds[i]) continue;
      let place = Math.min(best.length, BLOCK_ROWS / 4 - 1);
      for (; place > 0 && direction * gradient[best[place - 1]] < slope; place--) best[place] = best[place - 1];
      best[place] = i;
      if (best.length === BLOCK_ROWS / 4) least = direction * gradient[best[best.length - 1]];
    }
    return best;
  }

  private optimise(set: number[], tolerance: number): void {
    const { cache, coefficients, gradient } = this;
    const { rows, localKernel, localGradient, boxes, scratch } = cache.arrays;
    const starts = cache.fetch(set);
    const size = 4 * Math.ceil(set.length / 4);
    boxes.fill(0);
    for (let a = 0; a < set.length; a++) {
      for (let b = 0; b < set.length; b++) localKernel[a * size + b] = rows[starts[a] + set[b]];
      localGradient[a] = gradient[set[a]];
      boxes[3 * a] = coefficients[set[a]];
      boxes[3 * a + 1] = this.low[set[a]];
      boxes[3 * a + 2] = this.high[set[a]];
    }
    cache.kernels.optimise(
      localKernel.byteOffset,
      localGradient.byteOffset,
      boxes.byteOffset,
      scratch.byteOffset,
      size,
      tolerance,
    );
    for (let a = 0; a < set.length; a++) {
      const change = boxes[3 * a] - coefficients[set[a]];
      if (change !== 0)
        cache.kernels.subtractRow(gradient.byteOffset, cache.address(starts[a]), change, cache.rowLength);
      coefficients[set[a]] = boxes[3 * a];
    }
  }
}
