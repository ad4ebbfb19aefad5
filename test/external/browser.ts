import { execSync } from "node:child_process";
import { chromium } from "playwright-core";

export function launchChromium() {
  const executablePath = process.env.CHROMIUM ?? execSync("command -v chromium", { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath });
}
