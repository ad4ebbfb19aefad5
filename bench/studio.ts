// Times the studio in headless Chromium, on simulated peg-in-hole runs and on those runs joined into a million rows.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { formatTable } from "../src/cli/terminal.ts";
import { formatRecording } from "../src/formats/csv/write.ts";
import { createRecording, simulatePegInHole } from "../src/node.ts";
import { quantile, range } from "../src/numeric/statistics.ts";
import { launchChromium } from "../test/external/browser.ts";

const runs = [];
for (const run of range(3)) runs.push((await simulatePegInHole({ seed: 1, run })).recording);
const browser = await launchChromium();
const results = [await measure(runs[2].rowTimes.length), await measure(1e6)];
await browser.close();
console.log(formatTable(Object.keys(results[0]).map((key) => [key, ...results.map((result) => result[key])])));

async function measure(rows) {
  const folder = mkdtempSync(join(tmpdir(), "dockhand-"));
  const channels = runs[2].channels.map(({ name, values }) => [
    name,
    range(rows).map((i) => values[i % values.length]),
  ]);
  const long = createRecording({ name: "long", times: range(rows).map((i) => i / 100), channels });
  for (const each of [long, runs[0], runs[1]]) writeFileSync(join(folder, `${each.name}.csv`), formatRecording(each));

  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  page.setDefaultTimeout(600_000);
  const seconds = async (work) => {
    const start = performance.now();
    await work();
    return ((performance.now() - start) / 1000).toFixed(2);
  };
  const until = (selector, count = 1) =>
    page.waitForFunction(([all, least]) => document.querySelectorAll(all).length >= least, [selector, count]);
  const child = spawn(process.execPath, ["dist/cli/main.js", "studio", folder, "--port", "0"]);
  const result = { rows };
  result["from the command to all channels drawn (s)"] = await seconds(async () => {
    await page.goto(String((await once(child.stdout, "data"))[0]));
    await until(".uplot", channels.length);
  });
  result["from T to its suggestion drawn (s)"] = await seconds(async () => {
    await page.keyboard.press("t");
    await until(".trace .uplot", 2);
  });
  await page.getByRole("button", { name: "Train again" }).waitFor();
  result["from accepting it to saved (s)"] = await seconds(() =>
    Promise.all([page.waitForResponse("**/api/labels*"), page.keyboard.press("a")]),
  );
  // A turn of the wheel for each frame: 40 in, 40 along, 40 out.
  const frames = await page.evaluate(async () => {
    const stamps = [];
    for (let i = 0; i <= 120; i++) {
      const turn = i < 40 ? { deltaY: -40 } : i < 80 ? { deltaX: 40 } : { deltaY: 40 };
      document
        .querySelector(".stack")
        .dispatchEvent(new WheelEvent("wheel", { ...turn, clientX: 900, cancelable: true }));
      await new Promise(requestAnimationFrame);
      stamps.push(performance.now());
    }
    return stamps.slice(1).map((stamp, i) => stamp - stamps[i]);
  });
  result["a frame while zooming and panning, median (ms)"] = quantile(frames, 0.5).toFixed(0);
  result["the same, 95th percentile (ms)"] = quantile(frames, 0.95).toFixed(0);

  await page.close();
  child.kill();
  await once(child, "exit");
  rmSync(folder, { recursive: true });
  return result;
}
