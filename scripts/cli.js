// Bundles the command line over its compiled entry, because loading its files one by one takes longer than a small job.
import { rmSync } from "node:fs";
import { relative } from "node:path";
import { build } from "vite";

/** Workers and data stay where the compiler put them, so each module keeps the address of its compiled self. */
const keepAddresses = {
  name: "keep-addresses",
  transform(code, id) {
    const compiled = `../${relative("src", id).replaceAll("\\", "/").replace(/\.ts$/, ".js")}`;
    return code.replaceAll("import.meta.url", `new URL(${JSON.stringify(compiled)}, import.meta.url).href`);
  },
};

rmSync("dist/bundle", { recursive: true, force: true });
await build({
  configFile: false,
  logLevel: "warn",
  plugins: [keepAddresses],
  ssr: { noExternal: ["base64-js", "commander", "papaparse", "zod"] },
  build: {
    ssr: "src/cli/main.ts",
    target: "node20",
    outDir: "dist",
    emptyOutDir: false,
    license: { fileName: "bundle/licences.md" },
    rolldownOptions: { output: { entryFileNames: "cli/main.js", chunkFileNames: "bundle/[name].js" } },
  },
});
