import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { writeDataset, writeParquet } from "../formats/datasets.ts";
import { at, messagesOf } from "../formats/logs.ts";
import { table } from "../segmentation/task.ts";
import { root } from "../support.ts";

/**
 * Two episodes in one AV1 video, the second from 10 s on. Frame N, of 10 a second, has the grey level N + 25:
 * ffmpeg -f lavfi -i "color=s=64x64:r=10:d=20,format=gray,geq=lum=N+25" -pix_fmt yuv420p -c:v libaom-av1 -crf 4 -g 20 ramp.mp4
 */
export function writeFilmedDataset(folder, changes = {}) {
  writeDataset(folder, [table(0), table(1)], 2);
  const info = JSON.parse(readFileSync(join(folder, "meta/info.json"), "utf8"));
  const features = { ...info.features, front: { dtype: "video" }, top: { dtype: "video" } };
  const video_path = "videos/{video_key}/chunk-{chunk_index:03d}/file-{file_index:03d}.mp4";
  writeFileSync(join(folder, "meta/info.json"), JSON.stringify({ ...info, features, video_path, ...changes }));
  const columns = ["front", "top"].flatMap((camera) => [
    [`videos/${camera}/chunk_index`, [0n, 0n]],
    [`videos/${camera}/file_index`, [7n, 7n]],
    [`videos/${camera}/from_timestamp`, [0, 10]],
  ]);
  writeParquet(join(folder, "meta/episodes/chunk-000/file-000.parquet"), {
    episode_index: [0n, 1n],
    ...Object.fromEntries(columns),
  });
  mkdirSync(join(folder, "videos/front/chunk-000"), { recursive: true });
  copyFileSync(join(root, "test/fixtures/ramp.mp4"), join(folder, "videos/front/chunk-000/file-007.mp4"));
  return folder;
}

/** A log's messages, with a frame each half second whose bytes are all 20 times its number. */
export function filmedMessages(encodings) {
  const header = { seq: 0, stamp: { sec: 0, nsec: 0, nanosec: 0 }, frame_id: "" };
  const frames = Object.entries(encodings).flatMap(([encoding, bytes]) =>
    Array.from({ length: 12 }, (_, i) => {
      const data = new Uint8Array(32 * 24 * bytes).fill(20 * i);
      return [
        `/${encoding}`,
        "sensor_msgs/Image",
        at(i / 2),
        { header, width: 32, height: 24, encoding, is_bigendian: 0, step: 32 * bytes, data },
      ];
    }),
  );
  return [...messagesOf(table(0)), ...frames].sort((a, b) => Number(a[2] - b[2]));
}
