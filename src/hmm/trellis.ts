/** Lays an HMM out for kernels/trellis.ts, whose one step all decoders share. A step costs O(transitions). */
import { DockhandError } from "../errors.ts";
import { binary } from "../numeric/compiled/trellis.ts";
import type { Matrix } from "../numeric/matrix.ts";
import { range } from "../numeric/statistics.ts";
import { type Address, borrowWorkspace, createWorkspace, type KernelModule } from "../numeric/workspace.ts";
import type { Hmm } from "./model.ts";

/** Whether to follow the best path into each state (Viterbi) or all of them (forward-backward). */
export type Paths = "best" | "all";

type Forward = (
  edges: Address,
  before: Address,
  isStart: boolean,
  scores: Address,
  frames: number,
  rows: Address,
) => number;
type Carry = (edges: Address, source: Address, target: Address) => void;
type Observe = (source: Address, scores: Address, target: Address) => number;

const trellisKernels: KernelModule<{
  configure(states: number, columns: number, ...arrays: Address[]): void;
  failure(): number;
  lastTotal(): number;
  forwardSums: Forward;
  forwardBest: Forward;
  carrySums: Carry;
  observeSums: Observe;
  share(a: Address, b: Address, spare: Address, places: Address, shares: Address): void;
  smooth(
    edges: Address,
    beta: Address,
    scores: Address,
    frames: number,
    rows: Address,
    spare: Address,
    places: Address,
  ): void;
  carryBest: Carry;
  observeBest: Observe;
  trace(edges: Address, rows: Address, frames: number, state: number, path: Address, stays: Address): void;
}> = { binary };

const GROUP = 4;
const PANEL = 8;
/** Four weights, an offset, and padding. */
const SLOT = 6;
/** Values held at once. Longer inputs keep one row for each block and compute the rest again. */
const BLOCK_VALUES = 2 ** 24;

export type Trellis = ReturnType<typeof createTrellis>;

/**
 * With `frames`, it has rows for a block of that many, in memory that the next such trellis takes over.
 * Without, it has one row, and memory of its own. `places` is the column that each state's share goes to.
 */
export function createTrellis(hmm: Hmm, paths: Paths, columns: number, frames?: number, places = hmm.emits) {
  const { start, end, emits, jump = 0 } = hmm;
  check(hmm, columns, places);
  const [states, padded] = [start.length, GROUP * Math.ceil(start.length / GROUP)];
  const width = paths === "all" ? 2 * padded : padded;
  const block = Math.max(1, Math.min(frames ?? 1, Math.floor(BLOCK_VALUES / (width + columns))));
  const sides = [slotsOf(hmm, paths, "to", "from"), slotsOf(hmm, paths, "from", "to")];
  const isFull = states > 2 * GROUP && hmm.transitions.length > states ** 2 / 2;
  const matrixLength = isFull ? padded * PANEL * Math.ceil(padded / PANEL) : 0;
  const row = [Float64Array, width] as const;
  const { kernels, arrays } = (frames === undefined ? createWorkspace : borrowWorkspace)(trellisKernels, {
    slots: [Float64Array, SLOT * sides.flat(2).length],
    matrices: [Float64Array, 2 * matrixLength],
    incoming: [Int32Array, padded / GROUP + 2],
    outgoing: [Int32Array, padded / GROUP + 2],
    emits: [Int32Array, padded],
    places: [Int32Array, padded],
    jumps: [Float64Array, padded],
    plain: [Float64Array, padded + 2 * GROUP],
    factors: [Float64Array, 2 * columns + 2],
    emission: row,
    start: row,
    before: row,
    beta: row,
    spare: row,
    shares: [Float64Array, columns],
    scores: [Float64Array, block * columns],
    rows: [Float64Array, block * width],
    stays: [Float64Array, padded],
    path: [Int32Array, block],
  });
  const at = Object.fromEntries(Object.entries(arrays).map(([name, { byteOffset }]) => [name, byteOffset])) as Record<
    keyof typeof arrays,
    Address
  >;

  const offsets = new Int32Array(arrays.slots.buffer, at.slots);
  let next = 0;
  for (const [side, ends] of [arrays.incoming, arrays.outgoing].entries()) {
    const matrix = arrays.matrices
      .subarray(side * matrixLength, (side + 1) * matrixLength)
      .fill(paths === "all" ? 0 : -Infinity);
    ends[ends.length - 1] = isFull ? matrix.byteOffset : 0;
    ends[0] = at.slots + 8 * next;
    for (const [group, slots] of sides[side].entries()) {
      for (const { first, weights } of slots) {
        arrays.slots.set(weights, next);
        offsets[2 * (next + GROUP)] = 8 * first;
        next += SLOT;
        for (let lane = 0, here = GROUP * group; isFull && lane < GROUP; lane++, here++) {
          const place = (here - (here % PANEL)) * padded + (first + lane) * PANEL + (here % PANEL);
          if (first + lane >= 0 && first + lane < padded) matrix[place] = weights[lane];
        }
      }
      ends[group + 1] = at.slots + 8 * next;
    }
  }
  for (let s = 0; s < padded; s++) {
    const real = Math.min(s, states - 1);
    arrays.emits[s] = 8 * (emits?.[real] ?? real);
    arrays.places[s] = 8 * (places?.[real] ?? real);
  }
  if (paths === "best") arrays.stays.set(marginsToStay(sides[0], Math.log(jump / states)));
  arrays.plain.fill(0);
  kernels.configure(states, columns, at.emits, at.jumps, at.plain + 8 * GROUP, at.factors, at.emission);

  /** Writes a row from each state's probability. */
  const fill = (target: Float64Array, probabilityOf: (state: number) => number) => {
    target.fill(paths === "all" ? 0 : -Infinity);
    for (let s = 0; s < states; s++) target[s] = paths === "all" ? probabilityOf(s) : Math.log(probabilityOf(s));
  };
  fill(arrays.jumps, () => jump / states);
  fill(arrays.start, (s) => start[s]);
  fill(arrays.beta, (s) => end?.[s] ?? 1);

  /** Copies in the scores of up to a block of frames. Returns how many. */
  function load({ data, rows }: Matrix, first: number): number {
    const count = Math.min(block, rows - first);
    if (block > 1) arrays.scores.set(data.subarray(first * columns, (first + count) * columns));
    else for (let c = 0; c < columns; c++) arrays.scores[c] = data[first * columns + c];
    return count;
  }

  /** Fills `rows` from frame `first` on, going on from `before`. Returns the log of the scale that was taken out of them. */
  function forward(logScores: Matrix, first: number, isStart: boolean): number {
    const run = paths === "all" ? kernels.forwardSums : kernels.forwardBest;
    const logScale = run(at.incoming, at.before, isStart, at.scores, load(logScores, first), at.rows);
    if (!Number.isNaN(logScale)) return logScale;
    const frame = first + kernels.failure();
    throw new DockhandError(
      "bad-option",
      `No state can explain frame ${frame}: its log scores are missing, NaN or infinite.`,
    );
  }

  function logsOf(values: Float64Array, first = 0): Float64Array {
    const own = values.slice(first, first + states);
    return paths === "best"
      ? own
      : own.map((mantissa, s) => Math.log(mantissa) + Math.LN2 * values[first + padded + s]);
  }

  const [observe, carry] =
    paths === "all" ? [kernels.observeSums, kernels.carrySums] : [kernels.observeBest, kernels.carryBest];
  return { kernels, arrays, at, padded, width, block, forward, observe, carry, logsOf };
}

