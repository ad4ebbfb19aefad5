import { expect, test } from "vitest";
import { intoFrame } from "../../src/docking/geometry.ts";
import { Random } from "../../src/numeric/random.ts";
import { range } from "../../src/numeric/statistics.ts";
import { FLOOR_TEXELS, Renderer } from "../../src/simulation/office/renderer.ts";
import { mountCamera, pinholeLens, pointToPixel } from "../../src/vision/camera.ts";

test("a small shape is drawn where the camera model puts it, to a fraction of a pixel", () => {
  const lens = pinholeLens(320, 240, 1.1);
  const camera = mountCamera(lens, { forwardMetres: 0.1, heightMetres: 1, panRadians: 0.2, tiltRadians: 0.7 });
  const renderer = new Renderer(lens, 0);
  const random = new Random(1);
  const pose = { x: 1, y: 2, heading: -0.2 };
  const dark = { floor: new Int32Array(FLOOR_TEXELS ** 2), texelsPerMetre: 1, light: [1, 0, 0], gains: [1, 1, 1] };
  for (const _ of range(30)) {
    const place = { x: random.uniform(1.8, 2.3), y: random.uniform(1.7, 2.3), heading: random.next() };
    const cube = { ...place, length: 0.04, width: 0.04, bottom: 0.18, top: 0.22, colour: [200, 0, 0], glows: true };
    const { data } = renderer.render({ ...dark, shapes: [cube] }, camera, pose, random);
    let [total, x, y] = [0, 0, 0];
    for (let i = 0; i < 320 * 240; i++) {
      total += data[4 * i];
      x += data[4 * i] * (i % 320);
      y += data[4 * i] * Math.floor(i / 320);
    }
    const expected = pointToPixel(camera, { ...intoFrame(pose, place), z: 0.2 });
    expect(Math.hypot(x / total - expected.x, y / total - expected.y)).toBeLessThan(0.2);
  }
});
