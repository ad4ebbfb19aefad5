import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, normalize, sep } from "node:path";
import { expect, test } from "vitest";
import { root } from "./support.ts";

// Top to bottom. Names on one row may not import each other.
const layers = [
  ["cli"],
  ["studio"],
  ["node.ts"],
  ["index.ts"],
  ["report"],
  ["ros", "batch"],
  ["formats"],
  ["simulation"],
  ["docking"],
  ["segmentation"],
  ["recording"],
  ["vision", "learning"],
  ["svm", "hmm"],
  ["numeric"],
  ["document.ts"],
  ["errors.ts", "progress.ts"],
];
const mayUseNode = ["cli", "studio", "ros", "batch", "formats"];

const part = (file) => file.split(sep)[0];
const depth = (file) => layers.findIndex((layer) => layer.includes(part(file)));
const files = readdirSync(join(root, "src"), { recursive: true }).filter((file) => /\.tsx?$/.test(file));
const imports = files.flatMap((file) =>
  [...readFileSync(join(root, "src", file), "utf8").matchAll(/(?:from |import\(|^import )"([^"]+)"/gm)].map(
    ([, target]) => ({ file, target }),
  ),
);

test("every file belongs to a layer", () => {
  expect(files.filter((file) => depth(file) < 0)).toEqual([]);
});

test("imports point down the layers", () => {
  const upward = imports.filter(({ file, target }) => {
    const imported = normalize(join(dirname(file), target));
    return target.startsWith(".") && part(imported) !== part(file) && depth(imported) <= depth(file);
  });
  expect(imports.length).toBeGreaterThan(0);
  expect(upward).toEqual([]);
});

test("the core imports nothing from Node", () => {
  const needsNode = ({ file, target }) => /^(node:|sharp$|piscina$)/.test(target) && !mayUseNode.includes(part(file));
  expect(imports.filter(needsNode)).toEqual([]);
});
