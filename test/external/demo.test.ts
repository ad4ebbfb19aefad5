import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { dockhand, scratchFolders } from "../support.ts";
import { launchChromium } from "./browser.ts";

const scratch = scratchFolders();

test("the demo's report is one file that shows both halves in a browser", async () => {
  const folder = scratch();
  expect(dockhand("demo", "-o", folder).status).toBe(0);
  const browser = await launchChromium();
  try {
    const [page, url, requests] = [await browser.newPage(), pathToFileURL(join(folder, "report.html")).href, []];
    page.on("request", (request) => requests.push(request.url()));
    await page.goto(url);
    expect(requests.filter((each) => !each.startsWith("data:"))).toEqual([url]);
    const titles = (await page.locator("h3").allTextContents()).join("\n");
    for (const title of [/has not seen/, /test run/, /Guard/, /table's edge/, /critic/, /path/])
      expect(titles).toMatch(title);
    expect(await page.locator("img").evaluateAll((images) => images.every((image) => image.naturalWidth > 0))).toBe(
      true,
    );
    expect(
      await page
        .locator("svg")
        .evaluateAll((charts) => charts.filter((chart) => chart.outerHTML.includes("NaN")).length),
    ).toBe(0);
  } finally {
    await browser.close();
  }
});
