// Forward and backward. A "row" holds each state's mantissa and then each one's power of two. That has the range of
// logarithms, so no state is ever rounded to impossible, and needs no logarithm in a step.
import { carry, carryWide } from "./carry";
import { ALWAYS, BIASED_MAGIC, NARROWEST, NEVER, ONE, PLAIN_MAGIC } from "./constants";
import { exponentiate, powerOfTwo } from "./exp";
import { bytes, columns, emission, emits, FAILED_FRAME, factors, gather, highest, jumps, plain } from "./layout";

/** Of the row that was last made. */
let total: f64 = 0;
let isWide = false;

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

/** One step from `source`, which must be the row that was last made. */
export function carrySums(edges: usize, source: usize, target: usize): void {
  if (isWide) inline.always(carryWide(edges, source, target));
  else {
    inline.always(carry(edges, plain, target, total, false));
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
    store<i32>(FAILED_FRAME, t);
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
