import type { Stats } from "node:fs";
import { mkdir, mkdtemp, readFile, rename, rm, stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { getSystemErrorMap } from "node:util";
import { DockhandError } from "../errors.ts";
import { checkConfined } from "./confinement.ts";

/** V8's strings end a little above this. */
const MOST_BYTES = 500e6;

/** Runs a look at the file system, and turns its failure into a message that names `path` and the cause. */
export async function reading<T>(path: string, look: () => Promise<T>): Promise<T> {
  await checkConfined(path);
  try {
    return await look();
  } catch (cause) {
    if (cause instanceof DockhandError) throw cause;
    throw new DockhandError("unreadable-file", `Cannot read ${path}: ${explain(cause)}.`, { cause });
  }
}

/** Nothing if there is nothing at `path`. */
export function statOf(path: string): Promise<Stats | undefined> {
  return stat(path).catch(() => undefined);
}

export async function readBytes(path: string, mostBytes = MOST_BYTES): Promise<Uint8Array> {
  const { size } = await reading(path, () => stat(path));
  if (size > mostBytes) {
    throw new DockhandError("too-large", `${path} is ${Math.ceil(size / 1e6)} MB; the limit is ${mostBytes / 1e6} MB.`);
  }
  return reading(path, () => readFile(path));
}

export async function readText(path: string): Promise<string> {
  const bytes = await readBytes(path);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new DockhandError("unreadable-file", `${path} is not UTF-8 text. If it is text, save it as UTF-8.`, {
      cause,
    });
  }
}

export async function readJson(path: string): Promise<unknown> {
  const text = await readText(path);
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw new DockhandError("bad-document", `${path} is damaged or is not JSON: ${explain(cause)}.`, { cause });
  }
}

/** Refuses to write at `path` if a file is there that `isOurs` does not know by its text, such as a user's recording. */
export async function checkReplaceable(path: string, title: string, isOurs: (text: string) => boolean): Promise<void> {
  const existing = await statOf(path);
  if (!existing?.isFile() || existing.size === 0 || isOurs(new TextDecoder().decode(await readBytes(path)))) return;
  throw new DockhandError(
    "unwritable-file",
    `${path} exists and is not ${title}, so it is left alone. Choose another place, or remove it.`,
  );
}

/** The file appears whole or not at all. Missing folders are made. */
export async function writeAtomically(path: string, content: string | Uint8Array): Promise<void> {
  const { default: write } = await import("write-file-atomic");
  await writing(path, () => write(path, typeof content === "string" ? content : Buffer.from(content)));
}

/** For what is too large to hold: `build` makes a file or a folder at `draft`, which then takes the place of `path`. */
export function buildAtomically(path: string, build: (draft: string) => Promise<void>): Promise<void> {
  return writing(path, async () => {
    const workshop = await mkdtemp(join(dirname(path), `.${basename(path)}.`));
    try {
      await build(join(workshop, "unfinished"));
      await rename(join(workshop, "unfinished"), path);
    } finally {
      await rm(workshop, { recursive: true, force: true });
    }
  });
}

async function writing(path: string, write: () => Promise<void>): Promise<void> {
  await checkConfined(path);
  try {
    await mkdir(dirname(path), { recursive: true });
    await write();
  } catch (cause) {
    if (!(cause as NodeJS.ErrnoException).syscall) throw cause;
    throw new DockhandError("unwritable-file", `Cannot write ${path}: ${explain(cause)}.`, { cause });
  }
}

export function explain(cause: unknown): string {
  const { errno, code, message } = cause as NodeJS.ErrnoException;
  if (code === "EISDIR") return "it is a folder";
  if (code === "EEXIST") return "a part of that path is a file";
  return getSystemErrorMap().get(errno ?? 0)?.[1] ?? message.replace(/\s+/g, " ");
}
