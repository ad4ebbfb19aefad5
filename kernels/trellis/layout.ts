// Where the model lies in memory.
//
// The transitions into four neighbouring states are a list of "slots". A slot has four weights and the byte offset of
// the four neighbouring states that they come from, so a chain costs two slots and a full matrix one for each state.

export const SLOT_BYTES = 48;
export const FAILED_FRAME = memory.data<i32>([0]);

/** Of one value for each state, and the same padded to a whole group. */
export let realBytes: usize = 0;
export let bytes: usize = 0;
export let columns: i32 = 0;
export let emits: usize = 0;
export let jumps: usize = 0;
export let plain: usize = 0;
export let factors: usize = 0;
export let emission: usize = 0;

/** `emitsAt` holds byte offsets in a frame's scores. The last three are room to work in. */
export function configure(
  states: i32,
  columnCount: i32,
  emitsAt: usize,
  jumpsAt: usize,
  plainAt: usize,
  factorsAt: usize,
  emissionAt: usize,
): void {
  realBytes = states << 3;
  bytes = (realBytes + 31) & ~31;
  columns = columnCount;
  emits = emitsAt;
  jumps = jumpsAt;
  plain = plainAt;
  factors = factorsAt;
  emission = emissionAt;
}

/** After a forward pass has returned NaN. */
export function failure(): i32 {
  return load<i32>(FAILED_FRAME);
}

export function highest(pair: v128): f64 {
  return f64x2.extract_lane(f64x2.pmax(pair, f64x2.shuffle(pair, pair, 1, 0)), 0);
}

export function gather(values: usize, offsets: usize): v128 {
  return v128.load64_lane(values + load<u32>(offsets, 4), v128.load64_zero(values + load<u32>(offsets)), 1);
}
