import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import sharp from "sharp";
import { expect, test } from "vitest";
import { readPicture } from "../../src/formats/picture.ts";
import { dockhand, scratchFolders } from "../support.ts";
import { paint } from "../vision/pictures.ts";

const scratch = scratchFolders();

function ballAt(cx, cy) {
  const { data } = paint(200, 160, (x, y) => (Math.hypot(x - cx, y - cy) < 7 ? [30, 60, 220] : [60, 140, 70]));
  return sharp(data, { raw: { width: 200, height: 160, channels: 4 } });
}

test("a taught landmark is found in pictures however they were saved, and the rest of robot.yaml is kept", async () => {
  const folder = scratch();
  const [robot, lesson, ...pictures] = ["robot.yaml", "a.png", "deep.png", "turned.jpg", "b.webp"].map((name) =>
    join(folder, name),
  );
  writeFileSync(robot, "format: dockhand-robot\nversion: 1\nbody:\n  widthMetres: 0.4 # measured\n");
  await ballAt(140, 80).toFile(lesson);
  await ballAt(70, 50).toColourspace("rgb16").toFile(pictures[0]);
  await sharp(await ballAt(70, 50).rotate(270).png().toBuffer())
    .withMetadata({ orientation: 6 })
    .toFile(pictures[1]);
  await ballAt(70, 50).toFile(pictures[2]);

  expect(dockhand("dock", "teach", lesson, "--at", "140,80", "-o", robot).status).toBe(0);
  expect(readFileSync(robot, "utf8")).toContain("widthMetres: 0.4 # measured");
  const { stdout } = dockhand("dock", "look", ...pictures, "--robot", robot, "--json", "-o", join(folder, "out"));
  const found = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line).landmark);
  expect(found.map(({ x, y }) => [Math.round(x), Math.round(y)])).toEqual(pictures.map(() => [70, 50]));
  expect(readdirSync(join(folder, "out"))).toHaveLength(3);
});

test.each(["b-w", "grey16"])("a %s picture reads as four bytes a pixel", async (space) => {
  const path = join(scratch(), "grey.png");
  await ballAt(70, 50).toColourspace(space).toFile(path);
  const { data } = await readPicture(path);
  expect(data).toHaveLength(4 * 200 * 160);
  expect(Math.abs(data[1] - 124)).toBeLessThan(10);
});

test("bad input gets one line that names the cause, status 2 and no output", async () => {
  const folder = scratch();
  const [good, text, policy, robot, plain, out] = ["a.png", "notes.png", "p.json", "r.yaml", "s.yaml", "out"].map(
    (name) => join(folder, name),
  );
  await ballAt(140, 80).toFile(good);
  writeFileSync(text, "not a picture");
  writeFileSync(policy, '{"format":"dockhand-policy","version":1,"preset":"paper"}');
  writeFileSync(robot, "format: dockhand-robot\nversion: 1\nbody: { topSpeed: 0.1 }\n");
  writeFileSync(plain, "format: dockhand-robot\nversion: 1\n");
  for (const [cause, ...args] of [
    [/notes.png is not a picture/, "look", good, text, "-o", out],
    [/no such file/, "look", join(folder, "absent.png"), "-o", out],
    [/outside the picture/, "teach", good, "--at", "900,1", "-o", out],
    [/must be X,Y/, "teach", good, "--at", "9,", "-o", out],
    [/damaged docking policy/, "run", "--policy", policy, "--report", out],
    [/not a calibration/, "look", good, "--calibration", robot, "-o", out],
    [/picture and a place/, "calibrate", good, "--robot", plain],
    [/at least 3 pictures/, "calibrate", `${good}@1,0`, "--robot", plain],
    [/only picks/, "run", "--controller", "paper", "--camera", "pinhole", "--report", out],
    [/topSpeed/, "learn", "--robot", robot, "-o", out],
  ]) {
    const { status, stdout, stderr } = dockhand("dock", ...args);
    expect({ status, stdout, lines: stderr.trim().split("\n").length }).toEqual({ status: 2, stdout: "", lines: 1 });
    expect(stderr).toMatch(cause);
    expect(existsSync(out)).toBe(false);
  }
});

test("the paper's policy drives `run` and `trial` to the same result", () => {
  const folder = scratch();
  const [policy, report] = [join(folder, "policy.json"), join(folder, "run.html")];
  expect(JSON.parse(dockhand("dock", "learn", "--preset", "paper", "--json", "-o", policy).stdout).epochs).toHaveLength(
    51,
  );
  const run = dockhand("dock", "run", "--policy", policy, "--seed", 3, "--report", report);
  const trial = JSON.parse(dockhand("dock", "trial", "--policy", policy, "--seed", 3, "--runs", 1, "--json").stdout);
  expect(trial).toMatchObject({ runs: 1, succeeded: 1, falseSuccesses: 0 });
  expect(run.stdout).toContain(`after ${trial.seconds.p50.toFixed(0)} simulated seconds`);
  expect(readFileSync(report, "utf8").match(/<img /g)).toHaveLength(10);
});

test("a guard trained on recorded missions passes a good one, and answers each fault", () => {
  const folder = scratch();
  const [good, model] = [join(folder, "good"), join(folder, "task.json")];
  expect(JSON.parse(dockhand("dock", "trial", "--runs", 9, "--record", good, "--json").stdout).succeeded).toBe(9);
  expect(dockhand("train", good, "-o", model).status).toBe(0);
  const run = (...more) => dockhand("dock", "run", "-m", model, "--seed", 12, ...more);
  expect(run()).toMatchObject({ status: 0, stderr: expect.not.stringContaining("alarm") });
  for (const [fault, channel, ending] of [
    ["blocked-wheel", "wheel_stall", "failed: guard-alarm"],
    ["shove", "sighting_jump", "Picked"],
    ["missed", "grip_empty", "Picked"],
    ["dropped", "grip_empty", "failed: dropped"],
  ]) {
    const { stdout, stderr } = run("--fault", fault);
    expect(stderr).toContain(`alarm: ${channel}`);
    expect(stdout).toContain(ending);
    expect(stdout).not.toContain("touched");
  }
});

test.each(["run --record", "learn -o"])("dock %s leaves a file of another kind alone", (words) => {
  const [path, text] = [join(scratch(), "run.csv"), "time,fx,label\n0,1,move\n"];
  writeFileSync(path, text);
  expect(dockhand("dock", ...words.split(" "), path).stderr).toMatch(/is left alone/);
  expect(readFileSync(path, "utf8")).toBe(text);
});
