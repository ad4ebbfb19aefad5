// The hot loops of src/svm. Points are scaled so that K(a, b) = exp(-|a - b|^2 / 2).
// A "row" is a point's coordinates, then half its squared norm. A "panel" is eight rows, transposed.

const PANEL_BYTES_IN_CACHE = 24576;

/** exp(min(x, 0)), to a relative 2e-7. Below -60 it gives 0, which keeps denormal numbers out of later sums. */
function exp(x: v128): v128 {
  const bounded = f32x4.pmin(f32x4.pmax(x, f32x4.splat(-61)), f32x4.splat(0));
  const power = f32x4.mul(bounded, f32x4.splat(Mathf.LOG2E));
  // Adding 1.5 * 2^23 leaves the nearest whole number in the low bits.
  const shifted = f32x4.add(power, f32x4.splat(12582912));
  const r = f32x4.sub(power, f32x4.sub(shifted, f32x4.splat(12582912)));
  let p = f32x4.add(f32x4.mul(r, f32x4.splat(0.00015461444)), f32x4.splat(0.0013400428));
  p = f32x4.add(f32x4.mul(p, r), f32x4.splat(0.009618057));
  p = f32x4.add(f32x4.mul(p, r), f32x4.splat(0.05550327));
  p = f32x4.add(f32x4.mul(p, r), f32x4.splat(0.2402265));
  p = f32x4.add(f32x4.mul(p, r), f32x4.splat(Mathf.LN2));
  p = f32x4.add(f32x4.mul(p, r), f32x4.splat(1));
  return v128.and(i32x4.add(p, i32x4.shl(shifted, 23)), f32x4.gt(x, f32x4.splat(-60)));
}

function accumulate(total: v128, a: v128, b: v128, bySubtraction: bool): v128 {
  if (!bySubtraction) return f32x4.add(total, f32x4.mul(a, b));
  const difference = f32x4.sub(a, b);
  return f32x4.add(total, f32x4.mul(difference, difference));
}

function finish(target: usize, low: v128, high: v128, rowNorm: usize, panelNorms: usize, bySubtraction: bool): void {
  if (bySubtraction) {
    v128.store(target, f32x4.mul(low, f32x4.splat(-0.5)));
    v128.store(target, f32x4.mul(high, f32x4.splat(-0.5)), 16);
  } else {
    const norm = v128.load32_splat(rowNorm);
    v128.store(target, f32x4.sub(f32x4.sub(low, norm), v128.load(panelNorms)));
    v128.store(target, f32x4.sub(f32x4.sub(high, norm), v128.load(panelNorms, 16)), 16);
  }
}

/** The exponents of four rows against one panel, in eight registers. */
function block(sources: usize, targets: usize, panel: usize, column: usize, bytes: usize, bySubtraction: bool): void {
  const rowA = load<usize>(sources);
  const rowB = load<usize>(sources, 4);
  const rowC = load<usize>(sources, 8);
  const rowD = load<usize>(sources, 12);
  let a0 = f32x4.splat(0);
  let a1 = a0;
  let b0 = a0;
  let b1 = a0;
  let c0 = a0;
  let c1 = a0;
  let d0 = a0;
  let d1 = a0;
  for (let k: usize = 0; k < bytes; k += 4) {
    const low = v128.load(panel + (k << 3));
    const high = v128.load(panel + (k << 3), 16);
    let x = v128.load32_splat(rowA + k);
    a0 = inline.always(accumulate(a0, x, low, bySubtraction));
    a1 = inline.always(accumulate(a1, x, high, bySubtraction));
    x = v128.load32_splat(rowB + k);
    b0 = inline.always(accumulate(b0, x, low, bySubtraction));
    b1 = inline.always(accumulate(b1, x, high, bySubtraction));
    x = v128.load32_splat(rowC + k);
    c0 = inline.always(accumulate(c0, x, low, bySubtraction));
    c1 = inline.always(accumulate(c1, x, high, bySubtraction));
    x = v128.load32_splat(rowD + k);
    d0 = inline.always(accumulate(d0, x, low, bySubtraction));
    d1 = inline.always(accumulate(d1, x, high, bySubtraction));
  }
  const norms = panel + (bytes << 3);
  inline.always(finish(load<usize>(targets) + column, a0, a1, rowA + bytes, norms, bySubtraction));
  inline.always(finish(load<usize>(targets, 4) + column, b0, b1, rowB + bytes, norms, bySubtraction));
  inline.always(finish(load<usize>(targets, 8) + column, c0, c1, rowC + bytes, norms, bySubtraction));
  inline.always(finish(load<usize>(targets, 12) + column, d0, d1, rowD + bytes, norms, bySubtraction));
}

/** Writes K(row, every point) for `count` rows. The two address lists are padded to a multiple of four. */
export function kernelRows(
  sources: usize,
  targets: usize,
  count: i32,
  panels: usize,
  panelCount: i32,
  dimensions: i32,
  bySubtraction: bool,
): void {
  const panelBytes = (dimensions + 1) << 5;
  const tile = max(1, PANEL_BYTES_IN_CACHE / panelBytes);
  for (let first = 0; first < panelCount; first += tile) {
    const end = min(first + tile, panelCount);
    for (let i = 0; i < count << 2; i += 16) {
      for (let p = first; p < end; p++) {
        const panel = panels + p * panelBytes;
        if (bySubtraction) inline.always(block(sources + i, targets + i, panel, p << 5, dimensions << 2, true));
        else inline.always(block(sources + i, targets + i, panel, p << 5, dimensions << 2, false));
      }
    }
  }
  for (let i = 0; i < count; i++) {
    const target = load<usize>(targets + (i << 2));
    for (let at = target; at < target + (panelCount << 5); at += 16) v128.store(at, inline.always(exp(v128.load(at))));
  }
}

