// Compiles each kernels/NAME.ts to WebAssembly, as a base64 module that loads alike in Node and in a browser.
import { mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";

const target = "src/numeric/compiled";
const flags = "-O3 --noAssert --enable simd --runtime stub --importMemory --use abort= --outFile out.wasm".split(" ");
const modified = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

const sources = readdirSync("kernels", { recursive: true }).map((name) => `kernels/${name}`);
const newest = Math.max(...[import.meta.filename, ...sources].map(modified));

mkdirSync(target, { recursive: true });
for (const file of readdirSync("kernels").filter((name) => name.endsWith(".ts"))) {
  const [source, output] = [`kernels/${file}`, `${target}/${file}`];
  if (modified(output) > newest) continue;
  const { main } = await import("assemblyscript/asc");
  const { error } = await main([source, ...flags], {
    stderr: process.stderr,
    writeFile: (_, bytes) => {
      writeFileSync(output, `export const binary: string = "${Buffer.from(bytes).toString("base64")}";\n`);
    },
  });
  if (error) throw error;
}
