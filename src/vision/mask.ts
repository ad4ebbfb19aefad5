import { binary } from "../numeric/compiled/mask.ts";
import { type Address, borrowWorkspace, type KernelModule } from "../numeric/workspace.ts";
import type { Pixel } from "./image.ts";

/** One bit for each pixel, the leftmost in a word's lowest bit. Bits past the end of a row are always clear. */
export interface Mask {
  width: number;
  height: number;
  /** Words in a row. */
  stride: number;
  words: Int32Array;
}

type Size = Pick<Mask, "width" | "height">;

export function emptyMask({ width, height }: Size): Mask {
  const stride = Math.ceil(width / 32);
  return { width, height, stride, words: new Int32Array(stride * height) };
}

export function maskWhere(size: Size, holds: (x: number, y: number) => boolean): Mask {
  const mask = emptyMask(size);
  for (let y = 0; y < mask.height; y++) {
    for (let x = 0; x < mask.width; x++) if (holds(x, y)) mask.words[y * mask.stride + (x >> 5)] |= 1 << x;
  }
  return mask;
}

export function discMask(size: Size, centre: Pixel, radius: number): Mask {
  const mask = emptyMask(size);
  for (let y = 0; y < mask.height; y++) {
    const half = Math.sqrt(radius ** 2 - (y - centre.y) ** 2);
    const end = Math.min(Math.floor(centre.x + half) + 1, mask.width);
    for (let x = Math.max(Math.ceil(centre.x - half), 0); x < end; x = (x | 31) + 1) {
      mask.words[y * mask.stride + (x >> 5)] = (-1 << x) & (end > (x | 31) ? -1 : ~(-1 << end));
    }
  }
  return mask;
}

export function fullMask(size: Size): Mask {
  return discMask(size, { x: 0, y: 0 }, Infinity);
}

export function isSet({ stride, words }: Mask, x: number, y: number): boolean {
  return (words[y * stride + (x >> 5)] & (1 << x)) !== 0;
}

export function subtract(mask: Mask, removed: Mask): Mask {
  const words = mask.words.slice();
  const gone = removed.words;
  for (let i = 0; i < words.length; i++) words[i] &= ~gone[i];
  return { ...mask, words };
}

/** Strips `radius` pixels from every edge. Beyond the picture counts as clear. */
export function erode(mask: Mask, radius: number): Mask {
  return spread(mask, radius, -1);
}

/** Adds `radius` pixels to every edge. */
export function dilate(mask: Mask, radius: number): Mask {
  return spread(mask, radius, 0);
}

/** Erosion, then dilation: whatever is thinner than 2 * radius + 1 goes, and the rest keeps its size. */
export function open(mask: Mask, radius: number): Mask {
  return dilate(erode(mask, radius), radius);
}

/** The set pixels that touch a clear one. */
export function outline(mask: Mask): Mask {
  return subtract(mask, erode(mask, 1));
}

const maskKernels: KernelModule<{ spread(mask: Address, ...rest: number[]): void }> = { binary };

function spread(mask: Mask, radius: number, flip: number): Mask {
  const { width, height, stride } = mask;
  const padded = [Int32Array, (stride + 1) * (height + 2) + 1] as const;
  const { kernels, arrays } = borrowWorkspace(maskKernels, {
    words: [Int32Array, mask.words.length],
    first: padded,
    second: padded,
  });
  const { words, first, second } = arrays;
  words.set(mask.words);
  kernels.spread(words.byteOffset, stride, height, -1 >>> -width, radius, flip, first.byteOffset, second.byteOffset);
  return { ...mask, words: words.slice() };
}

/** Visits each stretch of set pixels in a row, from `start` up to but not including `end`, in reading order. */
export function forEachRun(mask: Mask, visit: (y: number, start: number, end: number) => void): void {
  const { width, height, stride, words } = mask;
  for (let y = 0; y < height; y++) {
    let start = 0;
    let carry = 0;
    for (let column = 0; column < stride; column++) {
      const word = words[y * stride + column];
      for (let changes = word ^ ((word << 1) | carry); changes !== 0; changes &= changes - 1) {
        const bit = changes & -changes;
        const x = 32 * column + 31 - Math.clz32(bit);
        if (word & bit) start = x;
        else visit(y, start, x);
      }
      carry = word >>> 31;
    }
    if (carry) visit(y, start, width);
  }
}

export function pixelsOf(mask: Mask): Pixel[] {
  const pixels: Pixel[] = [];
  forEachRun(mask, (y, start, end) => {
    for (let x = start; x < end; x++) pixels.push({ x, y });
  });
  return pixels;
}
