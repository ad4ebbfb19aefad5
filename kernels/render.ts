// A ray caster for a floor, upright boxes and balls, four rays at a time. The picture is cut into square tiles, and a
// tile's rays meet only the shapes that can appear in it. Pixels on an outline are traced again, with more rays.
// While a frame is drawn, each pixel's fourth byte says which face of which shape it shows.

const TILE = 16;
const FLOOR_TEXELS = 512;

// Byte offsets in the view. src/simulation/office/renderer.ts writes it.
const AXES = 0; // The camera's three axes in the world.
const HEIGHT = 36;
const FLOOR = 40; // The texel under the camera, and texels per metre.
const LIGHT = 52; // The light at the camera, and its slope along x and y.
const GAINS = 64;
const SHAPES = 80;

// Byte offsets in a shape.
const TURN = 0; // Cosine and sine.
const CENTRE = 8; // From the camera, along the shape's axes.
const HALF = 20;
const COLOURS = 32; // Of the faces across x, y and z.
const IS_BALL = 44;
const SHAPE_BYTES = 48;

// The rays under way, in the world, and where they enter and leave the box last tried.
let rayX = f32x4.splat(0);
let rayY = f32x4.splat(0);
let rayZ = f32x4.splat(0);
let enterX = f32x4.splat(0);
let enterZ = f32x4.splat(0);
let enter = f32x4.splat(0);
let leave = f32x4.splat(0);

function at(address: usize): v128 {
  return v128.load32_splat(address);
}

function dot(x: v128, y: v128, z: v128, a: v128, b: v128, c: v128): v128 {
  return f32x4.add(f32x4.add(f32x4.mul(x, a), f32x4.mul(y, b)), f32x4.mul(z, c));
}

function aim(view: usize, x: v128, y: v128, z: v128): void {
  rayX = dot(x, y, z, at(view + AXES), at(view + AXES + 12), at(view + AXES + 24));
  rayY = dot(x, y, z, at(view + AXES + 4), at(view + AXES + 16), at(view + AXES + 28));
  rayZ = dot(x, y, z, at(view + AXES + 8), at(view + AXES + 20), at(view + AXES + 32));
}

/** The slab test, on a shape's box grown by `margin`. Returns the lanes that meet it. */
function crossBox(shape: usize, margin: v128): v128 {
  const one = f32x4.splat(1);
  const cos = at(shape + TURN);
  const sin = at(shape + TURN + 4);
  const perX = f32x4.div(one, f32x4.add(f32x4.mul(cos, rayX), f32x4.mul(sin, rayY)));
  const perY = f32x4.div(one, f32x4.sub(f32x4.mul(cos, rayY), f32x4.mul(sin, rayX)));
  const perZ = f32x4.div(one, rayZ);
  const midX = f32x4.mul(at(shape + CENTRE), perX);
  const midY = f32x4.mul(at(shape + CENTRE + 4), perY);
  const midZ = f32x4.mul(at(shape + CENTRE + 8), perZ);
  const halfX = f32x4.mul(f32x4.add(at(shape + HALF), margin), f32x4.abs(perX));
  const halfY = f32x4.mul(f32x4.add(at(shape + HALF + 4), margin), f32x4.abs(perY));
  const halfZ = f32x4.mul(f32x4.add(at(shape + HALF + 8), margin), f32x4.abs(perZ));
  enterX = f32x4.sub(midX, halfX);
  enterZ = f32x4.sub(midZ, halfZ);
  enter = f32x4.pmax(f32x4.pmax(enterX, f32x4.sub(midY, halfY)), enterZ);
  leave = f32x4.pmin(f32x4.pmin(f32x4.add(midX, halfX), f32x4.add(midY, halfY)), f32x4.add(midZ, halfZ));
  return f32x4.lt(f32x4.pmax(enter, f32x4.splat(0)), leave);
}

/** Rounds to whole numbers, in the low 22 bits: adding 1.5 * 2^23 leaves a float no room for a fraction. */
function rounded(values: v128): v128 {
  return f32x4.add(values, f32x4.splat(12582912));
}

function lit(colours: v128, shift: i32, light: v128): v128 {
  const byte = i32x4.splat(255);
  const level = f32x4.mul(f32x4.convert_i32x4_s(v128.and(i32x4.shr_u(colours, shift), byte)), light);
  return i32x4.shl(v128.and(rounded(f32x4.pmin(level, f32x4.splat(255))), byte), shift);
}

