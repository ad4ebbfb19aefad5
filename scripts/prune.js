// Removes what was compiled from a source that is gone. tsc leaves it, and `npm pack` would ship it.
import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";

const filesIn = (folder) => (existsSync(folder) ? readdirSync(folder, { recursive: true }) : []);

for (const file of filesIn("src/numeric/compiled"))
  if (!existsSync(join("kernels", file))) rmSync(join("src/numeric/compiled", file));

for (const file of filesIn("dist")) {
  const source = file.replace(/\.(js|d\.ts)$/, ".ts");
  const isCompiled = source !== file && !file.startsWith(join("studio", "web"));
  if (isCompiled && !existsSync(join("src", source))) rmSync(join("dist", file));
}
