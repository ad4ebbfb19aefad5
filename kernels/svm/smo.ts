// The solver's loops: choosing a working set, optimising it, and updating the gradient.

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
