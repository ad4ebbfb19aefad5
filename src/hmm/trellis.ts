/** The one step that all decoders share (Rabiner 1989, equations 20, 25 and 33), on log values, in O(transitions). */
import { DockhandError } from "../errors.ts";
import type { Matrix } from "../numeric/matrix.ts";
import { argmax, range } from "../numeric/statistics.ts";
import type { Hmm } from "./model.ts";

/** Whether to follow the best path into each state (Viterbi) or all of them (forward-backward). */
export type Paths = "best" | "all";

/** Each state's neighbours on one side: those of state s are at `firsts[s]` up to `firsts[s + 1]`. */
interface Edges {
  firsts: Int32Array;
  neighbours: Int32Array;
  logWeights: Float64Array;
}

/** exp of less than this adds nothing to 1. */
const NEGLIGIBLE = -37;

export class Trellis {
  readonly states: number;
  readonly logEnd: Float64Array;
  private readonly paths: Paths;
  private readonly emits: Int32Array;
  private readonly logStart: Float64Array;
  private readonly logJump: number;
  private readonly incoming: Edges;
  private readonly outgoing: Edges;

  constructor({ start, end, transitions, emits, jump = 0 }: Hmm, paths: Paths) {
    this.states = start.length;
    this.paths = paths;
    this.emits = Int32Array.from(emits ?? range(start.length));
    this.logStart = Float64Array.from(start, Math.log);
    this.logEnd = this.logStart.map((_, s) => Math.log(end?.[s] ?? 1));
    this.logJump = Math.log(jump / start.length);
    // A sum gets every jump from the shared term. A best path takes one edge, which must then hold its own jump.
    const ownJump = paths === "best" ? jump / start.length : 0;
    const edges = (here: "from" | "to", there: "from" | "to"): Edges => {
      const sorted = transitions.toSorted((a, b) => a[here] - b[here]);
      const firsts = new Int32Array(start.length + 1);
      for (const edge of sorted) firsts[edge[here] + 1]++;
      for (let s = 0; s < start.length; s++) firsts[s + 1] += firsts[s];
      return {
        firsts,
        neighbours: Int32Array.from(sorted, (edge) => edge[there]),
        logWeights: Float64Array.from(sorted, (edge) => Math.log((1 - jump) * edge.probability + ownJump)),
      };
    };
    this.incoming = edges("to", "from");
    this.outgoing = edges("from", "to");
  }

  /**
   * Fills `next` with frame `frame`'s log values, scaled so that they combine to 0, and returns the log of that scale:
   * the frame's share of the likelihood. `previous` is absent on the first frame.
   */
  forward(previous: Float64Array | undefined, logScores: Matrix, frame: number, next: Float64Array): number {
    if (previous) this.carry(this.incoming, previous, next);
    else next.set(this.logStart);
    const logScale = this.observe(next, logScores, frame);
    if (Number.isFinite(logScale)) return logScale;
    throw new DockhandError(
      "bad-option",
      `No state can explain frame ${frame}: its log scores are missing, NaN or infinite.`,
    );
  }

  /** Fills `earlier` with the backward values of the frame before `frame`. `later` gets that frame's scores added. */
  backward(later: Float64Array, logScores: Matrix, frame: number, earlier: Float64Array): void {
    this.observe(later, logScores, frame);
    this.carry(this.outgoing, later, earlier);
  }

  /** The state that the best path into `state` came from. */
  bestPredecessor(previous: Float64Array, state: number): number {
    const { firsts, neighbours, logWeights } = this.incoming;
    let best = argmax(previous);
    let top = previous[best] + this.logJump;
    for (let e = firsts[state]; e < firsts[state + 1]; e++) {
      const value = previous[neighbours[e]] + logWeights[e];
      if (value > top) [best, top] = [neighbours[e], value];
    }
    return best;
  }

  private observe(logValues: Float64Array, { data, columns }: Matrix, frame: number): number {
    for (let s = 0; s < this.states; s++) logValues[s] += data[frame * columns + this.emits[s]];
    const logScale = this.paths === "all" ? logSumExp(logValues) : logValues[argmax(logValues)];
    for (let s = 0; s < this.states; s++) logValues[s] -= logScale;
    return logScale;
  }

  /** `source` combines to 0, so a jump brings `logJump` from all states at once. */
  private carry({ firsts, neighbours, logWeights }: Edges, source: Float64Array, target: Float64Array): void {
    const { logJump } = this;
    const sums = this.paths === "all";
    for (let s = 0; s < this.states; s++) {
      let top = logJump;
      let total = 1;
      for (let e = firsts[s]; e < firsts[s + 1]; e++) {
        const value = source[neighbours[e]] + logWeights[e];
        if (value > top) {
          if (sums) total = top - value > NEGLIGIBLE ? 1 + total * Math.exp(top - value) : 1;
          top = value;
        } else if (sums && value - top > NEGLIGIBLE) total += Math.exp(value - top);
      }
      target[s] = total === 1 ? top : top + Math.log(total);
    }
  }
}

export function logSumExp(logValues: ArrayLike<number>): number {
  const top = logValues[argmax(logValues)];
  let total = 0;
  for (let i = 0; i < logValues.length; i++)
    if (!(logValues[i] - top < NEGLIGIBLE)) total += Math.exp(logValues[i] - top);
  return top + Math.log(total);
}
