/** The default guard's model. Each place of the task is cut into stages, each with an envelope that good runs kept to. */
import { binary } from "../../numeric/compiled/guard.ts";
import type { Matrix } from "../../numeric/matrix.ts";
import { createWorkspace, type KernelModule } from "../../numeric/workspace.ts";
import type { Measuring } from "./measures.ts";

/** A place, or a stretch after one that the demonstrations leave unlabelled. */
export interface Step {
  label: number;
  isFirst: boolean;
  next: number[];
  /** Each `scale` past `most` costs 1 a frame. Absent if no demonstration went on from here. */
  frames?: { least: number; most: number; scale: number; longest: number };
}

export interface Envelopes {
  steps: Step[];
  /** Each stage's step. The stages of one step follow each other. */
  stages: number[];
  /** A row for each stage and a column for each measure. Straying z scales past a limit costs z^2 / (1 + z). */
  limits: Matrix;
  scales: Matrix;
}

export interface EnvelopeGuard extends Envelopes, Measuring {
  kind: "envelope";
  frameSeconds: number;
  /** The surprise at which the alarm begins. */
  threshold: number;
  /** For each channel, how many frames of one unchanging value mean that it is stuck. 0 if that is normal. */
  stuckFrames: number[];
}

const guardKernels: KernelModule<{
  excess(
    measures: number,
    limits: number,
    inverseScales: number,
    width: number,
    stages: number,
    distances: number,
  ): void;
}> = { binary };

/** From a frame's measures to its distance from each stage. The result is reused. */
type Ruler = (row: Float32Array) => Float64Array;

const rulers = new WeakMap<Envelopes, Ruler>();

export function rulerOf(envelopes: Envelopes): Ruler {
  const known = rulers.get(envelopes);
  if (known) return known;
  const { rows, columns, data } = envelopes.limits;
  const { kernels, arrays } = createWorkspace(guardKernels, {
    measures: [Float32Array, columns],
    limits: [Float32Array, data.length],
    inverseScales: [Float32Array, data.length],
    distances: [Float64Array, rows],
  });
  const { measures, limits, inverseScales, distances } = arrays;
  limits.set(data);
  inverseScales.set(envelopes.scales.data.map((scale) => 1 / scale));
  const ruler: Ruler = (row) => {
    measures.set(row);
    kernels.excess(
      measures.byteOffset,
      limits.byteOffset,
      inverseScales.byteOffset,
      columns,
      rows,
      distances.byteOffset,
    );
    return distances;
  };
  rulers.set(envelopes, ruler);
  return ruler;
}
