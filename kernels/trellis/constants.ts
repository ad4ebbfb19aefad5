// V8 builds a constant vector anew for each loop, which in loops this short costs more than the work. A load does not.
export const NEVER = memory.data<f64>([-Infinity]);
export const ALWAYS = memory.data<f64>([Infinity]);
export const ONE = memory.data<f64>([1]);
export const MINUS_ONE = memory.data<f64>([-1]);
export const LOG2E = memory.data<f64>([Math.LOG2E]);
export const LN2 = memory.data<f64>([Math.LN2]);
export const LOWEST_POWER = memory.data<f64>([-1023]);
/** While all states are within this power of two of the best, they can be summed as plain numbers. */
export const NARROWEST = memory.data<f64>([-600]);
/** Adding 2^52 leaves a whole number in the low bits. The others add a float's bias, and room for a sign. */
export const PLAIN_MAGIC = memory.data<f64>([4503599627370496.0]);
export const BIASED_MAGIC = memory.data<f64>([4503599627370496.0 + 1023]);
export const SIGNED_MAGIC = memory.data<f64>([1.5 * 4503599627370496.0]);
export const SERIES = memory.data<f64>([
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
