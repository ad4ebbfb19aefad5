import { join } from "node:path";
import { expect, test } from "vitest";
import { omniViewer, robotSettings } from "../../src/docking/index.ts";
import { readPicture } from "../../src/formats/picture.ts";
import { isSet } from "../../src/vision/mask.ts";
import { dockhand, scratchFolders, sharedData } from "../support.ts";

const scratch = scratchFolders();
const picture = (name) => join(sharedData, "images/msl-minho", name);

test("taught on lab-near, it finds the ball in lab-mid and none in an empty hall", () => {
  const robot = join(scratch(), "robot.yaml");
  dockhand("dock", "teach", picture("lab-near.png"), "--at", "340,124", "--mirror", "240,240,240", "-o", robot);
  const look = (name) =>
    JSON.parse(dockhand("dock", "look", picture(name), "--robot", robot, "--json").stdout).landmark;
  const { x, y } = look("lab-mid.png");
  expect(Math.hypot(x - 297, y - 57)).toBeLessThan(4);
  expect(look("hall-07-no-ball.png")).toBeNull();
});

test.each([
  ["lab-mid.png", [200, 400], [130, 200]],
  ["hall-02-people.png", [150, 330], [280, 330]],
])("in %s, legs are obstacles and the carpet is not", async (name, leg, carpet) => {
  const image = await readPicture(picture(name));
  const { solid } = omniViewer(robotSettings(), image)(image).stages;
  expect([isSet(solid, ...leg), isSet(solid, ...carpet)]).toEqual([true, false]);
});

test("at least 80% of simulated missions pick the orange, and none claims to falsely", () => {
  const summary = JSON.parse(dockhand("dock", "trial", "--runs", 30, "--json").stdout);
  expect(summary.succeeded).toBeGreaterThanOrEqual(24);
  expect(summary.falseSuccesses).toBe(0);
});
