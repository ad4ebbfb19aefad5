import { BIASED_MAGIC, LN2, LOG2E, LOWEST_POWER, MINUS_ONE, SERIES } from "./constants";

/** 2^n for whole n up to 0. It is 0 for n below -1022, or NaN. */
export function powerOfTwo(n: v128): v128 {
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
export function exponentiate(logs: usize, size: usize, target: usize): void {
  for (let k: usize = 0; k < size; k += 16) {
    const x = f64x2.mul(v128.load(logs + k), v128.load64_splat(LOG2E));
    const power = f64x2.nearest(x);
    // For minus infinity the rest is NaN, which pmax passes over.
    const rest = f64x2.pmax(v128.load64_splat(MINUS_ONE), f64x2.sub(x, power));
    v128.store(target + k, inline.always(smallExp(f64x2.mul(rest, v128.load64_splat(LN2)))));
    v128.store(target + size + k, power);
  }
}
