import { readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { encodePng } from "../../src/formats/picture.ts";
import { readRobot } from "../../src/formats/robot-file.ts";
import { readRecordings } from "../../src/node.ts";
import { writeMcap } from "../formats/logs.ts";
import { ORDER } from "../segmentation/task.ts";
import { filmedMessages, writeFilmedDataset } from "../studio/films.ts";
import { serve, soon, writeRuns } from "../studio/serve.ts";
import { dockhand, scratchFolders } from "../support.ts";
import { launchChromium } from "./browser.ts";

const scratch = scratchFolders();
const browser = await launchChromium();
afterAll(() => browser.close());

/** Every page must run without an error, and ask nothing of any other address. */
async function openTab(url, given) {
  const context = given ?? (await browser.newContext({ viewport: { width: 1366, height: 768 } }));
  const [page, faults] = [await context.newPage(), []];
  page.setDefaultTimeout(90_000);
  page.on("pageerror", (error) => faults.push(error));
  page.on(
    "request",
    (request) => /^data:/.test(request.url()) || request.url().startsWith(url.origin) || faults.push(request.url()),
  );
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url.href);
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const shown = (name) => page.locator(`output[aria-label="${name}"]`).textContent();
  const opened = async (name) => {
    await page.getByRole("heading", { name, exact: true }).waitFor();
    await page.locator(".uplot").first().waitFor();
  };
  const name = async (key, label) => {
    await press(key);
    await page.getByRole("textbox").fill(label);
    await press("Enter");
  };
  /** By keys alone: large steps, small ones, then samples. */
  const moveTo = async (time) => {
    const now = async () => Number(await shown("Cursor"));
    await press("Home");
    while ((await now()) < time - 0.5) await press("Shift+ArrowRight");
    while ((await now()) < time - 0.06) await press("ArrowRight");
    while ((await now()) < time - 0.005) await press(".");
  };
  const saved = () => soon(() => shown("Saving")).toMatch(/Saved/);
  return { page, context, press, shown, opened, name, moveTo, saved };
}

const spansIn = async (path) => (await readRecordings(path))[0].spans;

test("two recordings are labelled by keyboard; training suggests the rest, which is corrected, reloaded and exported", async () => {
  const folder = scratch();
  const truth = writeRuns(folder, 3);
  const { page, press, shown, opened, name, moveTo, saved } = await openTab((await serve(folder)).url);
  for (const recording of truth.slice(0, 2)) {
    await opened(recording.name);
    for (const [i, { start, label }] of recording.spans.entries()) {
      await moveTo(start);
      await (recording === truth[0] ? name(`${i + 1}`, label) : press(`${i + 1}`));
    }
    await press("Enter");
  }
  await press("t");
  await page.getByRole("button", { name: "Accept and next" }).waitFor();
  await page.getByText("confidence", { exact: true }).waitFor();
  for (const { name, spans } of truth.slice(0, 2)) expect(await spansIn(join(folder, `${name}.csv`))).toEqual(spans);
  expect(readdirSync(folder)).not.toContain("run_2.labels.csv");

  // One boundary is brought to the cursor, one is dragged, and a merge is undone.
  await moveTo(1);
  await press("b", "]");
  const track = await page.locator(".stack > .across").boundingBox();
  const place = (time) => [track.x + (track.width * time) / truth[2].spans.at(-1).end, track.y + 200];
  const boundary = Number(await shown("Cursor"));
  await page.mouse.move(...place(boundary));
  await page.mouse.down();
  await page.mouse.move(...place(boundary + 0.5), { steps: 4 });
  await page.mouse.up();
  await press("m");
  expect(await shown("Segment")).toMatch(/^press/);
  await press("z");
  await saved();
  await page.reload();
  await opened("run_2");
  expect(await shown("Segment")).toBe("reach 0.00 to 1.00 s");
  const corrected = await spansIn(join(folder, "run_2.csv"));
  expect(corrected.map(({ label }) => label)).toEqual(ORDER);
  expect(corrected[2].start).toBeCloseTo(boundary + 0.5, 1);

  await press("e", "Enter");
  await soon(() => shown("Export")).toContain("Wrote 3 recordings to dockhand-exports/spans");
  for (const file of truth.map(({ name }) => `${name}.labels.csv`))
    expect(readFileSync(join(folder, "dockhand-exports/spans", file), "utf8")).toBe(
      readFileSync(join(folder, file), "utf8"),
    );
  expect(dockhand("train", folder, "-o", join(scratch(), "task.json")).stdout).toContain("5 sub-tasks");

  await press("Escape");
  await page.getByRole("button", { name: "Task", exact: true }).click();
  await page.getByText("Cross-validated scores").waitFor();
  expect(await page.locator(".graph .name").allTextContents()).toEqual(ORDER);
  await page.getByRole("button", { name: "Watch" }).click();
  await soon(() => shown("Sub-task")).toMatch(/slide|pull|leave/);
});

