// The hot loop of the guard's envelopes.

/**
 * distances[s] = the sum of z^2 / (1 + z) over z = max(0, (features - limits[s]) * inverseScales[s]), as float64.
 * `width` is a multiple of four.
 */
export function excess(
  features: usize,
  limits: usize,
  inverseScales: usize,
  width: i32,
  states: i32,
  distances: usize,
): void {
  const bytes = width << 2;
  for (let s = 0; s < states; s++) {
    let total = f32x4.splat(0);
    for (let k = 0, at = s * bytes; k < bytes; k += 16, at += 16) {
      const over = f32x4.mul(f32x4.sub(v128.load(features + k), v128.load(limits + at)), v128.load(inverseScales + at));
      // pmax returns its first operand for NaN, so a lost channel adds nothing.
      const outside = f32x4.pmax(f32x4.splat(0), over);
      total = f32x4.add(total, f32x4.div(f32x4.mul(outside, outside), f32x4.add(outside, f32x4.splat(1))));
    }
    total = f32x4.add(total, f32x4.shuffle(total, total, 2, 3, 0, 1));
    store<f64>(distances + (s << 3), f32x4.extract_lane(total, 0) + f32x4.extract_lane(total, 1));
  }
}