/** The colours along four unit rays of the camera. `shapes` has a bit for each shape to try. */
function trace(view: usize, floor: usize, shapes: u64, x: v128, y: v128, z: v128): v128 {
  inline.always(aim(view, x, y, z));
  const zero = f32x4.splat(0);
  let depth = f32x4.div(at(view + HEIGHT), f32x4.pmax(f32x4.neg(rayZ), f32x4.splat(0.01)));
  const texels = f32x4.mul(depth, at(view + FLOOR + 8));
  const wrap = i32x4.splat(FLOOR_TEXELS - 1);
  const column = v128.and(rounded(f32x4.add(at(view + FLOOR), f32x4.mul(texels, rayX))), wrap);
  const row = v128.and(rounded(f32x4.add(at(view + FLOOR + 4), f32x4.mul(texels, rayY))), wrap);
  const texel = i32x4.add(i32x4.splat(<i32>floor), i32x4.shl(v128.or(i32x4.shl(row, ctz(FLOOR_TEXELS)), column), 2));
  let colours = v128.load32_zero(i32x4.extract_lane(texel, 0));
  colours = v128.load32_lane(i32x4.extract_lane(texel, 1), colours, 1);
  colours = v128.load32_lane(i32x4.extract_lane(texel, 2), colours, 2);
  colours = v128.load32_lane(i32x4.extract_lane(texel, 3), colours, 3);
  let shade = f32x4.splat(1);

  for (let left = shapes; left !== 0; left &= left - 1) {
    const shape = view + SHAPES + SHAPE_BYTES * <i32>ctz(left);
    if (load<i32>(shape + IS_BALL)) {
      const cx = at(shape + CENTRE);
      const cy = at(shape + CENTRE + 4);
      const cz = at(shape + CENTRE + 8);
      const radius = at(shape + HALF);
      const along = dot(rayX, rayY, rayZ, cx, cy, cz);
      const miss = f32x4.sub(dot(cx, cy, cz, cx, cy, cz), f32x4.mul(along, along));
      const halfChord = f32x4.sqrt(f32x4.sub(f32x4.mul(radius, radius), miss)); // NaN, so no hit, outside the ball.
      const reach = f32x4.sub(along, halfChord);
      const hit = v128.and(f32x4.gt(reach, zero), f32x4.lt(reach, depth));
      const up = f32x4.div(f32x4.sub(f32x4.mul(reach, rayZ), cz), radius);
      depth = v128.bitselect(reach, depth, hit);
      colours = v128.bitselect(at(shape + COLOURS), colours, hit);
      shade = v128.bitselect(f32x4.add(f32x4.splat(0.88), f32x4.mul(up, f32x4.splat(0.14))), shade, hit);
    } else {
      const crosses = inline.always(crossBox(shape, zero));
      const hit = v128.and(crosses, f32x4.lt(enter, depth));
      if (!v128.any_true(hit)) continue;
      const side = v128.bitselect(at(shape + COLOURS), at(shape + COLOURS + 4), f32x4.eq(enter, enterX));
      depth = v128.bitselect(enter, depth, hit);
      colours = v128.bitselect(v128.bitselect(at(shape + COLOURS + 8), side, f32x4.eq(enter, enterZ)), colours, hit);
      shade = v128.bitselect(f32x4.splat(1), shade, hit);
    }
  }

  const slope = f32x4.add(f32x4.mul(rayX, at(view + LIGHT + 4)), f32x4.mul(rayY, at(view + LIGHT + 8)));
  const light = f32x4.mul(shade, f32x4.pmax(zero, f32x4.add(at(view + LIGHT), f32x4.mul(depth, slope))));
  const red = inline.always(lit(colours, 0, f32x4.mul(light, at(view + GAINS))));
  const green = inline.always(lit(colours, 8, f32x4.mul(light, at(view + GAINS + 4))));
  const blue = inline.always(lit(colours, 16, f32x4.mul(light, at(view + GAINS + 8))));
  return v128.or(v128.or(red, green), v128.or(blue, v128.and(colours, i32x4.splat(0xff000000))));
}

/**
 * Finds the shapes that each tile can show. `cones` holds planes of x, y and z of each tile's middle ray, and of how
 * far its other rays stray for each metre. A box grown by that much at its far end must meet the middle ray.
 */
export function cull(view: usize, shapeCount: i32, cones: usize, tileCount: i32, visible: usize): void {
  const plane = 4 * tileCount;
  memory.fill(visible, 0, 8 * tileCount);
  for (let tile = 0; tile < tileCount; tile += 4) {
    const cone = cones + 4 * tile;
    aim(view, v128.load(cone), v128.load(cone + plane), v128.load(cone + 2 * plane));
    const stray = v128.load(cone + 3 * plane);
    for (let s = 0; s < shapeCount; s++) {
      const shape = view + SHAPES + SHAPE_BYTES * s;
      const x = f32x4.add(f32x4.abs(at(shape + CENTRE)), at(shape + HALF));
      const y = f32x4.add(f32x4.abs(at(shape + CENTRE + 4)), at(shape + HALF + 4));
      const z = f32x4.add(f32x4.abs(at(shape + CENTRE + 8)), at(shape + HALF + 8));
      const farthest = f32x4.sqrt(dot(x, y, z, x, y, z));
      if (!v128.any_true(inline.always(crossBox(shape, f32x4.mul(stray, farthest))))) continue;
      // Nothing beyond where the middle ray leaves the grown box matters, nor beneath the floor: grow it less.
      const steepness = f32x4.pmax(f32x4.sub(f32x4.neg(rayZ), stray), f32x4.splat(0.01));
      const nearer = f32x4.pmin(f32x4.pmin(farthest, leave), f32x4.div(at(view + HEIGHT), steepness));
      const crosses = inline.always(crossBox(shape, f32x4.mul(stray, f32x4.pmax(nearer, f32x4.splat(0)))));
      for (let lanes = i32x4.bitmask(v128.and(crosses, f32x4.le(enter, nearer))); lanes !== 0; lanes &= lanes - 1) {
        const place = visible + 8 * (tile + ctz(lanes));
        store<u64>(place, load<u64>(place) | ((<u64>1) << s));
      }
    }
  }
}

