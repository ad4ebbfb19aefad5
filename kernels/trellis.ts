// The recursions of src/hmm (Rabiner 1989, equations 20, 25 and 33), four states at a time.
//
// For the best path, a "row" holds each state's log value. For sums it holds each state's mantissa and then each one's
// power of two. That has the range of logarithms, so no state is ever rounded to impossible, at the price of products.
//
// The transitions into four neighbouring states are a list of "slots". A slot has four weights and the byte offset of
// the four neighbouring states that they come from, so a chain costs two slots and a full matrix one for each state.

const SLOT_BYTES = 48;

// V8 builds a constant vector anew for each loop, which in loops this short costs more than the work. A load does not.
const NEVER = memory.data<f64>([-Infinity]);
const ALWAYS = memory.data<f64>([Infinity]);
const ONE = memory.data<f64>([1]);
const MINUS_ONE = memory.data<f64>([-1]);
const LOG2E = memory.data<f64>([Math.LOG2E]);
const LN2 = memory.data<f64>([Math.LN2]);
const LOWEST_POWER = memory.data<f64>([-1023]);
/** While all states are within this power of two of the best, they can be summed as plain numbers. */
const NARROWEST = memory.data<f64>([-600]);
/** Adding 2^52 leaves a whole number in the low bits. The others add a float's bias, and room for a sign. */
const PLAIN_MAGIC = memory.data<f64>([4503599627370496.0]);
const BIASED_MAGIC = memory.data<f64>([4503599627370496.0 + 1023]);
const SIGNED_MAGIC = memory.data<f64>([1.5 * 4503599627370496.0]);
const SERIES = memory.data<f64>([
  1,
  1,
  1 / 2.0,
  1 / 6.0,
  1 / 24.0,
  1 / 120.0,
  1 / 720.0,
  1 / 5040.0,
  1 / 40320.0,
  1 / 362880.0,
  1 / 3628800.0,
  1 / 39916800.0,
]);

/** Of one value for each state, and the same padded to a whole group. */
let realBytes: usize = 0;
let bytes: usize = 0;
let columns: i32 = 0;
let emits: usize = 0;
let jumps: usize = 0;
let plain: usize = 0;
let factors: usize = 0;
let emission: usize = 0;
let total: f64 = 0;
let isWide = false;
let failedFrame = 0;

/** `emitsAt` holds byte offsets in a frame's scores. The last three are room to work in. */
export function configure(
  states: i32,
  columnCount: i32,
  emitsAt: usize,
  jumpsAt: usize,
  plainAt: usize,
  factorsAt: usize,
  emissionAt: usize,
): void {
  realBytes = states << 3;
  bytes = (realBytes + 31) & ~31;
  columns = columnCount;
  emits = emitsAt;
  jumps = jumpsAt;
  plain = plainAt;
  factors = factorsAt;
  emission = emissionAt;
}

/** After a forward pass has returned NaN. */
export function failure(): i32 {
  return failedFrame;
}

function highest(pair: v128): f64 {
  return f64x2.extract_lane(f64x2.pmax(pair, f64x2.shuffle(pair, pair, 1, 0)), 0);
}

function gather(values: usize, offsets: usize): v128 {
  return v128.load64_lane(values + load<u32>(offsets, 4), v128.load64_zero(values + load<u32>(offsets)), 1);
}

/** 2^n for whole n up to 0. It is 0 for n below -1022, or NaN. */
function powerOfTwo(n: v128): v128 {
  return i64x2.shl(f64x2.add(f64x2.pmax(v128.load64_splat(LOWEST_POWER), n), v128.load64_splat(BIASED_MAGIC)), 52);
}

function horner(x: v128, inner: v128, term: i32): v128 {
  return f64x2.add(f64x2.mul(inner, x), v128.load64_splat(SERIES + 8 * term));
}

/** Every second term of exp's series, from `term` on, without its power of x. */
function halfSeries(square: v128, term: i32): v128 {
  let sum = inline.always(horner(square, v128.load64_splat(SERIES + 8 * (term + 10)), term + 8));
  sum = inline.always(horner(square, sum, term + 6));
  sum = inline.always(horner(square, sum, term + 4));
  sum = inline.always(horner(square, sum, term + 2));
  return inline.always(horner(square, sum, term));
}

/** exp(x) for |x| up to ln(2) / 2, to a relative 1e-14. */
function smallExp(x: v128): v128 {
  const square = f64x2.mul(x, x);
  return f64x2.add(inline.always(halfSeries(square, 0)), f64x2.mul(x, inline.always(halfSeries(square, 1))));
}

