import fc from "fast-check";
import { expect, test } from "vitest";
import { Random } from "../../src/numeric/random.ts";
import { blobPixels, findBlobs } from "../../src/vision/blobs.ts";
import { dilate, discMask, erode, isSet, maskWhere, pixelsOf } from "../../src/vision/mask.ts";

const sizes = fc.record({ width: fc.constantFrom(1, 5, 31, 32, 33, 64, 70), height: fc.integer({ min: 1, max: 12 }) });
const masks = fc.tuple(sizes, fc.nat(), fc.constantFrom(0.05, 0.4, 0.97)).map(([size, seed, density]) => {
  const random = new Random(seed);
  return maskWhere(size, () => random.next() < density);
});

function around(mask, x, y, radius) {
  const offsets = Array.from({ length: 2 * radius + 1 }, (_, i) => i - radius);
  const at = (i, j) => i >= 0 && i < mask.width && j >= 0 && j < mask.height && isSet(mask, i, j);
  return offsets.flatMap((dy) => offsets.map((dx) => at(x + dx, y + dy)));
}

test("erosion and dilation agree with their definitions, across the ends of words", () => {
  fc.assert(
    fc.property(masks, fc.nat(2), (mask, radius) => {
      expect(erode(mask, radius)).toEqual(maskWhere(mask, (x, y) => around(mask, x, y, radius).every(Boolean)));
      expect(dilate(mask, radius)).toEqual(maskWhere(mask, (x, y) => around(mask, x, y, radius).some(Boolean)));
    }),
  );
});

test("a disc holds the pixels within its radius", () => {
  fc.assert(
    fc.property(sizes, fc.integer({ min: -9, max: 80 }), fc.nat(12), fc.nat(50), (size, cx, cy, whole) => {
      const inside = (x, y) => Math.hypot(x - cx, y - cy) <= whole + 0.5;
      expect(discMask(size, { x: cx, y: cy }, whole + 0.5)).toEqual(maskWhere(size, inside));
    }),
  );
});

test("blobs are what a flood fill finds, largest first", () => {
  fc.assert(
    fc.property(masks, (mask) => {
      const left = new Set(pixelsOf(mask).map(({ x, y }) => 100 * y + x));
      const areas = [];
      for (const seed of left) {
        const queue = [seed];
        left.delete(seed);
        for (const at of queue) {
          for (const step of [-101, -100, -99, -1, 1, 99, 100, 101]) if (left.delete(at + step)) queue.push(at + step);
        }
        areas.push(queue.length);
      }
      expect(findBlobs(mask).map((blob) => blobPixels(blob).length)).toEqual(areas.sort((a, b) => b - a));
    }),
  );
});