/** sums[m] = row . coefficients[m], as float64. `length` is a multiple of eight. */
export function weighRow(row: usize, coefficients: usize, length: i32, machines: i32, sums: usize): void {
  for (let m = 0; m < machines; m++) {
    const weights = coefficients + ((m * length) << 2);
    let low = f32x4.splat(0);
    let high = low;
    for (let k = 0; k < length << 2; k += 32) {
      low = f32x4.add(low, f32x4.mul(v128.load(row + k), v128.load(weights + k)));
      high = f32x4.add(high, f32x4.mul(v128.load(row + k, 16), v128.load(weights + k, 16)));
    }
    const total = f32x4.add(low, high);
    const pairs = f64x2.add(
      f64x2.promote_low_f32x4(total),
      f64x2.promote_low_f32x4(f32x4.shuffle(total, total, 2, 3, 2, 3)),
    );
    store<f64>(sums + (m << 3), f64x2.extract_lane(pairs, 0) + f64x2.extract_lane(pairs, 1));
  }
}

/** target -= scale * row. */
export function subtractRow(target: usize, row: usize, scale: f32, length: i32): void {
  const factor = f32x4.splat(scale);
  for (let k = 0; k < length << 2; k += 16) {
    v128.store(target + k, f32x4.sub(v128.load(target + k), f32x4.mul(factor, v128.load(row + k))));
  }
}

/** The byte offset of the largest of `values`, each plus its entry in `bars` (0, or minus infinity to bar it). */
function largest(values: usize, bars: usize, bytes: i32): i32 {
  let best = f32x4.splat(-Infinity);
  for (let k = 0; k < bytes; k += 16) best = f32x4.pmax(best, f32x4.add(v128.load(values + k), v128.load(bars + k)));
  best = f32x4.pmax(best, f32x4.shuffle(best, best, 2, 3, 0, 1));
  best = f32x4.pmax(best, f32x4.shuffle(best, best, 1, 0, 3, 2));
  for (let k = 0; k < bytes; k += 16) {
    const found = i32x4.bitmask(f32x4.eq(best, f32x4.add(v128.load(values + k), v128.load(bars + k))));
    if (found) return k + (ctz(found) << 2);
  }
  return 0;
}

/** Moves one coefficient by `step`, landing exactly on a bound that it reaches. */
function move(box: usize, step: f64, riseBar: usize, fallBar: usize): void {
  const low = load<f64>(box, 8);
  const high = load<f64>(box, 16);
  const old = load<f64>(box);
  const value = step >= high - old ? high : -step >= old - low ? low : old + step;
  store<f64>(box, value);
  store<f32>(riseBar, value < high ? 0 : -Infinity);
  store<f32>(fallBar, value > low ? 0 : -Infinity);
}

/**
 * SMO on a working set of `size` points (a multiple of four), with Fan, Chen and Lin's second-order choice of pairs.
 * `boxes` holds (coefficient, low, high) as float64. `scratch` has room for three float32 arrays of `size`.
 */
export function optimise(
  kernel: usize,
  gradient: usize,
  boxes: usize,
  scratch: usize,
  size: i32,
  tolerance: f32,
): void {
  const bytes = size << 2;
  const riseBars = scratch;
  const fallBars = scratch + bytes;
  const gains = fallBars + bytes;
  for (let k = 0; k < bytes; k += 4) move(boxes + 6 * k, 0, riseBars + k, fallBars + k);
  for (let steps = 0; steps < 20 * size; steps++) {
    const i = largest(gradient, riseBars, bytes);
    const top = f32x4.splat(load<f32>(gradient + i) + load<f32>(riseBars + i));
    const rowI = kernel + i * size;
    let gap = f32x4.splat(0);
    for (let k = 0; k < bytes; k += 16) {
      const slope = f32x4.pmax(
        f32x4.add(f32x4.sub(top, v128.load(gradient + k)), v128.load(fallBars + k)),
        f32x4.splat(0),
      );
      const bend = f32x4.pmax(f32x4.sub(f32x4.splat(1), v128.load(rowI + k)), f32x4.splat(1e-6));
      gap = f32x4.pmax(gap, slope);
      v128.store(gains + k, f32x4.div(f32x4.mul(slope, slope), bend));
    }
    if (!v128.any_true(f32x4.gt(gap, f32x4.splat(tolerance)))) return;
    const j = largest(gains, fallBars, bytes);
    const boxI = boxes + 6 * i;
    const boxJ = boxes + 6 * j;
    const room = min(load<f64>(boxI, 16) - load<f64>(boxI), load<f64>(boxJ) - load<f64>(boxJ, 8));
    const curvature = max<f32>(f32(1) - load<f32>(rowI + j), 1e-6) * 2;
    const step = min(room, f64((load<f32>(gradient + i) - load<f32>(gradient + j)) / curvature));
    move(boxI, step, riseBars + i, fallBars + i);
    move(boxJ, -step, riseBars + j, fallBars + j);
    const rowJ = kernel + j * size;
    const factor = f32x4.splat(f32(step));
    for (let k = 0; k < bytes; k += 16) {
      const change = f32x4.mul(factor, f32x4.sub(v128.load(rowI + k), v128.load(rowJ + k)));
      v128.store(gradient + k, f32x4.sub(v128.load(gradient + k), change));
    }
  }
}
