// Compiles the kernels, then the TypeScript and the studio's page, and trains the default docking policy.
import { execFileSync } from "node:child_process";
import { chmodSync } from "node:fs";

await import("./prune.js");
await import("./kernels.js");
execFileSync(process.execPath, ["node_modules/typescript/bin/tsc"], { stdio: "inherit" });
await import("./cli.js");
chmodSync("dist/cli/main.js", 0o755);
await import("./studio.js");
await import("./policy.js");
