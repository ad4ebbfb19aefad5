// Morphology on masks, which hold 32 pixels in a word, 128 pixels at a time.

/** The words at `at` and in the rows above and below, or-ed. */
function column(at: usize, pitch: usize): v128 {
  return v128.or(v128.or(v128.load(at - pitch), v128.load(at)), v128.load(at + pitch));
}

function copyFlipped(source: usize, target: usize, bytes: usize, flip: i32): void {
  for (let k: usize = 0; k < bytes; k += 16) v128.store(target + k, v128.xor(v128.load(source + k), i32x4.splat(flip)));
}

/**
 * Dilates by a square, in place. With `flip` all ones it dilates the background, which is erosion.
 * `first` and `second` each have room for the mask with a word after each row, and a row and a word around it.
 */
export function spread(
  mask: usize,
  stride: i32,
  height: i32,
  lastBits: i32,
  radius: i32,
  flip: i32,
  first: usize,
  second: usize,
): void {
  const bytes: usize = stride << 2;
  const pitch = bytes + 4;
  const size = pitch * usize(height);
  let from = first + pitch + 4;
  let to = second + pitch + 4;
  for (let y: usize = 0; y < usize(height); y++)
    inline.always(copyFlipped(mask + y * bytes, from + y * pitch, bytes, flip));
  for (let round = 0; round < radius; round++) {
    memory.fill(from - pitch - 4, u8(flip), pitch + 4);
    memory.fill(from + size, u8(flip), pitch);
    for (let at = from + bytes; at < from + size; at += pitch) store<i32>(at, flip);
    for (let k: usize = 0; k < size; k += 16) {
      const here = inline.always(column(from + k, pitch));
      const fromLeft = v128.or(i32x4.shl(here, 1), i32x4.shr_u(inline.always(column(from + k - 4, pitch)), 31));
      const fromRight = v128.or(i32x4.shr_u(here, 1), i32x4.shl(inline.always(column(from + k + 4, pitch)), 31));
      v128.store(to + k, v128.or(here, v128.or(fromLeft, fromRight)));
    }
    const done = to;
    to = from;
    from = done;
  }
  for (let y: usize = 0; y < usize(height); y++) {
    const last = mask + (y + 1) * bytes - 4;
    inline.always(copyFlipped(from + y * pitch, mask + y * bytes, bytes, flip));
    store<i32>(last, load<i32>(last) & lastBits);
  }
}
