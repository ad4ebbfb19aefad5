/** Where an episode's cameras are: in video files, or as pictures in its shard. */
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { reading, statOf } from "../files.ts";
import { openParquet, type Row } from "../tables/parquet.ts";
import { type Info, readInfo } from "./dataset.ts";

export interface Video {
  name: string;
  /** It may not have been downloaded. */
  path: string;
  /** Where the episode begins in the file. From version 3, a file holds many. */
  offsetSeconds: number;
}

const featuresOf = ({ features }: Info, type: string) =>
  Object.keys(features).filter((name) => features[name].dtype === type);

export async function findVideos(dataset: string, episode: number): Promise<Video[]> {
  const info: Info & { video_path?: string; chunks_size?: number } = await readInfo(dataset);
  const names = info.video_path ? featuresOf(info, "video") : [];
  const row = names.length > 0 ? await episodeRow(dataset, episode) : undefined;
  return names.map((name) => {
    const fields: Row = {
      video_key: name,
      episode_index: episode,
      episode_chunk: Math.floor(episode / (info.chunks_size ?? 1000)),
      chunk_index: row?.[`videos/${name}/chunk_index`],
      file_index: row?.[`videos/${name}/file_index`],
    };
    // Python's format strings, such as {file_index:03d}.
    const file = (info.video_path ?? "").replace(/\{(\w+)(?::0(\d)d)?\}/g, (_, field, digits = 0) =>
      String(fields[field] ?? "?").padStart(digits, "0"),
    );
    return { name, path: join(dataset, file), offsetSeconds: Number(row?.[`videos/${name}/from_timestamp`] ?? 0) };
  });
}

async function episodeRow(dataset: string, episode: number): Promise<Row | undefined> {
  const folder = join(dataset, "meta/episodes");
  const files = (await statOf(folder)) ? await reading(folder, () => readdir(folder, { recursive: true })) : [];
  for (const file of files.filter((name) => name.endsWith(".parquet"))) {
    const { columns, groups } = await openParquet(join(folder, file));
    const wanted = columns.map(({ element }) => element.name).filter((name) => /^(episode_index$|videos\/)/.test(name));
    for await (const rows of groups({ columns: wanted })) {
      const row = rows.find((each) => Number(each.episode_index) === episode);
      if (row) return row;
    }
  }
  return undefined;
}

/** For data sets that keep each frame as a PNG or JPEG in the shard. `row` counts from the episode's first. */
export async function forEachPicture(
  dataset: string,
  shard: string,
  episode: number,
  visit: (camera: string, row: number, bytes: Uint8Array) => void,
): Promise<void> {
  const cameras = featuresOf(await readInfo(dataset), "image");
  if (cameras.length === 0) return;
  let row = 0;
  for await (const rows of (await openParquet(shard)).groups({ columns: ["episode_index", ...cameras], utf8: false })) {
    const own = rows.filter((each) => Number(each.episode_index) === episode);
    if (own.length === 0 && row > 0) return;
    for (const frame of own) {
      for (const camera of cameras) if (Object(frame[camera]).bytes) visit(camera, row, Object(frame[camera]).bytes);
      row++;
    }
  }
}
