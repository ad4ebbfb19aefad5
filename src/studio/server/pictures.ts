/** The pictures in the folder, and those that the page is sent. */
import { readdir } from "node:fs/promises";
import { join, parse, relative } from "node:path";
import { DockhandError } from "../../errors.ts";
import { reading, writeAtomically } from "../../formats/files.ts";
import type { Stage } from "../../report/docking/stages.ts";
import type { Picture } from "../protocol.ts";
import { type Folder, stampOf } from "./folder.ts";

const PICTURE = /^[^.].*\.(png|jpe?g|webp|tiff?)$/i;
const MOST_PICTURES = 500;

/** Those in the folder and in the folders directly inside it. Links are not followed. */
export async function listPictures({ path }: Folder): Promise<string[]> {
  const list = (folder: string) => reading(folder, () => readdir(folder, { withFileTypes: true }));
  const top = await list(path);
  const folders = top.filter((entry) => entry.isDirectory() && !entry.name.startsWith("."));
  const below = await Promise.all(folders.map(({ name }) => list(join(path, name)).catch(() => [])));
  return [...top, ...below.flat()]
    .filter((entry) => entry.isFile() && PICTURE.test(entry.name))
    .map(({ parentPath, name }) => relative(path, join(parentPath, name)))
    .sort()
    .slice(0, MOST_PICTURES);
}

/** Copies a picture into the folder, under a name that is still free. */
export async function addPicture({ path }: Folder, given: string, bytes: Uint8Array): Promise<string> {
  const { name, ext, base } = parse(given.replaceAll("\\", "/"));
  if (!PICTURE.test(base)) throw new DockhandError("bad-picture", `${base} is not a PNG, JPEG, WebP or TIFF file.`);
  let target = join("pictures", base);
  for (let copy = 2; await stampOf(join(path, target)); copy++) target = join("pictures", `${name}-${copy}${ext}`);
  await writeAtomically(join(path, target), bytes);
  return target;
}

export async function embedStages(stages: Stage[]): Promise<Picture[]> {
  const { embedPicture } = await import("../../formats/picture.ts");
  return Promise.all(stages.map(async ({ name, image }) => ({ name, url: await embedPicture(image) })));
}