test("a second tab, a killed server and a closed page lose nothing, and names stay text", async () => {
  const folder = scratch();
  writeRuns(folder, 1);
  const [title, labels] = ["<img src=x onerror=alert(1)> #&%", ["<b>bold</b>", "=SUM(A1)", "later"]];
  renameSync(join(folder, "run_0.csv"), join(folder, `${title}.csv`));
  const studio = await serve(folder);
  const first = await openTab(studio.url);
  const second = await openTab(studio.url, first.context);
  await first.opened(title);
  await first.name("1", labels[0]);
  await soon(() => second.shown("Segment")).toContain(labels[0]);
  await second.moveTo(2);
  await second.name("2", labels[1]);
  await second.saved();

  await studio.stop("SIGKILL");
  await first.moveTo(4);
  await first.name("l", labels[2]);
  await first.page.getByText("Your edits are kept in this browser").waitFor();
  await first.page.close();
  await serve(folder, "--port", studio.url.port);
  await second.page.reload();
  await soon(async () => (await spansIn(folder)).map(({ start, label }) => [start, label])).toEqual(
    labels.map((label, i) => [2 * i, label]),
  );
  await soon(() => second.page.locator(".chip span").allTextContents()).toEqual(labels);
  expect(await second.page.locator("main img").count()).toBe(0);

  await second.page.getByRole("button", { name: "Rename =SUM(A1)" }).click();
  await second.name("Backspace", "sum");
  for (const [key, wanted] of [
    ["Shift", labels.with(1, "sum")],
    ["z", labels],
    ["Shift+Z", labels.with(1, "sum")],
  ]) {
    await second.press(key);
    await soon(async () => (await spansIn(folder)).map(({ label }) => label)).toEqual(wanted);
    expect(await second.page.locator(".chip span").allTextContents()).toEqual(wanted);
  }
});

test("a video and an image topic show the frame at the cursor", async () => {
  const folder = scratch();
  writeFilmedDataset(join(folder, "set"));
  await writeMcap(join(folder, "log.mcap"), filmedMessages({ rgb8: 3 }));
  const { page, opened, moveTo } = await openTab((await serve(folder)).url);
  for (const [name, tag, levels] of [
    ["episode_000001", "video", { 1: 135, 4.2: 167 }],
    ["log", "img", { 1: 40, 4.2: 160 }],
  ]) {
    await page.locator(".entry", { hasText: name }).click();
    await opened(name);
    const level = () =>
      page.locator(`.cameras ${tag}`).evaluate((picture) => {
        const pen = new OffscreenCanvas(1, 1).getContext("2d");
        pen.drawImage(picture, 0, 0);
        return pen.getImageData(0, 0, 1, 1).data[0];
      });
    for (const [time, wanted] of Object.entries(levels)) {
      await moveTo(Number(time));
      await soon(async () => Math.abs((await level()) - wanted)).toBeLessThanOrEqual(1);
    }
  }
});

test("a piped stream shows its sub-task, its alarm and its end", async () => {
  const { url, child } = await serve(scratch(), "--watch");
  const { page, shown } = await openTab(url);
  await page.getByText("Waiting for the monitor").waitFor();
  const emit = (event) => child.stdin.write(`${JSON.stringify({ confidence: 0.9, guard: 1, ...event })}\n`);
  emit({ time: 1.7e9, event: "subtask", label: "reach" });
  await soon(() => shown("Sub-task")).toBe("reach");
  emit({ time: 1.7e9 + 90, event: "alarm", label: "press", guard: -0.5, message: "force is 40." });
  await page.locator(".alarmed", { hasText: "force is 40." }).waitFor();
  expect(await shown("Sub-task")).toBe("press");
  emit({ time: 1.7e9 + 91, event: "clear", label: "press" });
  await page.getByText("No alarm").waitFor();
  child.stdin.end();
  await page.getByText("The stream has ended").waitFor();
});

test("a mission runs, and runs again from where the robot is dragged", async () => {
  const { url } = await serve(scratch());
  const { page, press, shown } = await openTab(new URL("#dock", url));
  const centreOf = async (selector) => {
    const { x, y, width, height } = await page.locator(selector).first().boundingBox();
    return [x + width / 2, y + height / 2];
  };
  const runFrom = async (to) => {
    await page.mouse.move(...(await centreOf(".robot.start rect")));
    await page.mouse.down();
    await page.mouse.move(...to, { steps: 3 });
    await page.mouse.up();
    await press("Enter");
  };
  await page.locator(".room").waitFor();
  await press("Enter");
  await page.getByLabel("Speed").selectOption("16x");
  await soon(() => shown("Mission")).toMatch(/^Picked the orange/);
  const verdict = await shown("Mission");
  expect(dockhand("dock", "run", "--seed", 1).stdout.trim()).toBe(verdict);
  const stages = await page
    .locator(".shot img")
    .evaluateAll((images) => images.map(({ alt, naturalWidth }) => [alt, naturalWidth]));
  expect(stages).toEqual(
    ["The frame", "Free floor", "Landmark", "The frame", "Edge and object"].map((name) => [name, 640]),
  );

  await runFrom(await centreOf(".piece"));
  await soon(() => shown("Mission")).toMatch(/stands in a wall or in furniture/);
  await runFrom(await centreOf(".floor"));
  await soon(() => shown("Mission")).toMatch(/^Picked the orange/);
  expect(await shown("Mission")).not.toBe(verdict);
  await page.getByRole("img", { name: "The critic's map" }).waitFor();
  await page.getByRole("img", { name: "side error (mm)" }).waitFor();
});

test("a click on a picture teaches the landmark", async () => {
  const [folder, file] = [scratch(), join(scratch(), "near.png")];
  const pixels = new Uint32Array(400 * 400).map((_, i) =>
    Math.hypot((i % 400) - 300, i / 400 - 120) < 14 ? 0xffd020c8 : 0xff508c46,
  );
  writeFileSync(file, await encodePng({ width: 400, height: 400, data: new Uint8Array(pixels.buffer) }));
  const { page, shown } = await openTab(new URL("#teach", (await serve(folder)).url));
  await page.locator("input[type=file]").setInputFiles(file);
  const { x, y, width } = await page.locator(".target image").boundingBox();
  await page.mouse.click(x + 0.75 * width, y + 0.3 * width);
  await soon(() => shown("Lesson")).toMatch(/Saved to robot.yaml. It is found at 300, 1(19|20)/);
  expect((await readRobot(join(folder, "robot.yaml"))).landmark.colour).toEqual([200, 32, 208]);
});
