import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { ReadOptions } from "../formats/recordings.ts";
import { startStudio } from "../studio/server/studio.ts";
import { note, print, showProgress } from "./terminal.ts";

interface Options extends ReadOptions {
  port?: number;
  watch?: boolean;
  open: boolean;
}

export async function studioCommand(given: string | undefined, options: Options): Promise<void> {
  const { port, watch, open, ...reading } = options;
  // Exit handlers remove a half-written file, and the simulated data.
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, () => process.exit());
  const { url } = await startStudio(given ?? (await simulatedFolder()), {
    port,
    reading,
    isSimulated: given === undefined,
    events: watch ? process.stdin : undefined,
  });
  const address = watch ? `${url}#watch` : url;
  print(address);
  note(
    `The studio is open on ${given ? resolve(given) : "simulated data, which is removed when it stops"}. Ctrl-C stops it.`,
  );
  if (open && process.stdout.isTTY)
    await (await import("open")).default(address).catch(() => note("Open that address in a browser."));
}

async function simulatedFolder(): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), "dockhand-studio-"));
  process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
  await (await import("../studio/samples.ts")).writeSamples(folder, showProgress);
  return folder;
}
