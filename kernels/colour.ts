// Colour counting and matching over RGBA pixels. Masks hold 32 pixels in a word, and each row starts a new word.

/** Counts every fourth pixel of every second row of the region, in 16 x 16 x 16 bins of count, red, green and blue. */
export function countColours(pixels: usize, region: usize, width: i32, height: i32, bins: usize): void {
  const stride = (width + 31) >> 5;
  memory.fill(bins, 0, 4096 * 16);
  for (let y = 0; y < height; y += 2) {
    for (let word = 0; word < stride; word++) {
      let bits = load<u32>(region + 4 * (y * stride + word)) & 0x11111111;
      for (; bits !== 0; bits &= bits - 1) {
        const pixel = load<u32>(pixels + 4 * (y * width + 32 * word + ctz(bits)));
        const bin = bins + 16 * (((pixel >> 4) & 0xf) | ((pixel >> 8) & 0xf0) | ((pixel >> 12) & 0xf00));
        const sample = i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(i32x4.splat((pixel << 8) | 1)));
        v128.store(bin, i32x4.add(v128.load(bin), sample));
      }
    }
  }
}

/** One of red, green and blue, of four pixels. */
function level(four: v128, shift: i32): v128 {
  return f32x4.convert_i32x4_s(v128.and(i32x4.shr_u(four, shift), i32x4.splat(255)));
}

/** All ones for each of four pixels whose channels are all at most `widths` above `lows`. */
function inBox(at: usize, lows: v128, widths: v128): v128 {
  return i32x4.eq(i8x16.sub_sat_u(i8x16.sub(v128.load(at), lows), widths), i32x4.splat(0));
}

function sixteenInBox(at: usize, lows: v128, widths: v128): u32 {
  const first = i16x8.narrow_i32x4_s(
    inline.always(inBox(at, lows, widths)),
    inline.always(inBox(at + 16, lows, widths)),
  );
  const second = i16x8.narrow_i32x4_s(
    inline.always(inBox(at + 32, lows, widths)),
    inline.always(inBox(at + 48, lows, widths)),
  );
  return i8x16.bitmask(i8x16.narrow_i16x8_s(first, second));
}

/** Clears the bits of `mask` whose pixels lie outside a box. `lows` and `widths` have a byte for each channel. */
export function keepBox(pixels: usize, mask: usize, width: i32, height: i32, lows: i32, widths: i32): void {
  const stride = (width + 31) >> 5;
  for (let y = 0; y < height; y++) {
    for (let word = 0, place = mask + 4 * y * stride; word < stride; word++, place += 4) {
      if (load<u32>(place) === 0) continue;
      const start = pixels + 4 * (y * width + 32 * word);
      const first = inline.always(sixteenInBox(start, i32x4.splat(lows), i32x4.splat(widths)));
      const second = inline.always(sixteenInBox(start + 64, i32x4.splat(lows), i32x4.splat(widths)));
      store<u32>(place, load<u32>(place) & (first | (second << 16)));
    }
  }
}

/**
 * Clears the bits of `mask` whose pixels are not the colour. The colour is first dimmed or brightened towards the
 * pixel, by a factor of at most `gain`; then every channel must lie within `tolerance`.
 */
export function keepColour(
  pixels: usize,
  mask: usize,
  width: i32,
  height: i32,
  red: f32,
  green: f32,
  blue: f32,
  tolerance: f32,
  gain: f32,
): void {
  const stride = (width + 31) >> 5;
  const r0 = f32x4.splat(red);
  const g0 = f32x4.splat(green);
  const b0 = f32x4.splat(blue);
  const inverseNorm = f32x4.splat(1 / max<f32>(1, red * red + green * green + blue * blue));
  const least = f32x4.splat(1 / gain);
  const most = f32x4.splat(gain);
  const limit = f32x4.splat(tolerance);
  for (let y = 0; y < height; y++) {
    for (let word = 0; word < stride; word++) {
      const place = mask + 4 * (y * stride + word);
      const wanted = load<u32>(place);
      if (wanted === 0) continue;
      const start = pixels + 4 * (y * width + 32 * word);
      let bits: u32 = 0;
      for (let i = 0; i < 32; i += 4) {
        const four = v128.load(start + 4 * i);
        const r = inline.always(level(four, 0));
        const g = inline.always(level(four, 8));
        const b = inline.always(level(four, 16));
        const dot = f32x4.add(f32x4.add(f32x4.mul(r, r0), f32x4.mul(g, g0)), f32x4.mul(b, b0));
        const scale = f32x4.pmin(most, f32x4.pmax(least, f32x4.mul(dot, inverseNorm)));
        const dr = f32x4.abs(f32x4.sub(r, f32x4.mul(scale, r0)));
        const dg = f32x4.abs(f32x4.sub(g, f32x4.mul(scale, g0)));
        const db = f32x4.abs(f32x4.sub(b, f32x4.mul(scale, b0)));
        bits |= i32x4.bitmask(f32x4.le(f32x4.pmax(dr, f32x4.pmax(dg, db)), limit)) << i;
      }
      store<u32>(place, wanted & bits);
    }
  }
}

/** Lanes whose chroma (u, v) lies anticlockwise of the direction at `sector`, and clockwise of the one after it. */
function inSector(u: v128, v: v128, sector: usize): v128 {
  const afterFirst = f32x4.ge(f32x4.mul(v, v128.load32_splat(sector)), f32x4.mul(u, v128.load32_splat(sector, 4)));
  const beforeLast = f32x4.le(f32x4.mul(v, v128.load32_splat(sector, 8)), f32x4.mul(u, v128.load32_splat(sector, 12)));
  return v128.and(afterFirst, beforeLast);
}

/**
 * Clears the bits of `mask` whose pixels are too grey or of another hue. `sectors` holds two sectors of the chroma
 * plane: one for ordinary pixels, and one for those with a channel at `clipped` or above.
 */
export function keepHue(
  pixels: usize,
  mask: usize,
  width: i32,
  height: i32,
  sectors: usize,
  saturation: f32,
  chroma: f32,
  clipped: f32,
): void {
  const stride = (width + 31) >> 5;
  for (let y = 0; y < height; y++) {
    for (let word = 0; word < stride; word++) {
      const place = mask + 4 * (y * stride + word);
      const wanted = load<u32>(place);
      if (wanted === 0) continue;
      const start = pixels + 4 * (y * width + 32 * word);
      let bits: u32 = 0;
      for (let i = 0; i < 32; i += 4) {
        const four = v128.load(start + 4 * i);
        const r = inline.always(level(four, 0));
        const g = inline.always(level(four, 8));
        const b = inline.always(level(four, 16));
        const high = f32x4.pmax(r, f32x4.pmax(g, b));
        const spread = f32x4.sub(high, f32x4.pmin(r, f32x4.pmin(g, b)));
        const vivid = f32x4.ge(spread, f32x4.pmax(f32x4.splat(chroma), f32x4.mul(high, f32x4.splat(saturation))));
        if (!v128.any_true(vivid)) continue;
        const u = f32x4.sub(r, f32x4.mul(f32x4.add(g, b), f32x4.splat(0.5)));
        const v = f32x4.mul(f32x4.sub(g, b), f32x4.splat(0.8660254));
        const plain = inline.always(inSector(u, v, sectors));
        const burnt = inline.always(inSector(u, v, sectors + 16));
        bits |= i32x4.bitmask(v128.and(vivid, v128.bitselect(burnt, plain, f32x4.ge(high, f32x4.splat(clipped))))) << i;
      }
      store<u32>(place, wanted & bits);
    }
  }
}
