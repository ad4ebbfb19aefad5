// The Gaussian kernel, in blocks. Points are scaled so that K(a, b) = exp(-|a - b|^2 / 2).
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
