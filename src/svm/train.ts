import { DockhandError } from "../errors.ts";
import { type Matrix, matrixOf } from "../numeric/matrix.ts";
import { extent, range, sum } from "../numeric/statistics.ts";
import { dropUnused, type Machines } from "./machines.ts";
import { Solver } from "./solver.ts";

export interface SvmOptions {
  gamma: number;
  /** C: the price of a point inside the margin. */
  cost: number;
  /** The gap at which to stop, as LIBSVM counts it. 0.001 by default. */
  tolerance?: number;
  /** 512 by default. */
  cacheMegabytes?: number;
}

/** One machine's task: the points of one class against all others. */
export interface Problem {
  positive: number;
  /** Multiplies each point's cost; 0 leaves it out. */
  weights?: ArrayLike<number>;
}

export interface TrainedMachines extends Machines {
  /** For each machine. A gap above the tolerance means that the solver could get no closer. */
  fits: { gap: number; seconds: number }[];
}

/** One machine for each of the classes 0, 1, ..., trained against the rest (Castellani et al., section III-A). */
export function trainOneVsAll(points: Matrix, classes: ArrayLike<number>, options: SvmOptions): TrainedMachines {
  const problems = range(extent(classes)[1] + 1).map((positive) => ({ positive }));
  return trainMachines(points, classes, problems, options);
}

/** One machine for each problem, all from one kernel cache. */
export function trainMachines(
  points: Matrix,
  classes: ArrayLike<number>,
  problems: Problem[],
  options: SvmOptions,
): TrainedMachines {
  const { gamma, cost, tolerance = 1e-3, cacheMegabytes = 512 } = options;
  const refuse = (message: string) => new DockhandError("bad-option", message);
  if (![gamma, cost, tolerance].every((value) => value > 0 && value < Infinity)) {
    throw refuse("An SVM's gamma, cost and tolerance must be positive numbers.");
  }
  if (classes.length !== points.rows) throw refuse(`There are ${points.rows} points but ${classes.length} classes.`);
  if (!Number.isFinite(sum(points.data))) throw refuse("An SVM's points must not hold NaN or infinite values.");

  const solver = new Solver(points, gamma, cacheMegabytes);
  const solutions = problems.map(({ positive, weights }) => {
    const started = performance.now();
    const signs = new Float64Array(classes).map((each) => (each === positive ? 1 : -1));
    const costs = signs.map((_, i) => cost * (weights?.[i] ?? 1));
    return { ...solver.solve(signs, costs, tolerance), seconds: (performance.now() - started) / 1000 };
  });
  const coefficients = matrixOf(solutions.map((solution) => solution.coefficients));
  return {
    ...dropUnused({ gamma, vectors: points, coefficients, biases: solutions.map(({ bias }) => bias) }),
    fits: solutions.map(({ gap, seconds }) => ({ gap, seconds })),
  };
}
