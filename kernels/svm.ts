// The hot loops of src/svm. Points are scaled so that K(a, b) = exp(-|a - b|^2 / 2).
// A "row" is a point's coordinates in 32-bit words, then half its squared norm, then what its integers count in.
// A "panel" is eight rows, transposed.

const PANEL_BYTES_IN_CACHE = 20480;
/** At most this many panels at a time, so that their kernel values stay in the cache too. */
const MOST_PANELS = 64;
const TILE_ROW_BYTES = MOST_PANELS * 32;

/** How a distance is found: from a float32 product, from float32 differences, or from a product of 16-bit pairs. */
const PRODUCT = 0;
const DIFFERENCE = 1;
const INTEGERS = 2;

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

function accumulate(total: v128, a: v128, b: v128, way: i32): v128 {
  if (way === INTEGERS) return i32x4.add(total, i32x4.dot_i16x8_s(a, b));
  if (way === PRODUCT) return f32x4.add(total, f32x4.mul(a, b));
  const difference = f32x4.sub(a, b);
  return f32x4.add(total, f32x4.mul(difference, difference));
}

/** `row` and `panel` point past the coordinates. */
function exponent(total: v128, row: usize, panel: usize, way: i32): v128 {
  if (way === DIFFERENCE) return f32x4.mul(total, f32x4.splat(-0.5));
  const product =
    way === PRODUCT
      ? total
      : f32x4.mul(f32x4.convert_i32x4_s(total), f32x4.mul(v128.load32_splat(row, 4), v128.load(panel, 32)));
  return f32x4.sub(f32x4.sub(product, v128.load32_splat(row)), v128.load(panel));
}

function finish(target: usize, low: v128, high: v128, row: usize, panel: usize, way: i32): void {
  v128.store(target, inline.always(exponent(low, row, panel, way)));
  v128.store(target, inline.always(exponent(high, row, panel + 16, way)), 16);
}

/** The exponents of one row, or of four in eight registers, against one panel. */
function block(row: usize, isFour: bool, panel: usize, bytes: usize, target: usize, way: i32): void {
  const rowB = row + bytes + 8;
  const rowC = rowB + bytes + 8;
  const rowD = rowC + bytes + 8;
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
    let x = v128.load32_splat(row + k);
    a0 = inline.always(accumulate(a0, x, low, way));
    a1 = inline.always(accumulate(a1, x, high, way));
    if (!isFour) continue;
    x = v128.load32_splat(rowB + k);
    b0 = inline.always(accumulate(b0, x, low, way));
    b1 = inline.always(accumulate(b1, x, high, way));
    x = v128.load32_splat(rowC + k);
    c0 = inline.always(accumulate(c0, x, low, way));
    c1 = inline.always(accumulate(c1, x, high, way));
    x = v128.load32_splat(rowD + k);
    d0 = inline.always(accumulate(d0, x, low, way));
    d1 = inline.always(accumulate(d1, x, high, way));
  }
  const rest = panel + (bytes << 3);
  inline.always(finish(target, a0, a1, row + bytes, rest, way));
  if (!isFour) return;
  inline.always(finish(target + TILE_ROW_BYTES, b0, b1, rowB + bytes, rest, way));
  inline.always(finish(target + 2 * TILE_ROW_BYTES, c0, c1, rowC + bytes, rest, way));
  inline.always(finish(target + 3 * TILE_ROW_BYTES, d0, d1, rowD + bytes, rest, way));
}

function blocks(row: usize, isFour: bool, panels: usize, count: i32, bytes: usize, tile: usize, way: i32): void {
  for (let p: usize = 0; p < usize(count); p++)
    inline.always(block(row, isFour, panels + p * ((bytes + 8) << 3), bytes, tile + (p << 5), way));
}

/** Fills `tile` with exponents. Each case is compiled on its own. */
function fillTile(row: usize, isFour: bool, panels: usize, count: i32, bytes: usize, tile: usize, way: i32): void {
  if (way === INTEGERS && isFour) inline.always(blocks(row, true, panels, count, bytes, tile, INTEGERS));
  else if (way === INTEGERS) inline.always(blocks(row, false, panels, count, bytes, tile, INTEGERS));
  else if (way === PRODUCT && isFour) inline.always(blocks(row, true, panels, count, bytes, tile, PRODUCT));
  else if (way === PRODUCT) inline.always(blocks(row, false, panels, count, bytes, tile, PRODUCT));
  else inline.always(blocks(row, isFour, panels, count, bytes, tile, DIFFERENCE));
}

