// Viterbi. A "row" holds each state's log value.
import { carry } from "./carry";
import { ALWAYS, NEVER } from "./constants";
import { bytes, columns, emits, FAILED_FRAME, gather, highest, jumps, SLOT_BYTES } from "./layout";

/** The best way into each state, where the best of `source` is 0. Weights and jumps are logs. */
export function carryBest(edges: usize, source: usize, target: usize): void {
  inline.always(carry(edges, source, target, 0, true));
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

/** Fills a row for each frame, as forwardSums does. */
export function forwardBest(edges: usize, before: usize, isStart: bool, scores: usize, frames: i32, rows: usize): f64 {
  let logScale: f64 = 0;
  for (let t = 0, row = rows; t < frames; t++, row += bytes) {
    const isFirst = isStart && t === 0;
    if (!isFirst) inline.always(carryBest(edges, t === 0 ? before : row - bytes, row));
    logScale += inline.always(observeBest(isFirst ? before : row, scores + ((t * columns) << 3), row));
    store<i32>(FAILED_FRAME, t);
    if (!(logScale < Infinity)) return NaN;
  }
  return logScale;
}

/** From the last row to the first: writes the state that the best path into `state` came from, and goes on from there.
 * A state whose value is above its entry in `stays` came from itself, whatever the others hold. */
export function trace(edges: usize, rows: usize, frames: i32, state: i32, path: usize, stays: usize): void {
  for (let t = frames - 1; t >= 0; t--) {
    const row = rows + usize(t) * bytes;
    store<i32>(path + (t << 2), state);
    if (load<f64>(row + (state << 3)) > load<f64>(stays + (state << 3))) continue;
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
