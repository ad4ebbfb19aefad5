import type { Matrix } from "../numeric/matrix.ts";
import { clamp } from "../numeric/statistics.ts";
import { BLOCK_ROWS, createKernelBlocks, paddedLength } from "./kernel.ts";

/** Kernel rows of the training points, computed when first needed and shared by every machine. */
export class KernelCache {
  readonly kernels;
  /** The kernel rows, and the solver's arrays, which must share their memory. */
  readonly arrays;
  readonly rowLength: number;
  /** The points as the kernels see them. */
  readonly rounded: Matrix;
  private readonly points: Matrix;
  private readonly compute;
  private readonly slotOfPoint: Int32Array;
  private readonly pointInSlot: Int32Array;
  private readonly lastUse: Int32Array;
  private clock = 0;
  private hand = 0;

  constructor(points: Matrix, gamma: number, megabytes: number) {
    this.points = points;
    this.rowLength = paddedLength(points.rows);
    const slots = clamp(Math.floor((megabytes * 2 ** 18) / this.rowLength), 2 * BLOCK_ROWS, points.rows);
    const { kernels, arrays, compute, rounded } = createKernelBlocks(points, gamma, {
      rows: [Float32Array, slots * this.rowLength],
      gradient: [Float32Array, this.rowLength],
      boxes: [Float64Array, 3 * this.rowLength],
      riseBars: [Float32Array, this.rowLength],
      fallBars: [Float32Array, this.rowLength],
      set: [Int32Array, BLOCK_ROWS],
      setRows: [Int32Array, BLOCK_ROWS + 3],
      changes: [Float32Array, BLOCK_ROWS + 3],
      localKernel: [Float32Array, BLOCK_ROWS ** 2],
      localGradient: [Float32Array, BLOCK_ROWS],
      localBoxes: [Float64Array, 3 * BLOCK_ROWS],
      scratch: [Float32Array, 3 * BLOCK_ROWS],
    });
    this.kernels = kernels;
    this.arrays = arrays;
    this.compute = compute;
    this.rounded = rounded();
    this.slotOfPoint = new Int32Array(points.rows).fill(-1);
    this.pointInSlot = new Int32Array(slots).fill(-1);
    this.lastUse = new Int32Array(slots);
  }

  /** The addresses of the rows of up to BLOCK_ROWS points. They stay until the next call. */
  fetch(wanted: number[]): number[] {
    const { slotOfPoint, pointInSlot, lastUse } = this;
    this.clock++;
    for (const point of wanted) if (slotOfPoint[point] >= 0) lastUse[slotOfPoint[point]] = this.clock;
    const missing = wanted.filter((point) => slotOfPoint[point] < 0);
    for (const point of missing) {
      while (lastUse[this.hand] === this.clock) this.hand = (this.hand + 1) % lastUse.length;
      if (pointInSlot[this.hand] >= 0) slotOfPoint[pointInSlot[this.hand]] = -1;
      pointInSlot[this.hand] = point;
      slotOfPoint[point] = this.hand;
      lastUse[this.hand] = this.clock;
      this.hand = (this.hand + 1) % lastUse.length;
    }
    const address = (point: number) => this.arrays.rows.byteOffset + 4 * slotOfPoint[point] * this.rowLength;
    this.compute(this.points, missing, missing.map(address));
    return wanted.map(address);
  }
}