function exponentiate(source: usize, target: usize, bytes: usize): void {
  for (let k: usize = 0; k < bytes; k += 32) {
    v128.store(target + k, inline.always(exp(v128.load(source + k))));
    v128.store(target + k, inline.always(exp(v128.load(source + k, 16))), 16);
  }
}

function addLanes(target: usize, lanes: v128): void {
  const pairs = f64x2.add(
    f64x2.promote_low_f32x4(lanes),
    f64x2.promote_low_f32x4(f32x4.shuffle(lanes, lanes, 2, 3, 2, 3)),
  );
  store<f64>(target, load<f64>(target) + f64x2.extract_lane(pairs, 0) + f64x2.extract_lane(pairs, 1));
}

/** Adds the products of `one` with four others, `stride` apart, to four sums. */
function weigh(one: usize, four: usize, stride: usize, bytes: usize, sums: usize, sumStride: usize): void {
  let a = f32x4.splat(0);
  let b = a;
  let c = a;
  let d = a;
  const third = four + 2 * stride;
  for (let k: usize = 0; k < bytes; k += 16) {
    const shared = v128.load(one + k);
    a = f32x4.add(a, f32x4.mul(shared, v128.load(four + k)));
    b = f32x4.add(b, f32x4.mul(shared, v128.load(four + stride + k)));
    c = f32x4.add(c, f32x4.mul(shared, v128.load(third + k)));
    d = f32x4.add(d, f32x4.mul(shared, v128.load(third + stride + k)));
  }
  inline.always(addLanes(sums, a));
  inline.always(addLanes(sums + sumStride, b));
  inline.always(addLanes(sums + 2 * sumStride, c));
  inline.always(addLanes(sums + 3 * sumStride, d));
}

function panelsAtOnce(words: i32): i32 {
  return min(MOST_PANELS, max(4, PANEL_BYTES_IN_CACHE / ((words + 2) << 5)));
}

/** Writes K(row, every point) for `count` rows, each at its address in `targets`. */
export function kernelRows(
  rows: usize,
  count: i32,
  panels: usize,
  panelCount: i32,
  words: i32,
  way: i32,
  tile: usize,
  targets: usize,
): void {
  for (let first = 0; first < panelCount; first += panelsAtOnce(words)) {
    const some = min(panelsAtOnce(words), panelCount - first);
    for (let i = 0; i < count; i += 4) {
      fillTile(
        rows + ((i * (words + 2)) << 2),
        count - i > 1,
        panels + ((first * (words + 2)) << 5),
        some,
        words << 2,
        tile,
        way,
      );
      for (let r = 0; r < min(4, count - i); r++)
        inline.always(
          exponentiate(tile + r * TILE_ROW_BYTES, load<usize>(targets + ((i + r) << 2)) + (first << 5), some << 5),
        );
    }
  }
}

/** Adds K(row, every point) . weights to the float64 sums: a row of them for each row, and an entry for each machine.
 * It takes four rows at a time, or one row and four machines, so both lists need room for three more. */
export function decide(
  rows: usize,
  count: i32,
  panels: usize,
  panelCount: i32,
  words: i32,
  way: i32,
  tile: usize,
  weights: usize,
  machines: i32,
  sums: usize,
): void {
  for (let first = 0; first < panelCount; first += panelsAtOnce(words)) {
    const some = min(panelsAtOnce(words), panelCount - first);
    for (let i = 0; i < count; i += 4) {
      fillTile(
        rows + ((i * (words + 2)) << 2),
        count - i > 1,
        panels + ((first * (words + 2)) << 5),
        some,
        words << 2,
        tile,
        way,
      );
      for (let r = 0; r < min(4, count - i); r++)
        inline.always(exponentiate(tile + r * TILE_ROW_BYTES, tile + r * TILE_ROW_BYTES, some << 5));
      for (let m = 0; m < machines; m += count - i > 1 ? 1 : 4) {
        const own = weights + ((m * panelCount + first) << 5);
        const sum = sums + ((i * machines + m) << 3);
        if (count - i > 1) inline.always(weigh(own, tile, TILE_ROW_BYTES, some << 5, sum, machines << 3));
        else inline.always(weigh(tile, own, panelCount << 5, some << 5, sum, 8));
      }
    }
  }
}

