import type { Matrix } from "../numeric/matrix.ts";
import { argmax, logSumExp } from "../numeric/statistics.ts";
import { endingsOf } from "./decode.ts";
import type { Hmm } from "./model.ts";
import { createTrellis, type Paths, type Trellis } from "./trellis.ts";

/** What to weigh a frame's values by, besides its past. */
export interface Hindsight {
  /** From `snapshot`, if the frame is not the last. */
  values?: Float64Array;
  /** The log scores of the frames since. */
  later: Float64Array[];
  /** The frame's own log scores, and how many more times they count. */
  own: Float64Array;
  boost: number;
}

/**
 * Decodes one frame at a time, from the past alone, in constant memory.
 * With "best" it is the paper's sampled Viterbi, VC (Castellani et al., equation 4); with "all", the forward filter.
 */
export class OnlineDecoder {
  private readonly hmm: Hmm;
  private readonly paths: Paths;
  private readonly places?: number[];
  /** Laid out at the first step, when the width of the scores is known. */
  private shared: { trellis?: Trellis } = {};
  private values?: Float64Array;
  private logTotal = 0;

  /** `places` is the column that each state's share goes to in `weigh`: by default, the one it reads. */
  constructor(hmm: Hmm, paths: Paths, places = hmm.emits) {
    this.hmm = hmm;
    this.paths = paths;
    this.places = places;
  }

  /** A decoder for another stream, from its start. It costs far less than a new one. */
  another(): OnlineDecoder {
    const decoder = new OnlineDecoder(this.hmm, this.paths, this.places);
    decoder.shared = this.shared;
    return decoder;
  }

  /** Takes one row of the scores. Returns how much the log likelihood grew, which the paper's Guard watches. */
  step(logScores: Matrix, frame = 0): number {
    this.shared.trellis ??= createTrellis(this.hmm, this.paths, logScores.columns, undefined, this.places);
    const { arrays, kernels, forward } = this.shared.trellis;
    arrays.before.set(this.values ?? arrays.start);
    const gain = forward(logScores, frame, !this.values) - this.logTotal;
    this.values ??= new Float64Array(arrays.rows.length);
    this.values.set(arrays.rows);
    this.logTotal = this.paths === "all" ? Math.log(kernels.lastTotal()) : 0;
    return gain + this.logTotal;
  }

  /** Each state's log value after the last frame, scaled so that the best (or the total) is 0. */
  get logValues(): Float64Array {
    const logs =
      (this.values && this.shared.trellis?.logsOf(this.values)) ?? Float64Array.from(this.hmm.start, Math.log);
    return logs.map((value) => value - this.logTotal);
  }

  get state(): number {
    return argmax(this.logValues);
  }

  /** The last frame's values, to `weigh` once more frames have come. */
  snapshot(): Float64Array | undefined {
    return this.values?.slice();
  }

  /** A frame's probabilities by column, which are reused, and with "best", its best state. Call it after a step. */
  weigh({ values, later, own, boost }: Hindsight): { shares: Float64Array; bestState: number } {
    const trellis = this.shared.trellis as Trellis;
    const { kernels, arrays, at, padded, observe, carry } = trellis;
    arrays.rows.set(values ?? this.values ?? arrays.start);
    arrays.beta.fill(this.paths === "all" ? 1 : 0, 0, this.hmm.start.length).fill(0, padded);
    for (let i = later.length - 1; i >= 0; i--) {
      arrays.scores.set(later[i]);
      observe(at.beta, at.scores, at.spare);
      carry(at.outgoing, at.spare, at.beta);
    }
    for (let c = 0; c < own.length; c++) arrays.scores[c] = boost && boost * own[c];
    observe(at.beta, at.scores, at.beta);
    arrays.shares.fill(0);
    if (this.paths === "all") {
      kernels.share(at.rows, at.beta, at.spare, at.places, at.shares);
      return { shares: arrays.shares, bestState: -1 };
    }
    const logs = endingsOf(trellis, 0);
    const logTotal = logSumExp(logs);
    for (const [s, value] of logs.entries()) arrays.shares[this.places?.[s] ?? s] += Math.exp(value - logTotal);
    return { shares: arrays.shares, bestState: argmax(logs) };
  }
}
