/** Gaussian place cells, one on each whole-numbered point of a grid. The first axis varies slowest. */
export interface Grid {
  shape: number[];
  /** In cells. */
  sigma: number;
}

/** The cells that fire at a place: the first `count` entries of each array. Made once and refilled. */
export interface Firing {
  count: number;
  cells: Int32Array;
  rates: Float64Array;
}

/** Beyond this a cell fires at under 1.2% of its peak, and is left out. */
const REACH_SIGMAS = 3;

export function cellCount({ shape }: Grid): number {
  return shape.reduce((count, length) => count * length, 1);
}

export function createFiring({ shape, sigma }: Grid): Firing {
  const most = (Math.floor(2 * REACH_SIGMAS * sigma) + 1) ** shape.length;
  return { count: 0, cells: new Int32Array(most), rates: new Float64Array(most) };
}

/**
 * Firing rates at a place (Muse et al., equation 1). A place off the grid counts as the nearest one on it.
 * A Gaussian is a product over its axes, so the list is multiplied out one axis at a time, in place.
 */
export function fire(grid: Grid, place: readonly number[], firing = createFiring(grid)): Firing {
  const { shape, sigma } = grid;
  const { cells, rates } = firing;
  let count = 1;
  cells[0] = 0;
  rates[0] = 1;
  for (let axis = 0; axis < shape.length; axis++) {
    const length = shape[axis];
    const centre = Math.min(Math.max(place[axis], 0), length - 1);
    const first = Math.max(Math.ceil(centre - REACH_SIGMAS * sigma), 0);
    const span = Math.min(Math.floor(centre + REACH_SIGMAS * sigma), length - 1) - first + 1;
    for (let k = span - 1; k >= 0; k--) {
      const offset = (first + k - centre) / sigma;
      const rate = Math.exp(-0.5 * offset * offset);
      for (let i = 0; i < count; i++) {
        cells[k * count + i] = cells[i] * length + first + k;
        rates[k * count + i] = rates[i] * rate;
      }
    }
    count *= span;
  }
  firing.count = count;
  return firing;
}

export function weightedSum(weights: Float64Array, { count, cells, rates }: Firing): number {
  let total = 0;
  for (let i = 0; i < count; i++) total += weights[cells[i]] * rates[i];
  return total;
}

export function addScaled(weights: Float64Array, { count, cells, rates }: Firing, scale: number): void {
  for (let i = 0; i < count; i++) weights[cells[i]] += scale * rates[i];
}

/** An axis whose cells are evenly spaced in asinh(value / scale): close together at zero, and far apart away from it. */
export function warpedAxis(scale: number, density: number, below: number, above: number) {
  return {
    length: below + above + 1,
    centre: below,
    cellOf: (value: number) => below + density * Math.asinh(value / scale),
    valueAt: (cell: number) => scale * Math.sinh((cell - below) / density),
    spacingAt: (value: number) => Math.sqrt(value * value + scale * scale) / density,
  };
}
