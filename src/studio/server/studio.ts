/** Starts the studio's server on a folder. */
import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { basename } from "node:path";
import type { Readable } from "node:stream";
import { fileURLToPath } from "node:url";
import { createAdaptorServer } from "@hono/node-server";
import { serveStatic } from "@hono/node-server/serve-static";
import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { DockhandError } from "../../errors.ts";
import { confined } from "../../formats/confinement.ts";
import type { ReadOptions } from "../../formats/recordings.ts";
import type { StreamUpdate } from "../protocol.ts";
import { Catalogue } from "./catalogue.ts";
import { explain, type Folder, openFolder } from "./folder.ts";
import { ownPageOnly, pagePolicy } from "./gate.ts";
import { type Notebook, readNotebook } from "./notebook.ts";
import { cameraRoutes } from "./routes/cameras.ts";
import { dockingRoutes } from "./routes/docking.ts";
import { exportRoutes } from "./routes/exporting.ts";
import { labellingRoutes } from "./routes/labelling.ts";
import { followStream } from "./stream.ts";
import { Trainer } from "./trainer.ts";
import { Workers } from "./workers.ts";

export interface StudioOptions {
  /** 0 takes any free one. Without it, the usual port is tried first, since a browser keeps unsaved edits by port. */
  port?: number;
  reading: ReadOptions;
  isSimulated: boolean;
  /** The output of `dockhand monitor`. */
  events?: Readable;
}

export interface Studio {
  folder: Folder;
  about: { title: string; isSimulated: boolean };
  workers: Workers;
  catalogue: Catalogue;
  notebook: Notebook;
  trainer: Trainer;
  stream?: (seen: number) => StreamUpdate;
}

const USUAL_PORT = 7341;
const MOST_REQUEST_BYTES = 50e6;

export async function startStudio(path: string, options: StudioOptions): Promise<{ url: string }> {
  const { isSimulated, events } = options;
  const folder = await openFolder(path, options.reading);
  const notebook = await confined(folder.path, () => readNotebook(folder));
  const workers = new Workers(folder);
  const catalogue = new Catalogue(folder, workers);
  const trainer = new Trainer(folder, workers, catalogue, notebook);
  const about = { title: isSimulated ? "Simulated peg-in-hole" : basename(folder.path), isSimulated };
  const app = await createApp({
    folder,
    about,
    workers,
    catalogue,
    notebook,
    trainer,
    stream: events && followStream(events),
  });
  const server = createAdaptorServer({ fetch: app.fetch }) as Server;
  const listen = (port: number) => once(server.listen(port, "127.0.0.1"), "listening");
  try {
    await listen(options.port ?? USUAL_PORT).catch((error) =>
      options.port === undefined ? listen(0) : Promise.reject(error),
    );
  } catch (cause) {
    await workers.close();
    const reason = (cause as NodeJS.ErrnoException).code === "EADDRINUSE" ? "it is in use" : String(cause);
    throw new DockhandError("bad-option", `Cannot listen on port ${options.port}: ${reason}. Choose another.`);
  }
  void confined(folder.path, () => catalogue.scan().then(() => trainer.resume()));
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/` };
}

async function createApp(studio: Studio): Promise<Hono> {
  const { folder } = studio;
  const app = new Hono();
  const tooLarge = `That is more than the ${MOST_REQUEST_BYTES / 1e6} MB that the studio takes at once.`;
  app.use(ownPageOnly, pagePolicy);
  app.use(bodyLimit({ maxSize: MOST_REQUEST_BYTES, onError: (c) => c.json({ error: tooLarge }, 413) }));
  app.use("/api/*", async (c, next) => {
    // A tab left open on this port must not write one folder's labels into the next one's.
    if (c.req.method !== "GET" && c.req.header("Studio-Folder") !== folder.id)
      return c.json({ error: "The studio is now open on another folder. Reload this page." }, 409);
    c.header("Cache-Control", "no-store");
    return confined(folder.path, next);
  });
  for (const routes of [labellingRoutes, cameraRoutes, exportRoutes, dockingRoutes])
    app.route("/api", await routes(studio));
  app.get("*", serveStatic({ root: fileURLToPath(new URL("../web", import.meta.url)) }));
  app.onError((error, c) => c.json({ error: explain(folder, error) }, error instanceof DockhandError ? 400 : 500));
  return app;
}
