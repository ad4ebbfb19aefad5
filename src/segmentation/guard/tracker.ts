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

/** A surprise that has faded this far is 0, before it reaches the denormal numbers, which are slow. */
const NEGLIGIBLE = 1e-100;

/** A stage is a chain of up to this many nodes, so that no way can slip through it in a frame. */
const MOST_NODES = 4;

/** A token is the best way into one node: these numbers in a row. */
const TOKEN = 8;
/** In all, above the best token's. */
const COST = 0;
const FRAMES_IN_STEP = 1;
/** The running mean of each frame's cost, and its highest value that has not been reported. */
const SURPRISE = 2;
const PEAK = 3;
/** The frame that cost most on the way to that peak. */
const WORST_COST = 4;
const WORST_FRAME = 5;
const WORST_STAGE = 6;
const WORST_FRAMES_IN_STEP = 7;

interface Node {
  stage: number;
  step: number;
  /** Its step's limits on time. */
  least: number;
  most: number;
  scale: number;
  predecessors: number[];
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
  private readonly nodes: Node[];
  private best = 0;
  private readonly ruler;
  private readonly rate: number;
  private readonly ceiling: number;
  private readonly history: Matrix<Float32Array>;
  private tokens: Float64Array;
  private spare: Float64Array;
  private frame = -1;
  private readonly reported = new Float64Array(TOKEN);

  /** With a `threshold`, it finds its way again after an alarm, by a jump to whichever stage fits. */
  constructor(envelopes: Envelopes, typicalFrames: number, { threshold = Infinity, startsAnywhere = false }) {
    const { steps, limits } = envelopes;
    this.ruler = rulerOf(envelopes);
    this.rate = rateOf(MEMORY * typicalFrames);
    this.ceiling = LARGEST_SURPRISE * threshold;
    const rows = Math.ceil(HINDSIGHT * typicalFrames);
    this.history = { rows, columns: limits.columns, data: new Float32Array(rows * limits.columns) };
    this.nodes = nodesOf(envelopes);
    this.tokens = new Float64Array(TOKEN * this.nodes.length);
    for (const [n, { step }] of this.nodes.entries())
      this.tokens[TOKEN * n + COST] = steps[step].isFirst || startsAnywhere ? 0 : Infinity;
    this.spare = this.tokens.slice();
  }

  /** Where the best way is now. */
  get stage(): number {
    return this.nodes[this.best].stage;
  }