/** target -= the sum of `count` rows, each times its scale. Both lists are padded to a multiple of four. */
export function subtractRows(target: usize, rows: usize, scales: usize, count: i32, length: i32): void {
  for (let i = 0; i < count << 2; i += 16) {
    const a = load<usize>(rows + i);
    const b = load<usize>(rows + i, 4);
    const c = load<usize>(rows + i, 8);
    const d = load<usize>(rows + i, 12);
    const scaleA = v128.load32_splat(scales + i);
    const scaleB = v128.load32_splat(scales + i, 4);
    const scaleC = v128.load32_splat(scales + i, 8);
    const scaleD = v128.load32_splat(scales + i, 12);
    for (let k = 0; k < length << 2; k += 16) {
      const first = f32x4.add(f32x4.mul(scaleA, v128.load(a + k)), f32x4.mul(scaleB, v128.load(b + k)));
      const second = f32x4.add(f32x4.mul(scaleC, v128.load(c + k)), f32x4.mul(scaleD, v128.load(d + k)));
      v128.store(target + k, f32x4.sub(v128.load(target + k), f32x4.add(first, second)));
    }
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

/** Sets the bars of `count` points from their `boxes`, which hold (coefficient, low, high) as float64. */
export function setBars(boxes: usize, count: i32, riseBars: usize, fallBars: usize): void {
  for (let k = 0; k < count << 2; k += 4) move(boxes + 6 * k, 0, riseBars + k, fallBars + k);
}

/** Lists up to `most` unbarred points with the steepest gradient in `direction`, steepest first. Returns how many. */
export function steepest(
  gradient: usize,
  bars: usize,
  length: i32,
  direction: f32,
  most: i32,
  points: usize,
  slopes: usize,
): i32 {
  let found = 0;
  let least = f32x4.splat(-Infinity);
  for (let k = 0; k < length << 2; k += 16) {
    const slope = f32x4.add(f32x4.mul(v128.load(gradient + k), f32x4.splat(direction)), v128.load(bars + k));
    for (let lanes = i32x4.bitmask(f32x4.gt(slope, least)); lanes !== 0; lanes &= lanes - 1) {
      const at = k + (ctz(lanes) << 2);
      const value = direction * load<f32>(gradient + at);
      if (value <= f32x4.extract_lane(least, 0)) continue;
      let place = min(found, most - 1) << 2;
      for (; place > 0 && load<f32>(slopes + place - 4) < value; place -= 4) {
        store<f32>(slopes + place, load<f32>(slopes + place - 4));
        store<i32>(points + place, load<i32>(points + place - 4));
      }
      store<f32>(slopes + place, value);
      store<i32>(points + place, at >> 2);
      found = min(found + 1, most);
      if (found === most) least = v128.load32_splat(slopes + ((most - 1) << 2));
    }
  }
  return found;
}

/** The kernel matrix of a working set, `size` wide, from its points' cached rows. */
export function gatherKernel(set: usize, rows: usize, count: i32, size: i32, kernel: usize): void {
  for (let a = 0; a < count; a++) {
    const row = load<usize>(rows + (a << 2));
    for (let b = 0; b <= a; b++) {
      const value = load<f32>(row + (load<i32>(set + (b << 2)) << 2));
      store<f32>(kernel + ((a * size + b) << 2), value);
      store<f32>(kernel + ((b * size + a) << 2), value);
    }
  }
}

/** SMO on a working set of `size` points (a multiple of four), with Fan, Chen and Lin's second-order choice of pairs.
 * `scratch` has room for three float32 arrays of `size`, and is left holding the two bars. */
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
  setBars(boxes, size, riseBars, fallBars);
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
