import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import sharp from "sharp";
import { expect, test } from "vitest";
import { robotSettings, viewPicture } from "../../src/docking/index.ts";
import { omniViewer } from "../../src/docking/paper/omni-view.ts";
import { readCalibration } from "../../src/formats/calibration.ts";
import { readPicture } from "../../src/formats/picture.ts";
import { calibratedLens } from "../../src/vision/lenses.ts";
import { isSet } from "../../src/vision/mask.ts";
import { dockhand, scratchFolders, sharedData } from "../support.ts";

const scratch = scratchFolders();
const images = join(sharedData, "images");
const picture = (name) => join(images, "msl-minho", name);
const labels = JSON.parse(readFileSync(join(images, "labels.json"), "utf8"));

function mirrorOf(name, scale = 1) {
  const { cx, cy, radius } = labels.images[name].mirror;
  return ["--mirror", [cx, cy, radius].map((value) => value * scale).join()];
}

test.each(labels.lessons)("the $target taught on $teach is found, also dim, bright and large", async (lesson) => {
  const folder = scratch();
  const [robot, changed] = [join(folder, "robot.yaml"), join(folder, "changed.png")];
  dockhand(
    "dock",
    "teach",
    join(images, lesson.teach),
    "--at",
    lesson.at.join(),
    ...mirrorOf(lesson.teach),
    "-o",
    robot,
  );
  const [colour, kind] = lesson.target.split(" ");
  for (const name of [...lesson.find, ...lesson.absent]) {
    const { width, targets } = labels.images[name];
    for (const [gain, scale] of [
      [1, 1],
      [0.5, 1],
      [1.6, 4.5],
    ]) {
      await sharp(join(images, name))
        .removeAlpha()
        .linear(gain)
        .resize(Math.round(width * scale))
        .toFile(changed);
      const { landmark } = JSON.parse(
        dockhand("dock", "look", changed, "--robot", robot, ...mirrorOf(name, scale), "--json").stdout,
      );
      const target = targets.find((target) => target.name === kind && target.colour.startsWith(colour));
      if (lesson.absent.includes(name)) expect(landmark).toBeNull();
      else
        expect(Math.hypot(landmark.x / scale - target.x, landmark.y / scale - target.y)).toBeLessThan(
          Math.max(4, target.radiusPx / 2),
        );
    }
  }
});

test.each(readdirSync(join(images, "calib")))("%s gives a lens whose rays lead back to their pixels", async (name) => {
  const { lens: calibration } = await readCalibration(join(images, "calib", name), { width: 1280, height: 960 });
  const lens = calibratedLens(calibration);
  const [x, y] = [calibration.centreX + 120, calibration.centreY - 90];
  const ray = lens.direction(x, y);
  expect([Math.sign(ray.x), Math.sign(ray.y)]).toEqual([1, -1]);
  expect(Math.hypot(lens.pixel(ray).x - x, lens.pixel(ray).y - y)).toBeLessThan(0.01);
});

test.each(["hall-01.png", "hall-07-no-ball.png", "lab-far.png", "lab-mid.png"])(
  "in %s, neither paint nor the robot blocks the way ahead",
  async (name) => {
    expect(Math.abs(viewPicture(robotSettings(), await readPicture(picture(name))).turn)).toBeLessThan(0.1);
  },
);

test.each([
  ["lab-mid.png", [200, 400], [130, 200]],
  ["hall-02-people.png", [150, 330], [280, 330]],
])("in %s, legs are obstacles and the carpet is not", async (name, leg, carpet) => {
  const image = await readPicture(picture(name));
  const { solid } = omniViewer(robotSettings(), image)(image).stages;
  expect([isSet(solid, ...leg), isSet(solid, ...carpet)]).toEqual([true, false]);
});

test("at least 80% of the paper's simulated missions pick the orange, and none claims to falsely", () => {
  const summary = JSON.parse(dockhand("dock", "trial", "--controller", "paper", "--runs", 30, "--json").stdout);
  expect(summary.succeeded).toBeGreaterThanOrEqual(24);
  expect(summary.falseSuccesses).toBe(0);
});

test.each([
  ["--conditions", "nominal"],
  ["--conditions", "harsh"],
  ["--camera", "pinhole"],
])("with %s %s, missions succeed and touch nothing", (...options) => {
  const summary = JSON.parse(dockhand("dock", "trial", ...options, "--runs", 40, "--json").stdout);
  expect(summary).toMatchObject({ collisions: 0, falseSuccesses: 0 });
  expect(summary.succeeded).toBeGreaterThanOrEqual(38);
  expect(summary.sideErrorMm.p95).toBeLessThan(10);
});
