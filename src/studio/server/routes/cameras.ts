import { serveStatic } from "@hono/node-server/serve-static";
import { type Context, Hono } from "hono";
import { LRUCache } from "lru-cache";
import { checkConfined } from "../../../formats/confinement.ts";
import type { Camera } from "../../protocol.ts";
import { shortened } from "../folder.ts";
import type { Studio } from "../studio.ts";
import type { Footage } from "../tasks/cameras.ts";

export function cameraRoutes({ folder, catalogue, workers }: Studio): Hono {
  const app = new Hono();
  // By the outline, which is a new object whenever the recording is read afresh.
  const footage = new LRUCache<object, Footage[], string>({
    max: 2,
    ignoreFetchAbort: true,
    async fetchMethod(_key, _stale, { context: name }) {
      const { source, episode } = catalogue.item(name);
      const { clock, rowTimes, unread } = await catalogue.recording(name);
      return workers.run("findCameras", { source, episode, clock, rowTimes, unread, options: folder.options });
    },
  });
  const camerasOf = (c: Context): Promise<Footage[]> => {
    const { source, outline, summary } = catalogue.item(c.req.query("name") ?? "");
    const mayHaveSome = outline && (source.dataset !== undefined || outline.unread?.length);
    return mayHaveSome ? footage.forceFetch(outline, { context: summary.name }) : Promise.resolve([]);
  };

  app.get("/cameras", async (c) => {
    const described = (await camerasOf(c)).map(({ path: _path, frames: _frames, ...camera }) =>
      camera.kind === "missing" ? { ...camera, reason: shortened(folder, camera.reason) } : camera,
    );
    return c.json(described as Camera[]);
  });

  app.get("/footage", async (c, next) => {
    const { path, frames } = (await camerasOf(c))[Number(c.req.query("camera"))] ?? {};
    const frame = frames?.[Number(c.req.query("frame"))] as Uint8Array<ArrayBuffer> | undefined;
    if (frame) return c.body(frame, 200, { "Content-Type": frame[0] === 0x89 ? "image/png" : "image/jpeg" });
    // A data set names its own videos, and must not get a page of its own served under the studio's address.
    if (!path || !/\.(mp4|webm)$/i.test(path)) return c.notFound();
    await checkConfined(path);
    return serveStatic({ path })(c, next);
  });
  return app;
}
