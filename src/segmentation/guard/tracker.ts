/**
 * Finds the way through the guard's stages, in a demonstrated order and at a demonstrated pace, that strays least
 * outside their envelopes. This is the paper's Guard, sampled Viterbi, with emissions that can say "none of these":
 * a force that belongs elsewhere, a step out of order or a missing contact leaves no way that fits.
 * It passes tokens (Young et al. 1989), because each way must carry its own time in a step and its own worst moment.
 */
import { type Matrix, rowOf } from "../../numeric/matrix.ts";
import { clamp, range } from "../../numeric/statistics.ts";
import { rateOf } from "../features.ts";
import { type Envelopes, rulerOf } from "./envelope.ts";

/** In typical sub-tasks: how long the surprise is averaged over, and how far back a worst moment is kept. */
const MEMORY = 0.22;
const HINDSIGHT = 6;
/** The cost of moving on a stage, which settles ties, and the surprise of skipping a step altogether. */
const ADVANCE_COST = 0.02;
const SKIP_SURPRISE = 4;
/** In thresholds: one wild frame raises the alarm, but does not hold it for long. */
const LARGEST_SURPRISE = 4;

/** A stage is a chain of up to this many nodes, so that no way can slip through it in a frame. */
const MOST_NODES = 4;

/** The best way into one node. */
interface Token {
  /** In all, above the best token's. */
  cost: number;
  framesInStep: number;
  /** The running mean of each frame's cost, and its highest value that has not been reported. */
  surprise: number;
  peak: number;
  /** The frame that cost most on the way to that peak. */
  worstCost: number;
  worstFrame: number;
  worstStage: number;
  worstFramesInStep: number;
}

export interface Moment {
  stage: number;
  framesInStep: number;
  row: Float32Array;
  /** The cost of that frame in each stage, and of staying so long. */
  distances: Float64Array;
  overstay: number;
}

export class Tracker {
  /** Each node's stage and step. */
  private readonly nodes: { stage: number; step: number }[];
  private best = 0;
  private readonly envelopes: Envelopes;
  private readonly ruler;
  private readonly predecessors: number[][];
  private readonly rate: number;
  private readonly ceiling: number;
  private readonly history: Matrix<Float32Array>;
  private tokens: Token[];
  private spare: Token[];
  private frame = -1;
  private reported: Token;

  /** With a `threshold`, it finds its way again after an alarm, by a jump to whichever stage fits. */
  constructor(envelopes: Envelopes, typicalFrames: number, { threshold = Infinity, startsAnywhere = false }) {
    const { steps, stages, limits } = envelopes;
    this.envelopes = envelopes;
    this.ruler = rulerOf(envelopes);
    this.rate = rateOf(MEMORY * typicalFrames);
    this.ceiling = LARGEST_SURPRISE * threshold;
    const rows = Math.ceil(HINDSIGHT * typicalFrames);
    this.history = { rows, columns: limits.columns, data: new Float32Array(rows * limits.columns) };
    const nodes = stages.flatMap((step, stage) => {
      const least = (steps[step].frames?.least ?? 0) / stages.filter((each) => each === step).length;
      return range(clamp(Math.floor(least), 1, MOST_NODES)).map(() => ({ stage, step }));
    });
    const lastNodeOf = (step: number) => nodes.findLastIndex((node) => node.step === step);
    this.nodes = nodes;
    this.predecessors = nodes.map(({ step }, n) =>
      nodes[n - 1]?.step === step
        ? [n - 1]
        : steps.flatMap(({ next }, before) => (next.includes(step) ? [lastNodeOf(before)] : [])),
    );
    this.tokens = nodes.map(({ step }) => ({
      cost: steps[step].isFirst || startsAnywhere ? 0 : Infinity,
      framesInStep: 0,
      surprise: 0,
      peak: 0,
      worstCost: 0,
      worstFrame: 0,
      worstStage: 0,
      worstFramesInStep: 0,
    }));
    this.spare = this.tokens.map((token) => ({ ...token }));
    this.reported = { ...this.tokens[0] };
  }

