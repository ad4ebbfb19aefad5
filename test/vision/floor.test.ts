import { expect, test } from "vitest";
import { mirrorLens, mountCamera, pixelToPlane } from "../../src/vision/camera.ts";
import { floorScanner } from "../../src/vision/floor.ts";
import { paint } from "./pictures.ts";

const lens = mirrorLens({ width: 400, height: 400, centreX: 200, centreY: 200, radius: 200 }, 1.2, true);
const camera = mountCamera(lens, { forwardMetres: 0, heightMetres: 1.2, panRadians: 0, tiltRadians: Math.PI / 2 });
const scan = floorScanner(camera, {
  rangeMetres: 2,
  markingMetres: 0.25,
  isOpen: ({ x, y }) => Math.hypot(x, y) > 0.35,
});
const carpet = (light) => [70, 130, 90].map((level) => level * light);

test.each([
  ["shading", (x) => carpet(1.2 - 0.4 * x), false],
  ["a hard shadow", (x) => carpet(x > 1 && x < 1.4 ? 0.6 : 1), false],
  ["a painted line", (x) => (x > 1 && x < 1.12 ? [240, 240, 240] : carpet(1)), false],
  ["a white wall", (x) => (x > 1 ? [240, 240, 240] : carpet(1)), true],
  ["a low black box", (x) => (x > 1 && x < 1.12 ? [20, 20, 20] : carpet(1)), true],
  ["a cabinet of the carpet's tint", (x) => carpet(x > 1 ? 1.4 : 1), true],
])("%s one metre ahead", (_, colourAhead, isObstacle) => {
  const image = paint(400, 400, (x, y) =>
    colourAhead(Math.min(Math.max(pixelToPlane(camera, { x, y })?.x ?? 0, 0), 2)),
  );
  const [{ isBlocked, clearMetres }] = scan(image).rays;
  expect(isBlocked).toBe(isObstacle);
  expect(clearMetres).toBeCloseTo(isObstacle ? 1 : 2, 1);
});
