import fc from "fast-check";
import { expect, test } from "vitest";
import { Random } from "../../src/numeric/random.ts";
import { mirrorLens, mountCamera, pinholeLens, pixelToPlane, pointToPixel } from "../../src/vision/camera.ts";
import { matchColour } from "../../src/vision/colour.ts";
import { colourAt } from "../../src/vision/image.ts";
import { fullMask, maskWhere } from "../../src/vision/mask.ts";
import { findObstacles } from "../../src/vision/obstacles.ts";
import { findTableEdge } from "../../src/vision/table-edge.ts";
import { paint } from "./pictures.ts";

test("without shading, a colour range is the paper's box", () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 70 }), fc.nat(), (width, seed) => {
      const random = new Random(seed);
      const colour = [200, 120, 40];
      const image = paint(width, 5, () => colour.map((level) => level - 35 + random.integer(71)));
      const inBox = (x, y) => colourAt(image, x, y).every((level, c) => Math.abs(level - colour[c]) <= 25);
      expect(matchColour(image, fullMask(image), { colour, tolerance: 25, shading: 1 })).toEqual(
        maskWhere(image, inBox),
      );
    }),
  );
});

test.each([
  ["an unevenly lit floor", (x) => [60, 150, 70].map((level) => level * (0.8 + x / 250))],
  ["a dark floor", () => [15, 70, 15]],
])("on %s, black legs keep their size and specks go", (_, floor) => {
  const isLeg = (x, y) => x >= 30 && x < 45 && y >= 10 && y < 50;
  const image = paint(100, 60, (x, y) =>
    isLeg(x, y) ? [20, 22, 20] : (x % 9) + (y % 9) === 0 ? [255, 255, 255] : floor(x),
  );
  const region = fullMask(image);
  const { solid } = findObstacles(image, region, { tolerance: 25, shading: 1.5, erosionPixels: 1, sample: region });
  expect(solid).toEqual(maskWhere(image, isLeg));
});

test.each([-0.7, 0, 0.3])("the table's edge is found at a slope of %f, whichever side is commoner", (slope) => {
  for (const middle of [90, 150]) {
    const image = paint(320, 240, (x, y) => (y < middle + slope * (x - 160) ? [205, 175, 135] : [70, 95, 140]));
    const [a, b] = findTableEdge(image, fullMask(image)).line;
    expect((b.y - a.y) / (b.x - a.x)).toBeCloseTo(slope, 2);
  }
});

test("a plain picture has no edge", () => {
  const image = paint(100, 100, () => [9, 99, 9]);
  expect(findTableEdge(image, fullMask(image)).line).toBeUndefined();
});

test("a pixel's place on the floor is seen at that pixel, through every lens", () => {
  const disc = { width: 640, height: 480, centreX: 330, centreY: 235, radius: 240 };
  const lenses = [pinholeLens(640, 480, 1), mirrorLens(disc, 1.2, true), mirrorLens(disc, 1.2, false)];
  const share = fc.double({ min: 0, max: 1, noNaN: true });
  fc.assert(
    fc.property(fc.constantFrom(...lenses), share, share, share, (lens, u, v, pan) => {
      const camera = mountCamera(lens, { forwardMetres: 0.1, heightMetres: 1, panRadians: 6 * pan, tiltRadians: 1.4 });
      const pixel = { x: 200 + 240 * u, y: 120 + 240 * v };
      const { x, y } = pointToPixel(camera, pixelToPlane(camera, pixel));
      expect(Math.hypot(x - pixel.x, y - pixel.y)).toBeLessThan(1e-6);
    }),
  );
});