  /** Returns the surprise of the best way. If another way has just become the best, that is its worst in hindsight. */
  step(row: Float32Array): number {
    const { rate, ceiling, tokens, spare, nodes, history } = this;
    const frame = ++this.frame;
    const distances = this.ruler(row);
    history.data.set(row, (frame % history.rows) * history.columns);
    const dearest = ceiling / rate;
    let best = 0;
    for (let n = 0, at = 0; n < nodes.length; n++, at += TOKEN) {
      const node = nodes[n];
      let from = n;
      let toll = 0;
      for (let p = 0; p < node.predecessors.length; p++) {
        const before = node.predecessors[p];
        const price = this.priceOf(before, node);
        if (tokens[TOKEN * before + COST] + price >= tokens[TOKEN * from + COST] + toll) continue;
        from = before;
        toll = price;
      }
      const jumps = tokens[TOKEN * from + COST] + toll > 2 * dearest;
      const source = TOKEN * (jumps ? this.best : from);
      const framesInStep = jumps || nodes[from].step !== node.step ? 1 : tokens[source + FRAMES_IN_STEP] + 1;
      const cost = Math.min((jumps ? 0 : toll) + distances[node.stage] + overstayOf(node, framesInStep), dearest);
      const surprise = Math.min(tokens[source + SURPRISE] + rate * (cost - tokens[source + SURPRISE]), ceiling);
      const peak = tokens[source + PEAK];
      const isStale = frame - tokens[source + WORST_FRAME] >= history.rows;
      // With no peak waiting to be reported, the worst frame fades as it does in the surprise.
      const worstCost = tokens[source + WORST_COST] * (peak <= surprise ? 1 - rate : 1);
      const isWorst = isStale || cost >= worstCost;
      spare[at + COST] = tokens[source + COST] + (jumps ? 2 * dearest : 0) + cost;
      spare[at + FRAMES_IN_STEP] = framesInStep;
      spare[at + SURPRISE] = surprise > NEGLIGIBLE ? surprise : 0;
      spare[at + PEAK] = isStale || surprise > peak ? surprise : peak;
      spare[at + WORST_COST] = isWorst ? cost : worstCost;
      spare[at + WORST_FRAME] = isWorst ? frame : tokens[source + WORST_FRAME];
      spare[at + WORST_STAGE] = isWorst ? node.stage : tokens[source + WORST_STAGE];
      spare[at + WORST_FRAMES_IN_STEP] = isWorst ? framesInStep : tokens[source + WORST_FRAMES_IN_STEP];
      if (spare[at + COST] < spare[TOKEN * best + COST]) best = n;
    }
    const least = spare[TOKEN * best + COST];
    for (let at = COST; at < spare.length; at += TOKEN) spare[at] -= least;
    for (let k = 0; k < TOKEN; k++) this.reported[k] = spare[TOKEN * best + k];
    spare[TOKEN * best + PEAK] = 0;
    this.tokens = spare;
    this.spare = tokens;
    this.best = best;
    return this.reported[PEAK];
  }

  /** Call while an alarm lasts, so that no other way reports the same trouble again. */
  forgetPeaks(): void {
    for (let at = PEAK; at < this.tokens.length; at += TOKEN) this.tokens[at] = 0;
  }

  /** What lies behind the last surprise. */
  worstMoment(): Moment {
    const [frame, stage, framesInStep] = this.reported.subarray(WORST_FRAME);
    const row = rowOf(this.history, frame % this.history.rows);
    const overstay = overstayOf(this.nodes.find((node) => node.stage === stage) as Node, framesInStep);
    return { stage, framesInStep, row, distances: this.ruler(row), overstay };
  }

  /** Of moving on from node `before`, which is dear if that cuts its step short. */
  private priceOf(before: number, { step }: Node): number {
    const { step: earlier, least } = this.nodes[before];
    const framesInStep = this.tokens[TOKEN * before + FRAMES_IN_STEP];
    // A recording may begin part-way through its first step.
    if (earlier === step || framesInStep >= least || framesInStep >= this.frame) return ADVANCE_COST;
    return ADVANCE_COST + (SKIP_SURPRISE / this.rate) * (1 - framesInStep / least) ** 2;
  }
}

const chains = new WeakMap<Envelopes, Node[]>();

function nodesOf(envelopes: Envelopes): Node[] {
  const known = chains.get(envelopes);
  if (known) return known;
  const { steps, stages } = envelopes;
  const nodes = stages.flatMap((step, stage) => {
    const least = (steps[step].frames?.least ?? 0) / stages.filter((each) => each === step).length;
    return range(clamp(Math.floor(least), 1, MOST_NODES)).map(() => ({ stage, step }));
  });
  const lastNodeOf = (step: number) => nodes.findLastIndex((node) => node.step === step);
  const linked = nodes.map(({ stage, step }, n) => {
    const { least = 0, most = Infinity, scale = 1 } = steps[step].frames ?? {};
    const entries = () => steps.flatMap(({ next }, before) => (next.includes(step) ? [lastNodeOf(before)] : []));
    return { stage, step, least, most, scale, predecessors: nodes[n - 1]?.step === step ? [n - 1] : entries() };
  });
  chains.set(envelopes, linked);
  return linked;
}

function overstayOf({ most, scale }: Node, framesInStep: number): number {
  return framesInStep > most ? (framesInStep - most) / scale : 0;
}
