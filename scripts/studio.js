// Bundles the studio's page into dist/, with the licences of the libraries in it.
import { build } from "vite";

await build({
  configFile: false,
  root: "src/studio/web",
  logLevel: "warn",
  build: { outDir: "../../../dist/studio/web", emptyOutDir: true, license: { fileName: "licences.md" } },
});