/** The kernels trust every index. */
function check({ start, transitions, emits }: Hmm, columns: number, places?: number[]): void {
  const isBelow = (limit: number) => (index: number) => Number.isInteger(index) && index >= 0 && index < limit;
  const isState = isBelow(start.length);
  if (start.length === 0 || !transitions.every(({ from, to }) => isState(from) && isState(to)))
    throw new DockhandError("bad-option", `An HMM of ${start.length} states has a transition to or from no state.`);
  if (!start.every((_, s) => [emits?.[s] ?? s, places?.[s] ?? s].every(isBelow(columns))))
    throw new DockhandError(
      "bad-option",
      `The HMM's states read more columns of scores than the ${columns} there are.`,
    );
}

/** For each group of states on the `here` side, its transitions by the first of the states that they line up with. */
function slotsOf({ start, transitions, jump = 0 }: Hmm, paths: Paths, here: "from" | "to", there: "from" | "to") {
  const groups = range(Math.ceil(start.length / GROUP)).map(() => new Map<number, number[]>());
  for (const edge of transitions) {
    const [slots, lane] = [groups[Math.floor(edge[here] / GROUP)], edge[here] % GROUP];
    const weights = slots.get(edge[there] - lane) ?? [0, 0, 0, 0];
    weights[lane] += (1 - jump) * edge.probability;
    slots.set(edge[there] - lane, weights);
  }
  // A sum gets every jump from the shared term. A best path takes one edge, which must then hold its own jump.
  const logOf = (weight: number) => Math.log(weight && weight + jump / start.length);
  return groups.map((slots) =>
    [...slots]
      .sort(([a], [b]) => a - b)
      .map(([first, weights]) => ({ first, weights: paths === "all" ? weights : weights.map(logOf) })),
  );
}

/** For each state, the log weight of its likeliest way in from elsewhere, less that of staying. */
function marginsToStay(incoming: ReturnType<typeof slotsOf>, logJump: number): number[] {
  return incoming.flatMap((slots, group) =>
    range(GROUP).map((lane) => {
      const own = slots.find(({ first }) => first === GROUP * group);
      const other = slots.reduce((top, slot) => (slot === own ? top : Math.max(top, slot.weights[lane])), logJump);
      return other - (own?.weights[lane] ?? -Infinity);
    }),
  );
}