/** From log values to mantissas at `target` and powers at `target + size`. */
function exponentiate(logs: usize, size: usize, target: usize): void {
  for (let k: usize = 0; k < size; k += 16) {
    const x = f64x2.mul(v128.load(logs + k), v128.load64_splat(LOG2E));
    const power = f64x2.nearest(x);
    // For minus infinity the rest is NaN, which pmax passes over.
    const rest = f64x2.pmax(v128.load64_splat(MINUS_ONE), f64x2.sub(x, power));
    v128.store(target + k, inline.always(smallExp(f64x2.mul(rest, v128.load64_splat(LN2)))));
    v128.store(target + size + k, power);
  }
}

/** Fills the row `emission` from a frame's log scores. States often share a column, so each is exponentiated once. */
function emit(scores: usize): void {
  const size: usize = ((columns + 1) >> 1) << 4;
  inline.always(exponentiate(scores, size, factors));
  for (let k: usize = 0; k < bytes; k += 16) {
    v128.store(emission + k, inline.always(gather(factors, emits + (k >> 1))));
    v128.store(emission + bytes + k, inline.always(gather(factors + size, emits + (k >> 1))));
  }
}

/** target = a b, scaled so that its highest power is 0. Returns the power that was taken out; NaN if there is none. */
function multiply(a: usize, b: usize, target: usize): f64 {
  const half = bytes;
  let top = v128.load64_splat(NEVER);
  let isSound = i64x2.splat(-1);
  for (let k: usize = 0; k < half; k += 16) {
    const product = f64x2.mul(v128.load(a + k), v128.load(b + k));
    const given = f64x2.add(v128.load(a + half + k), v128.load(b + half + k));
    const own = f64x2.sub(
      v128.or(i64x2.shr_u(product, 52), v128.load64_splat(PLAIN_MAGIC)),
      v128.load64_splat(BIASED_MAGIC),
    );
    const isZero = f64x2.eq(product, f64x2.splat(0));
    const power = f64x2.add(f64x2.add(given, own), v128.and(isZero, v128.load64_splat(NEVER)));
    v128.store(target + k, v128.or(i64x2.shr_u(i64x2.shl(product, 12), 12), v128.load64_splat(ONE)));
    v128.store(target + half + k, power);
    top = f64x2.pmax(top, power);
    isSound = v128.and(isSound, f64x2.lt(given, v128.load64_splat(ALWAYS)));
  }
  const power = inline.always(highest(top));
  inline.always(settle(target, power));
  return i64x2.all_true(isSound) && power > -Infinity ? power : NaN;
}

/** Takes `power` out of a row, and sets `plain`, `total` and `isWide` from it. */
function settle(row: usize, power: f64): void {
  const half = bytes;
  const flat = plain;
  let sum = f64x2.splat(0);
  let hasFar = sum;
  for (let k: usize = 0; k < half; k += 16) {
    const own = f64x2.sub(v128.load(row + half + k), f64x2.splat(power));
    const isNear = f64x2.gt(own, v128.load64_splat(NARROWEST));
    const value = v128.and(isNear, f64x2.mul(v128.load(row + k), inline.always(powerOfTwo(own))));
    v128.store(row + half + k, own);
    v128.store(flat + k, value);
    sum = f64x2.add(sum, value);
    hasFar = v128.or(hasFar, v128.andnot(f64x2.gt(own, v128.load64_splat(NEVER)), isNear));
  }
  total = f64x2.extract_lane(sum, 0) + f64x2.extract_lane(sum, 1);
  // A jump outweighs whatever is that far behind.
  isWide = v128.any_true(hasFar) && load<f64>(jumps) === 0;
}

/** The powers of two states' sources in a slot; minus infinity where there is no transition. */
function powersIn(powers: usize, slot: usize): v128 {
  return v128.bitselect(v128.load(powers), v128.load64_splat(NEVER), f64x2.gt(v128.load(slot), f64x2.splat(0)));
}

function scaledTerm(source: usize, half: usize, slot: usize, top: v128): v128 {
  const behind = f64x2.sub(inline.always(powersIn(source + half, slot)), top);
  const counts = f64x2.gt(behind, v128.load64_splat(NARROWEST));
  // Adding to a number's exponent scales it.
  const scaled = i64x2.add(v128.load(source), i64x2.shl(f64x2.add(behind, v128.load64_splat(SIGNED_MAGIC)), 52));
  return f64x2.mul(v128.and(scaled, counts), v128.load(slot));
}

