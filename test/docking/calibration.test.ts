import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { intoFrame } from "../../src/docking/geometry.ts";
import { calibrateMount, robotSettings } from "../../src/docking/index.ts";
import { readCalibration } from "../../src/formats/calibration.ts";
import { calibratedLens } from "../../src/vision/lenses.ts";
import { scratchFolders } from "../support.ts";
import { scene } from "./scenes.ts";

const scratch = scratchFolders();

async function lensOf(text, suffix = "") {
  const path = join(scratch(), "calibration");
  writeFileSync(path, text);
  return calibratedLens((await readCalibration(path + suffix, { width: 640, height: 480 })).lens);
}

const kalibr = (name, model, distortion, intrinsics) =>
  `${name}:\n  camera_model: ${model}\n  distortion_model: ${distortion}\n  intrinsics: [${intrinsics}]\n  distortion_coeffs: [-0.1, 0.02, 0.001, -0.002]\n  resolution: [640, 480]\n`;
const matrix = "[400, 0, 322, 0, 410, 236, 0, 0, 1]";
const FILES = {
  ros: `image_width: 640\nimage_height: 480\ncamera_matrix: { rows: 3, cols: 3, data: ${matrix} }\ndistortion_model: plumb_bob\ndistortion_coefficients: { data: [-0.1, 0.02, 0.001, -0.002, 0] }\n`,
  echo: `height: 480\nwidth: 640\ndistortion_model: "plumb_bob"\nd: [-0.1, 0.02, 0.001, -0.002, 0]\nk: ${matrix}\n---\n`,
  pinhole: kalibr("cam0", "pinhole", "radtan", "400, 410, 322, 236"),
  fisheye: kalibr("cam0", "pinhole", "equidistant", "400, 410, 322, 236"),
  mirror: kalibr("cam0", "omni", "radtan", "0.9, 400, 410, 322, 236"),
  ocam: "#direct\r\n\r\n3 -2.0e+002 0 1.0e-003\r\n#inverse\r\n2 300 200\r\n#centre\r\n236 322\r\n1.001 0.002 0.001\r\n480 640\r\n",
};

// Each pixel was worked out from its model's published equations, for the direction (0.3, -0.2, 1).
test.each([
  ["ros", 440.185, 155.223],
  ["echo", 440.185, 155.223],
  ["pinhole", 440.185, 155.223],
  ["fisheye", 435.825, 158.219],
  ["mirror", 383.043, 194.283],
  ["ocam", 380.477, 197.067],
])("a %s calibration puts a direction at its pixel, and every pixel's ray leads back", async (name, x, y) => {
  const lens = await lensOf(FILES[name]);
  const pixel = lens.pixel({ x: 0.3, y: -0.2, z: 1 });
  expect(Math.hypot(pixel.x - x, pixel.y - y)).toBeLessThan(0.02);
  fc.assert(
    fc.property(fc.integer({ min: 40, max: 600 }), fc.integer({ min: 20, max: 460 }), (x, y) => {
      const back = lens.pixel(lens.direction(x, y));
      expect(Math.hypot(back.x - x, back.y - y)).toBeLessThan(0.01);
    }),
  );
});

test("a camera of a chain is chosen by name, and an unknown model is named", async () => {
  const chain = FILES.pinhole + kalibr("cam1", "ds", "none", "0, 0.5, 400, 410, 322, 236");
  expect((await lensOf(chain)).width).toBe(640);
  await expect(lensOf(chain, "#cam1")).rejects.toThrow(/model ds-none/);
  await expect(lensOf(FILES.ocam.slice(0, 60))).rejects.toThrow(/damaged OCamCalib/);
});

test.each([
  [
    "omni",
    undefined,
    { heightMetres: 1.05, tiltDegrees: 2, rollDegrees: -1.5, turnDegrees: 70 },
    [25, -120, 140, -25, 100],
  ],
  ["panTilt", 0.7, { heightMetres: 1.22, tiltDegrees: -3, rollDegrees: 1, turnDegrees: 2 }, [-15, 18, 0]],
])("calibration finds how the %s camera is really mounted", async (camera, tiltRadians, mounting, turns) => {
  const shots = [];
  for (const [i, degrees] of turns.entries()) {
    const { robot, office } = scene([-0.45 - 0.3 * (i % 3), 0, degrees], {
      robot: { [camera]: mounting },
      conditions: { mountErrorDegrees: 0 },
    });
    await robot.aim({ panRadians: 0, tiltRadians: 0.7 });
    const { image } = await robot.capture(camera);
    shots.push({
      name: `${i}.png`,
      image: { ...image, data: image.data.slice() },
      place: intoFrame(office.start, office.landmark),
    });
  }
  const found = calibrateMount(robotSettings(), shots, tiltRadians).mounting;
  expect(Math.abs(found.heightMetres - mounting.heightMetres)).toBeLessThan(0.01);
  for (const key of ["tiltDegrees", "rollDegrees", "turnDegrees"])
    expect(Math.abs(found[key] - mounting[key])).toBeLessThan(0.3);
  shots[1].place.x += 0.4;
  expect(() => calibrateMount(robotSettings(), shots, tiltRadians)).toThrow(/No mounting fits|Check that picture/);
});
