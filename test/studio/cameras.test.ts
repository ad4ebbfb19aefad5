import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parquetWriteFile } from "hyparquet-writer";
import { expect, test } from "vitest";
import { findVideos, forEachPicture } from "../../src/formats/lerobot/videos.ts";
import { decodePicture } from "../../src/formats/picture.ts";
import { range } from "../../src/numeric/statistics.ts";
import { Reel } from "../../src/studio/server/reel.ts";
import { WRITERS } from "../formats/logs.ts";
import { root, scratchFolders } from "../support.ts";
import { filmedMessages, writeFilmedDataset } from "./films.ts";
import { serve } from "./serve.ts";

const scratch = scratchFolders();

test("each kind of log gives its image topics' frames at their own times", async () => {
  const folder = scratch();
  for (const [ending, write] of Object.entries(WRITERS))
    await write(join(folder, `${ending}.${ending}`), filmedMessages({ bgr8: 3, mono8: 1, "32FC1": 4 }));
  const { get, address } = await serve(folder);
  for (const name of Object.keys(WRITERS)) {
    const times = range(12).map((i) => i / 2);
    expect(await get("cameras", { name })).toEqual([
      { name: "/bgr8", kind: "frames", times },
      { name: "/mono8", kind: "frames", times },
      { name: "/32FC1", kind: "missing", reason: expect.stringContaining('encoding "32FC1"') },
    ]);
    for (const camera of [0, 1]) {
      const bytes = await (await fetch(address("footage", { name, camera, frame: 5 }))).arrayBuffer();
      expect([...(await decodePicture(new Uint8Array(bytes), name)).data.subarray(0, 3)]).toEqual([100, 100, 100]);
    }
  }
});

test("an episode's video is served in ranges, and one outside the folder is not", async () => {
  const folder = scratch();
  writeFilmedDataset(join(folder, "good"));
  writeFilmedDataset(join(folder, "stray"), { video_path: `../../${"../".repeat(20)}${root}/test/fixtures/ramp.mp4` });
  const { get, address } = await serve(folder);
  const name = "good_episode_000001";
  expect(await get("cameras", { name })).toEqual([
    { name: "front", kind: "video", offsetSeconds: 10 },
    { name: "top", kind: "missing", reason: "good/videos/top/chunk-000/file-007.mp4 is not there." },
  ]);
  const part = await fetch(address("footage", { name, camera: 0 }), { headers: { Range: "bytes=4-7" } });
  expect([part.status, await part.text()]).toEqual([206, "ftyp"]);
  expect((await get("cameras", { name: "stray_episode_000000" }))[0].reason).toMatch(/leads out/);
  expect((await fetch(address("footage", { name: "stray_episode_000000", camera: 0 }))).status).toBe(404);
});

test("version 2 data sets have a video for each episode, or pictures in their shards", async () => {
  const video_path = "videos/chunk-{episode_chunk:03d}/{video_key}/episode_{episode_index:06d}.mp4";
  const folder = writeFilmedDataset(scratch(), { video_path, chunks_size: 1000 });
  const [video] = await findVideos(folder, 1234);
  expect(video).toEqual({
    name: "front",
    path: join(folder, "videos/chunk-001/front/episode_001234.mp4"),
    offsetSeconds: 0,
  });

  const info = JSON.parse(readFileSync(join(folder, "meta/info.json"), "utf8"));
  writeFileSync(join(folder, "meta/info.json"), JSON.stringify({ ...info, features: { wrist: { dtype: "image" } } }));
  const filename = join(folder, "shard.parquet");
  const schema = [
    { name: "schema", num_children: 2 },
    { name: "episode_index", type: "INT64", repetition_type: "OPTIONAL" },
    { name: "wrist", repetition_type: "OPTIONAL", num_children: 1 },
    { name: "bytes", type: "BYTE_ARRAY", repetition_type: "OPTIONAL" },
  ];
  const columnData = [
    { name: "episode_index", data: [0n, 1n, 1n] },
    { name: "wrist", data: [200, 201, 202].map((byte) => ({ bytes: Uint8Array.of(byte) })) },
  ];
  parquetWriteFile({ filename, schema, columnData });
  const seen = [];
  await forEachPicture(folder, filename, 1, (camera, row, [byte]) => seen.push([camera, row, byte]));
  expect(seen).toEqual([
    ["wrist", 0, 201],
    ["wrist", 1, 202],
  ]);
});

test("frames that outgrow their memory are thinned evenly", async () => {
  const reel = new Reel(1000);
  for (const i of range(700)) if (reel.wants("front")) reel.add("front", i, 10, async () => new Uint8Array(10));
  expect((await reel.finish())[0].times).toEqual(range(88).map((i) => 8 * i));
});