/** Sums each state's terms on the scale of its own largest. */
function carryWide(edges: usize, source: usize, target: usize): void {
  const half = bytes;
  for (let k: usize = 0; k < half; k += 32) {
    const first = load<usize>(edges + (k >> 3));
    const end = load<usize>(edges + (k >> 3), 4);
    let lowTop = v128.load64_splat(NEVER);
    let highTop = lowTop;
    for (let slot = first; slot < end; slot += SLOT_BYTES) {
      const powers = source + half + load<i32>(slot, 32);
      lowTop = f64x2.pmax(lowTop, inline.always(powersIn(powers, slot)));
      highTop = f64x2.pmax(highTop, inline.always(powersIn(powers + 16, slot + 16)));
    }
    let low = f64x2.splat(0);
    let high = low;
    for (let slot = first; slot < end; slot += SLOT_BYTES) {
      const from = source + load<i32>(slot, 32);
      low = f64x2.add(low, inline.always(scaledTerm(from, half, slot, lowTop)));
      high = f64x2.add(high, inline.always(scaledTerm(from + 16, half, slot + 16, highTop)));
    }
    v128.store(target + k, low);
    v128.store(target + k, high, 16);
    v128.store(target + half + k, lowTop);
    v128.store(target + half + k, highTop, 16);
  }
}

/** Takes in one more way to arrive. For the best path, values and weights are logs. */
function arrive(sofar: v128, value: v128, weight: v128, isBest: bool): v128 {
  return isBest ? f64x2.pmax(sofar, f64x2.add(value, weight)) : f64x2.add(sofar, f64x2.mul(value, weight));
}

function byJump(k: usize, isBest: bool): v128 {
  return isBest ? v128.load(jumps + k) : f64x2.mul(v128.load(jumps + k), f64x2.splat(total));
}

/** One step over plain values. */
function carryPlain(edges: usize, source: usize, target: usize, isBest: bool): void {
  const half = bytes;
  let slot = load<usize>(edges);
  for (let k: usize = 0; k < half; k += 32) {
    const end = load<usize>(edges + (k >> 3), 4);
    let low = inline.always(byJump(k, isBest));
    let high = inline.always(byJump(k + 16, isBest));
    for (; slot < end; slot += SLOT_BYTES) {
      const from = source + load<i32>(slot, 32);
      low = inline.always(arrive(low, v128.load(from), v128.load(slot), isBest));
      high = inline.always(arrive(high, v128.load(from, 16), v128.load(slot, 16), isBest));
    }
    v128.store(target + k, low);
    v128.store(target + k, high, 16);
  }
}

function arriveTwice(sofar: v128, x: v128, y: v128, weights: usize, isBest: bool): v128 {
  const first = inline.always(arrive(sofar, x, v128.load(weights), isBest));
  return inline.always(arrive(first, y, v128.load(weights, 64), isBest));
}

/** Into eight states or, at the end, four. */
function carryPanel(panel: usize, source: usize, target: usize, k: usize, isBest: bool, isEight: bool): void {
  let a = inline.always(byJump(k, isBest));
  let b = inline.always(byJump(k + 16, isBest));
  let c = inline.always(byJump(k + 32, isBest));
  let d = inline.always(byJump(k + 48, isBest));
  const end = source + realBytes;
  for (let from = source, weights = panel; from < end; from += 16, weights += 128) {
    const x = v128.load64_splat(from);
    const y = v128.load64_splat(from, 8);
    a = inline.always(arriveTwice(a, x, y, weights, isBest));
    b = inline.always(arriveTwice(b, x, y, weights + 16, isBest));
    if (!isEight) continue;
    c = inline.always(arriveTwice(c, x, y, weights + 32, isBest));
    d = inline.always(arriveTwice(d, x, y, weights + 48, isBest));
  }
  v128.store(target + k, a);
  v128.store(target + k, b, 16);
  if (!isEight) return;
  v128.store(target + k, c, 32);
  v128.store(target + k, d, 48);
}

/** The same through a full matrix, laid out as each source's weights into eight states, then into the next eight. */
function carryFull(matrix: usize, source: usize, target: usize, isBest: bool): void {
  let k: usize = 0;
  for (; k + 64 <= bytes; k += 64) inline.always(carryPanel(matrix + (k * bytes) / 8, source, target, k, isBest, true));
  if (k < bytes) inline.always(carryPanel(matrix + (k * bytes) / 8, source, target, k, isBest, false));
}

/** `edges` lists where each group's slots begin and where the last end, and then where the full matrix is, or 0. */
function carry(edges: usize, source: usize, target: usize, isBest: bool): void {
  const matrix = load<usize>(edges + (bytes >> 3), 4);
  if (matrix) inline.always(carryFull(matrix, source, target, isBest));
  else inline.always(carryPlain(edges, source, target, isBest));
}

/** One step from `source`, which must be the row that was last made. */
export function carrySums(edges: usize, source: usize, target: usize): void {
  if (isWide) inline.always(carryWide(edges, source, target));
  else {
    inline.always(carry(edges, plain, target, false));
    for (let k = target + bytes; k < target + 2 * bytes; k += 16) v128.store(k, f64x2.splat(0));
  }
}

