/**
 * Chooses a label for each frame from the past alone, or from a bounded stretch of the future as well.
 * With the Viterbi decoder it is the paper's VC (Castellani et al., equation 4).
 */
import { OnlineDecoder } from "../hmm/filter.ts";
import { type Matrix, rowOf } from "../numeric/matrix.ts";
import { argmax, sum } from "../numeric/statistics.ts";
import type { Labeller, Place } from "./model.ts";

export interface Verdict {
  label: number;
  /** The decoder's own, before calibration. */
  probability: number;
}

/** The newest frame's features already sum up the recent past, so its scores count this many times more. */
const NEWEST_FRAME_BOOST = 7;
/** How far a sub-task must lead the present one to replace it: if it usually comes next, and if it does not. */
const LEAD = { usual: 0.45, unusual: 0.9 };
const USUAL_SHARE = 0.2;

type Decoding = Pick<Labeller, "hmm" | "decoder" | "trust">;

interface Pending {
  time: number;
  values?: Float64Array;
  logScores: Float64Array;
}

/** A monitor begins new runs between two samples, so each HMM is laid out only once. */
const decoders = new WeakMap<Decoding["hmm"], OnlineDecoder>();

export class Follower {
  private readonly labeller: Decoding;
  private readonly places: Place[];
  private readonly filter: OnlineDecoder;
  private readonly lagSeconds: number;
  private readonly onVerdict: (verdict: Verdict) => void;
  private readonly pending: Pending[] = [];
  private label = -1;

  /** `onVerdict` is called once for each frame, in order, and knows nothing from over `lagSeconds` after that frame. */
  constructor(labeller: Decoding, places: Place[], lagSeconds: number, onVerdict: (verdict: Verdict) => void) {
    const paths = labeller.decoder === "viterbi" ? "best" : "all";
    this.labeller = labeller;
    this.places = places;
    const first = decoders.get(labeller.hmm) ?? new OnlineDecoder(labeller.hmm, paths, labeller.hmm.labels);
    decoders.set(labeller.hmm, first);
    this.filter = first.another();
    this.lagSeconds = lagSeconds;
    this.onVerdict = onVerdict;
  }

  /** Returns how much the log likelihood grew. */
  step(time: number, logScores: Matrix<Float64Array>, frame = 0): number {
    while (this.pending[0]?.time + this.lagSeconds < time) this.decide();
    const gain = this.filter.step(logScores, frame);
    this.pending.push({
      time,
      values: this.lagSeconds > 0 ? this.filter.snapshot() : undefined,
      logScores: logScores.rows === 1 ? logScores.data : rowOf(logScores, frame),
    });
    if (this.lagSeconds === 0) this.decide();
    return gain;
  }

  /** Decides the frames that are still waiting for their future. */
  finish(): void {
    while (this.pending.length > 0) this.decide();
  }

  private decide(): void {
    const { hmm, decoder, trust } = this.labeller;
    const { values, logScores } = this.pending.shift() as Pending;
    // Frames that follow take over from the boost.
    const boost = decoder === "posterior" ? Math.max(0, NEWEST_FRAME_BOOST - this.pending.length / 2) : 0;
    const later = this.pending.map((each) => each.logScores);
    const { shares, bestState } = this.filter.weigh({ values, later, own: logScores, boost });

    const best = decoder === "viterbi" ? hmm.labels[bestState] : argmax(shares);
    const mayChange = decoder === "viterbi" || this.label < 0 || best === this.label;
    if (mayChange || shares[best] - shares[this.label] > Math.min(trust, 1) * this.leadNeeded(best)) this.label = best;
    this.onVerdict({ label: this.label, probability: shares[this.label] });
  }

  private leadNeeded(label: number): number {
    const moves = this.places.filter((place) => place.label === this.label).flatMap(({ next }) => next);
    const there = moves.filter(({ place }) => this.places[place].label === label);
    const [count, all] = [there, moves].map((some) => sum(some.map((move) => move.count)));
    return count > USUAL_SHARE * all ? LEAD.usual : LEAD.unusual;
  }
}
