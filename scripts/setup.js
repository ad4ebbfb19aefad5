// Makes a fresh clone ready to run: installs what the lock file asks for, then builds.
import { execSync } from "node:child_process";
import { existsSync, statSync } from "node:fs";

const modified = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

// npm runs `prepare` after an install of its own, but also for `pack` and `install -g`, which bring no build tools.
const needsInstall =
  process.env.npm_lifecycle_event === "prepare"
    ? !existsSync("node_modules/assemblyscript")
    : modified("node_modules/.package-lock.json") < modified("package-lock.json");

if (needsInstall) {
  // The outer npm's options are inherited, and its stdout may be its result.
  const here = "--global=false --dry-run=false";
  execSync(`npm ci ${here} --include=dev --ignore-scripts --no-audit --no-fund`, { stdio: ["ignore", 2, 2] });
}
await import("./build.js");