/** A pixel's ray moved a little towards its neighbours', four ways, on a rotated grid. */
function subRays(ray: usize, rowBytes: i32): v128 {
  const here = at(ray);
  const across = f32x4.mul(f32x4.sub(at(ray + 4), at(ray - 4)), f32x4(-0.1875, -0.0625, 0.0625, 0.1875));
  const down = f32x4.mul(f32x4.sub(at(ray + rowBytes), at(ray - rowBytes)), f32x4(0.0625, -0.1875, 0.1875, -0.0625));
  return f32x4.add(here, f32x4.add(across, down));
}

/** Which of four pixels show another face than one of their neighbours does. */
function outlineLanes(pixel: usize, rowBytes: i32): i32 {
  const here = v128.load(pixel);
  const across = v128.or(v128.xor(here, v128.load(pixel - 4)), v128.xor(here, v128.load(pixel + 4)));
  const down = v128.or(v128.xor(here, v128.load(pixel - rowBytes)), v128.xor(here, v128.load(pixel + rowBytes)));
  return i32x4.bitmask(i32x4.ne(i32x4.shr_u(v128.or(across, down), 24), i32x4.splat(0)));
}

/** Draws every pixel that `cover` leaves open. `rays` holds planes of x, y and z. */
export function draw(
  view: usize,
  floor: usize,
  rays: usize,
  visible: usize,
  cover: usize,
  pixels: usize,
  width: i32,
  height: i32,
): void {
  const rowBytes = 4 * width;
  const plane = rowBytes * height;
  for (let y = 0; y < height; y++) {
    const tiles = visible + 8 * (y / TILE) * (width / TILE);
    for (let x = 0; x < width; x += 4) {
      const i = y * rowBytes + 4 * x;
      if (i32x4.all_true(v128.load(cover + i))) continue;
      const shapes = load<u64>(tiles + 8 * (x / TILE));
      const ray = rays + i;
      v128.store(
        pixels + i,
        inline.always(trace(view, floor, shapes, v128.load(ray), v128.load(ray + plane), v128.load(ray + 2 * plane))),
      );
    }
  }
  for (let y = 1; y < height - 1; y++) {
    const tiles = visible + 8 * (y / TILE) * (width / TILE);
    for (let x = 4; x < width - 4; x += 4) {
      const shapes = load<u64>(tiles + 8 * (x / TILE));
      const i = y * rowBytes + 4 * x;
      if (shapes === 0 || i32x4.all_true(v128.load(cover + i))) continue;
      for (let lanes = inline.always(outlineLanes(pixels + i, rowBytes)); lanes !== 0; lanes &= lanes - 1) {
        const j = i + 4 * ctz(lanes);
        const subX = inline.always(subRays(rays + j, rowBytes));
        const subY = inline.always(subRays(rays + j + plane, rowBytes));
        const subZ = inline.always(subRays(rays + j + 2 * plane, rowBytes));
        const four = inline.always(trace(view, floor, shapes, subX, subY, subZ));
        const two = i16x8.add(i16x8.extend_low_i8x16_u(four), i16x8.extend_high_i8x16_u(four));
        const mean = i16x8.shr_u(i16x8.add(i16x8.add(two, i64x2.shuffle(two, two, 1, 0)), i16x8.splat(2)), 2);
        const colour = i32x4.extract_lane(i8x16.narrow_i16x8_u(mean, mean), 0);
        store<i32>(pixels + j, (colour & 0xffffff) | (load<i32>(pixels + j) & 0xff000000));
      }
    }
  }
}

/** Lays the cover over the pixels, adds signed bytes of noise, and makes the result opaque. */
export function develop(pixels: usize, cover: usize, noise: usize, frame: usize, bytes: i32): void {
  const middle = i8x16.splat(-128);
  for (let i = 0; i < bytes; i += 16) {
    const covering = v128.load(cover + i);
    const clean = v128.bitselect(v128.load(pixels + i), covering, i32x4.eq(covering, i32x4.splat(0)));
    const noisy = v128.xor(i8x16.add_sat_s(v128.xor(clean, middle), v128.load(noise + i)), middle);
    v128.store(frame + i, v128.or(noisy, i32x4.splat(0xff000000)));
  }
}