  /** Where the best way is now. */
  get stage(): number {
    return this.nodes[this.best].stage;
  }

  /** Returns the surprise of the best way. If another way has just become the best, that is its worst in hindsight. */
  step(row: Float32Array): number {
    const { rate, ceiling, tokens, spare } = this;
    const distances = this.ruler(row);
    rowOf(this.history, ++this.frame % this.history.rows).set(row);
    let best = 0;
    for (let s = 0; s < tokens.length; s++) {
      const token = spare[s];
      const { stage } = this.nodes[s];
      const toll = this.enter(s, token);
      const cost = Math.min(toll + distances[stage] + this.overstay(stage, token.framesInStep), ceiling / rate);
      token.cost += cost - toll;
      token.surprise = Math.min(token.surprise + rate * (cost - token.surprise), ceiling);
      const isStale = this.frame - token.worstFrame >= this.history.rows;
      // With no peak waiting to be reported, the worst frame fades as it does in the surprise.
      if (token.peak <= token.surprise) token.worstCost *= 1 - rate;
      if (isStale || cost >= token.worstCost) {
        token.worstCost = cost;
        token.worstFrame = this.frame;
        token.worstStage = stage;
        token.worstFramesInStep = token.framesInStep;
      }
      if (isStale || token.surprise > token.peak) token.peak = token.surprise;
      if (token.cost < spare[best].cost) best = s;
    }
    const least = spare[best].cost;
    for (const token of spare) token.cost -= least;
    [this.tokens, this.spare, this.best] = [spare, tokens, best];
    copy(spare[best], this.reported);
    spare[best].peak = 0;
    return this.reported.peak;
  }

  /** Call while an alarm lasts, so that no other way reports the same trouble again. */
  forgetPeaks(): void {
    for (const token of this.tokens) token.peak = 0;
  }

  /** What lies behind the last surprise. */
  worstMoment(): Moment {
    const { worstFrame, worstStage: stage, worstFramesInStep: framesInStep } = this.reported;
    const row = rowOf(this.history, worstFrame % this.history.rows);
    return { stage, framesInStep, row, distances: this.ruler(row), overstay: this.overstay(stage, framesInStep) };
  }

  /** Makes `token` the cheapest arrival at node `s`. Returns what the move itself cost. */
  private enter(s: number, token: Token): number {
    const { nodes } = this;
    const { steps } = this.envelopes;
    let [from, toll] = [s, 0];
    for (const before of this.predecessors[s]) {
      const { cost, framesInStep } = this.tokens[before];
      // A recording may begin part-way through its first step.
      const isWhole = nodes[before].step !== nodes[s].step && framesInStep < this.frame;
      const least = isWhole ? (steps[nodes[before].step].frames?.least ?? 0) : 0;
      const price =
        ADVANCE_COST + (framesInStep < least ? (SKIP_SURPRISE / this.rate) * (1 - framesInStep / least) ** 2 : 0);
      if (cost + price < this.tokens[from].cost + toll) [from, toll] = [before, price];
    }
    const jump = (2 * this.ceiling) / this.rate;
    const jumps = this.tokens[from].cost + toll > jump;
    copy(this.tokens[jumps ? this.best : from], token);
    token.cost += jumps ? jump : toll;
    token.framesInStep = jumps || nodes[from].step !== nodes[s].step ? 1 : token.framesInStep + 1;
    return jumps ? 0 : toll;
  }

  private overstay(stage: number, framesInStep: number): number {
    const { frames } = this.envelopes.steps[this.envelopes.stages[stage]];
    return frames && framesInStep > frames.most ? (framesInStep - frames.most) / frames.scale : 0;
  }
}

function copy(source: Token, target: Token): void {
  target.cost = source.cost;
  target.framesInStep = source.framesInStep;
  target.surprise = source.surprise;
  target.peak = source.peak;
  target.worstCost = source.worstCost;
  target.worstFrame = source.worstFrame;
  target.worstStage = source.worstStage;
  target.worstFramesInStep = source.worstFramesInStep;
}
