/** One walk over any log: an MCAP file, a ROS 1 bag, a .db3 file, or a rosbag2 folder of either. */
import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { byName } from "../../recording/order.ts";
import { reading } from "../files.ts";
import { formatOf } from "../sources.ts";
import type { Listener, WalkFile } from "./listener.ts";

/** Gives what had to be repaired. */
export async function walkLog(path: string, listener: Listener): Promise<string[]> {
  const repairs: string[] = [];
  for (const file of await filesOf(path)) {
    const { walk } = await walkerOf(file);
    repairs.push(...(await reading(file, () => walk(file, listener))));
  }
  return repairs;
}

function walkerOf(file: string): Promise<{ walk: WalkFile }> {
  if (/\.db3(\.zstd?)?$/i.test(file)) return import("./db3.ts");
  return /\.bag(\.active)?$/i.test(file) ? import("./bag.ts") : import("../mcap/read.ts");
}

/** The files that are there, not those that metadata.yaml lists: people rename them, and a crash leaves no list. */
async function filesOf(path: string): Promise<string[]> {
  if (!(await reading(path, () => stat(path))).isDirectory()) return [path];
  const names = (await reading(path, () => readdir(path))).filter((name) => formatOf(name) === "log");
  // Playing a compressed bag leaves its unpacked twin behind.
  return names
    .filter((name) => !names.includes(`${name}.zstd`))
    .sort(byName)
    .map((name) => join(path, name));
}