/** Fills a row for each frame. `before` is the previous frame's row or, with `isStart`, the start. Returns the log scale. */
export function forwardSums(edges: usize, before: usize, isStart: bool, scores: usize, frames: i32, rows: usize): f64 {
  if (!isStart) settle(before, 0);
  let powers: f64 = 0;
  for (let t = 0, row = rows; t < frames; t++, row += 2 * bytes) {
    inline.always(emit(scores + ((t * columns) << 3)));
    const isFirst = isStart && t === 0;
    if (!isFirst) inline.always(carrySums(edges, t === 0 ? before : row - 2 * bytes, row));
    powers += inline.always(multiply(isFirst ? before : row, emission, row));
    failedFrame = t;
    if (!(powers < Infinity)) return NaN;
  }
  return powers * Math.LN2;
}

/** The sum of the row that was last made. */
export function lastTotal(): f64 {
  return total;
}

/** Adds each state's share of a b to `shares`, at its byte offset in `places`. */
export function share(a: usize, b: usize, spare: usize, places: usize, shares: usize): void {
  inline.always(multiply(a, b, spare));
  const scale = 1 / total;
  for (let k: usize = 0; k < bytes; k += 8) {
    const place = shares + load<u32>(places + (k >> 1));
    store<f64>(place, load<f64>(place) + scale * load<f64>(plain + k));
  }
}

/** target = source times a frame's scores. Returns the power that was taken out. */
export function observeSums(source: usize, scores: usize, target: usize): f64 {
  emit(scores);
  return multiply(source, emission, target);
}

/** From the last frame to the first: replaces its scores with its posteriors, and moves `beta` back past it. */
export function smooth(
  edges: usize,
  beta: usize,
  scores: usize,
  frames: i32,
  rows: usize,
  spare: usize,
  places: usize,
): void {
  for (let t = frames - 1; t >= 0; t--) {
    const own = scores + ((t * columns) << 3);
    inline.always(emit(own));
    for (let c = 0; c < columns; c++) store<f64>(own + (c << 3), 0);
    inline.always(share(rows + 2 * t * bytes, beta, spare, places, own));
    inline.always(multiply(beta, emission, spare));
    inline.always(carrySums(edges, spare, beta));
  }
}

/** The best way into each state, where the best of `source` is 0. Weights and jumps are logs. */
export function carryBest(edges: usize, source: usize, target: usize): void {
  inline.always(carry(edges, source, target, true));
}

/** target = source + scores, less the best of that, which is returned; NaN if there is none. */
export function observeBest(source: usize, scores: usize, target: usize): f64 {
  const half = bytes;
  let top = v128.load64_splat(NEVER);
  let isSound = i64x2.splat(-1);
  for (let k: usize = 0; k < half; k += 16) {
    const value = f64x2.add(v128.load(source + k), inline.always(gather(scores, emits + (k >> 1))));
    v128.store(target + k, value);
    top = f64x2.pmax(top, value);
    isSound = v128.and(isSound, f64x2.lt(value, v128.load64_splat(ALWAYS)));
  }
  const best = inline.always(highest(top));
  for (let k: usize = 0; k < half; k += 16) v128.store(target + k, f64x2.sub(v128.load(target + k), f64x2.splat(best)));
  return i64x2.all_true(isSound) && best > -Infinity ? best : NaN;
}

/** As forwardSums. */
export function forwardBest(edges: usize, before: usize, isStart: bool, scores: usize, frames: i32, rows: usize): f64 {
  let logScale: f64 = 0;
  for (let t = 0, row = rows; t < frames; t++, row += bytes) {
    const isFirst = isStart && t === 0;
    if (!isFirst) inline.always(carryBest(edges, t === 0 ? before : row - bytes, row));
    logScale += inline.always(observeBest(isFirst ? before : row, scores + ((t * columns) << 3), row));
    failedFrame = t;
    if (!(logScale < Infinity)) return NaN;
  }
  return logScale;
}

/** From the last row to the first: writes the state that the best path into `state` came from, and goes on from there. */
export function trace(edges: usize, rows: usize, frames: i32, state: i32, path: usize): void {
  for (let t = frames - 1; t >= 0; t--) {
    const row = rows + usize(t) * bytes;
    const lane = (state & 3) << 3;
    let top = load<f64>(jumps);
    let from = -1;
    const end = load<usize>(edges + (state & ~3), 4);
    for (let slot = load<usize>(edges + (state & ~3)); slot < end; slot += SLOT_BYTES) {
      const offset = load<i32>(slot, 32) + lane;
      const value = load<f64>(row + offset) + load<f64>(slot + lane);
      if (value > top) {
        top = value;
        from = offset;
      }
    }
    // A jump comes from the best state, whose value is 0.
    if (from < 0) for (from = 0; load<f64>(row + from) < 0; ) from += 8;
    state = from >> 3;
    store<i32>(path + (t << 2), state);
  }
}
