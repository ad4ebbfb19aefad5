import type { Matrix } from "../numeric/matrix.ts";
import { argmax } from "../numeric/statistics.ts";
import type { Hmm } from "./model.ts";
import { type Paths, Trellis } from "./trellis.ts";

/**
 * Decodes one frame at a time, from the past alone, in constant memory.
 * With "best" it is the paper's sampled Viterbi, VC (Castellani et al., equation 4); with "all", the forward filter.
 */
export class OnlineDecoder {
  /** Each state's log value after the last frame, scaled so that the best (or the total) is 0. Reused. */
  logValues: Float64Array;
  private spare: Float64Array;
  private hasStarted = false;
  private readonly trellis: Trellis;

  constructor(hmm: Hmm, paths: Paths) {
    this.trellis = new Trellis(hmm, paths);
    this.logValues = new Float64Array(this.trellis.states);
    this.spare = new Float64Array(this.trellis.states);
  }

  /** Takes one row of the scores. Returns how much the log likelihood grew, which the paper's Guard watches. */
  step(logScores: Matrix, frame = 0): number {
    const gain = this.trellis.forward(this.hasStarted ? this.logValues : undefined, logScores, frame, this.spare);
    [this.logValues, this.spare] = [this.spare, this.logValues];
    this.hasStarted = true;
    return gain;
  }

  get state(): number {
    return argmax(this.logValues);
  }
}
