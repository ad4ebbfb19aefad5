import { join } from "node:path";
import { Hono } from "hono";
import { stream } from "hono/streaming";
import { LRUCache } from "lru-cache";
import * as z from "zod";
import type { Policy } from "../../../docking/policy.ts";
import { readText, statOf } from "../../../formats/files.ts";
import { readDefaultPolicy } from "../../../formats/policy-file.ts";
import type { Learning, MissionEvent } from "../../protocol.ts";
import { explain, keepReplaced } from "../folder.ts";
import { checked } from "../gate.ts";
import { addPicture, listPictures } from "../pictures.ts";
import type { Studio } from "../studio.ts";

const point = z.object({ x: z.number().min(-1e5).max(1e5), y: z.number().min(-1e5).max(1e5) });
const preset = z.enum(["default", "paper"]);
const setting = z.object({
  seed: z.coerce
    .number()
    .int()
    .min(0)
    .max(2 ** 32 - 1),
  conditions: z.enum(["nominal", "harsh", "paper"]),
});
const missionSchema = setting.extend({
  preset,
  layout: z.object({ start: point.extend({ heading: z.number() }), furniture: z.array(point).max(100) }),
});
const lookSchema = z.object({
  picture: z.string(),
  at: point.optional(),
  camera: z.object({
    camera: z.enum(["omni", "pinhole"]).optional(),
    mirror: z.array(z.number()).length(3).optional(),
    tilt: z.number().min(-30).max(90),
  }),
});

export async function dockingRoutes({ folder, workers }: Studio): Promise<Hono> {
  const app = new Hono();
  // Learning gives this same policy, but a mission need not wait for that.
  const builtIn = await readDefaultPolicy();
  const policies = new LRUCache<Policy["preset"], { policy: Policy; learning: Learning }>({
    max: preset.options.length,
    fetchMethod: (name) => workers.run("learnDocking", name),
  });

  app.get("/office", async (c) => c.json(await workers.run("furnish", await checked(setting, c.req.query()))));

  app.get("/learning", async (c) => {
    const { learning } = await policies.forceFetch(await checked(preset, c.req.query("preset")));
    return c.json(learning);
  });

  app.post("/mission", async (c) => {
    const mission = await checked(missionSchema, c.req.json());
    c.header("Content-Type", "application/x-ndjson");
    return stream(c, async (body) => {
      const job = new AbortController();
      let written: Promise<unknown> = Promise.resolve();
      const send = (event: MissionEvent) => (written = body.writeln(JSON.stringify(event)));
      body.onAbort(() => job.abort());
      try {
        const policy = mission.preset === "default" ? builtIn : (await policies.forceFetch(mission.preset)).policy;
        await workers.run("runMission", { ...mission, policy }, { signal: job.signal, onMessage: send });
      } catch (error) {
        if (!job.signal.aborted) send({ kind: "error", message: explain(folder, error) });
      }
      await written;
    });
  });

  app.get("/pictures", async (c) => c.json(await listPictures(folder)));

  app.post("/pictures", async (c) =>
    c.json(await addPicture(folder, c.req.query("name") ?? "", new Uint8Array(await c.req.arrayBuffer()))),
  );

  app.post("/look", async (c) => {
    const { picture, ...rest } = await checked(lookSchema, c.req.json());
    const [picturePath, robotPath] = [picture, "robot.yaml"].map((name) => join(folder.path, name));
    // A stray click must not cost the landmark that was taught before.
    if (rest.at && (await statOf(robotPath))) await keepReplaced(folder, robotPath, await readText(robotPath));
    return c.json(await workers.run("look", { picturePath, robotPath, ...rest }));
  });
  return app;
}
