// From one frame's states to the next one's, along the transitions.
import { NARROWEST, NEVER, SIGNED_MAGIC } from "./constants";
import { bytes, jumps, realBytes, SLOT_BYTES } from "./layout";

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
export function carryWide(edges: usize, source: usize, target: usize): void {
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

function byJump(k: usize, total: f64, isBest: bool): v128 {
  return isBest ? v128.load(jumps + k) : f64x2.mul(v128.load(jumps + k), f64x2.splat(total));
}

/** One step over plain values. */
function carryPlain(edges: usize, source: usize, target: usize, total: f64, isBest: bool): void {
  const half = bytes;
  let slot = load<usize>(edges);
  for (let k: usize = 0; k < half; k += 32) {
    const end = load<usize>(edges + (k >> 3), 4);
    let low = inline.always(byJump(k, total, isBest));
    let high = inline.always(byJump(k + 16, total, isBest));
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
function carryPanel(
  panel: usize,
  source: usize,
  target: usize,
  k: usize,
  total: f64,
  isBest: bool,
  isEight: bool,
): void {
  let a = inline.always(byJump(k, total, isBest));
  let b = inline.always(byJump(k + 16, total, isBest));
  let c = inline.always(byJump(k + 32, total, isBest));
  let d = inline.always(byJump(k + 48, total, isBest));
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
function carryFull(matrix: usize, source: usize, target: usize, total: f64, isBest: bool): void {
  let k: usize = 0;
  for (; k + 64 <= bytes; k += 64)
    inline.always(carryPanel(matrix + (k * bytes) / 8, source, target, k, total, isBest, true));
  if (k < bytes) inline.always(carryPanel(matrix + (k * bytes) / 8, source, target, k, total, isBest, false));
}

/** `edges` lists where each group's slots begin and where the last end, and then where the full matrix is, or 0.
 * `total` is the sum of `source`, which jumps come from. */
export function carry(edges: usize, source: usize, target: usize, total: f64, isBest: bool): void {
  const matrix = load<usize>(edges + (bytes >> 3), 4);
  if (matrix) inline.always(carryFull(matrix, source, target, total, isBest));
  else inline.always(carryPlain(edges, source, target, total, isBest));
}
