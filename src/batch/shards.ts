/** Cuts many sources into pieces of work. The same files always give the same shards. */
import { hash } from "node:crypto";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { statOf } from "../formats/files.ts";
import type { Format, Source } from "../formats/reader.ts";
import { range, sum } from "../numeric/statistics.ts";

/** Enough shards to keep many cores even, each worth a few seconds at most. */
const SHARD = { count: 64, mostBytes: 8e6, mostSources: 64 };
/** A file of many episodes is dealt out among up to this many shards. */
const SPLIT = { formats: ["lerobot", "hdf5"] as Format[], leastBytes: 250e3, mostShares: 16 };
const STATS_AT_ONCE = 256;

export interface Shard {
  sources: Source[];
  /** It takes every `shares`th recording of its one source, from number `share` on. */
  share: number;
  shares: number;
  bytes: number;
  /** Changes when one of its files does. */
  stamp: string;
}

export async function planShards(sources: Source[]): Promise<Shard[]> {
  const files: Awaited<ReturnType<typeof measure>>[] = [];
  for (let first = 0; first < sources.length; first += STATS_AT_ONCE)
    files.push(...(await Promise.all(sources.slice(first, first + STATS_AT_ONCE).map(({ path }) => measure(path)))));
  // A power of two, so that one changed file seldom moves the cuts between the others.
  const size = Math.min(2 ** Math.ceil(Math.log2(sum(files.map(({ bytes }) => bytes)) / SHARD.count)), SHARD.mostBytes);

  // A data set's labelled copy keeps the labels in this folder, so a shard is stale once they change.
  const labelStamps = new Map<string | undefined, string>();
  for (const dataset of new Set(sources.flatMap(({ dataset }) => dataset ?? [])))
    labelStamps.set(dataset, hash("sha256", (await measure(join(dataset, "labels"))).stamp));

  const shards: Shard[] = [];
  for (const [s, source] of sources.entries()) {
    const [{ bytes }, stamp] = [files[s], files[s].stamp + (labelStamps.get(source.dataset) ?? "")];
    const last = shards.at(-1);
    const pieces = SPLIT.formats.includes(source.format) ? Math.floor(bytes / Math.max(size, SPLIT.leastBytes)) : 1;
    const shares = Math.max(1, Math.min(pieces, SPLIT.mostShares));
    if (last?.shares === 1 && last.bytes + bytes <= size && last.sources.length < SHARD.mostSources) {
      last.sources.push(source);
      last.bytes += bytes;
      last.stamp += stamp;
    } else
      shards.push(
        ...range(shares).map((share) => ({ sources: [source], share, shares, bytes: bytes / shares, stamp })),
      );
  }
  return shards;
}

/** A source that cannot be looked at is reported when it is read. */
async function measure(path: string) {
  const own = await statOf(path);
  const names = own?.isDirectory() ? await readdir(path).catch(() => []) : undefined;
  const stats = names ? await Promise.all(names.map((name) => statOf(join(path, name)))) : [own];
  return {
    bytes: sum(stats.map((each) => each?.size ?? 0)),
    stamp: stats.map((each) => `${each?.size}@${each?.mtimeMs};`).join(""),
  };
}
