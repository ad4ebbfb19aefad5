import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { formatRecording } from "../../src/formats/csv/write.ts";
import { run } from "../segmentation/task.ts";
import { root } from "../support.ts";

/** Writes runs of the toy task, of which the first `labelled` keep their labels. */
export function writeRuns(folder, count, labelled = 0) {
  return Array.from({ length: count }, (_, seed) => {
    const recording = run(seed);
    const spans = seed < labelled ? recording.spans : [];
    writeFileSync(join(folder, `${recording.name}.csv`), formatRecording({ ...recording, spans }));
    return recording;
  });
}

export const soon = (look) => expect.poll(look, { timeout: 90_000 });

export const serve = (...args) => serveFrom(join(root, "dist/cli/main.js"), ...args);

/** Runs `dockhand studio` until the test ends, and waits for it to read the folder. */
export async function serveFrom(main, ...args) {
  const child = spawn(process.execPath, [main, "studio", "--port", "0", ...args]);
  const exited = once(child, "exit");
  const stop = (signal) => {
    child.kill(signal);
    return exited;
  };
  onTestFinished(() => stop("SIGTERM"));
  const failure = exited.then(() => [`The studio exited: ${child.stderr.read()}`]);
  const url = new URL(String((await Promise.race([once(child.stdout, "data"), failure]))[0]));
  const address = (path, query) => `${url.origin}/api/${path}?${new URLSearchParams(query)}`;
  const get = async (path, query) => (await fetch(address(path, query))).json();
  const { folderId } = (await get("state")).status;
  const send = (path, body, query) =>
    fetch(address(path, query), { method: "POST", headers: { "Studio-Folder": folderId }, body });
  const post = async (path, body = {}) => (await send(path, JSON.stringify(body))).json();
  const settled = async () => {
    await soon(async () =>
      (({ reading, training }) => reading ?? training)((await get("state")).status),
    ).toBeUndefined();
    const { status, changed } = await get("state");
    return { status, recordings: Object.fromEntries(changed.map((summary) => [summary.name, summary])) };
  };
  await settled();
  return { url, child, stop, address, get, send, post, settled };
}
