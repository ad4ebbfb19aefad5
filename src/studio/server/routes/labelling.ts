import { Hono } from "hono";
import * as z from "zod";
import { DockhandError } from "../../../errors.ts";
import { reasonsToLeaveOut } from "../../../recording/channels.ts";
import type { Detail, Update } from "../../protocol.ts";
import { checked } from "../gate.ts";
import { saveEdit } from "../label-files.ts";
import { preferencesSchema, writeNotebook } from "../notebook.ts";
import type { Studio } from "../studio.ts";

const MOST_SPANS = 100_000;

const label = z.string().trim().min(1).max(1000);
const spans = z.array(z.object({ start: z.number(), end: z.number(), label })).max(MOST_SPANS);
const editSchema = z.object({ name: z.string(), before: spans, after: spans });

export function labellingRoutes({ folder, catalogue, trainer, notebook, workers, stream, about }: Studio): Hono {
  const app = new Hono();
  let saving: Promise<unknown> = Promise.resolve();

  app.get("/state", (c) => {
    const since = Number(c.req.query("since") ?? 0);
    const summaries = [...catalogue.items.values()].map(({ summary }) => summary);
    const { reading, error, version } = catalogue;
    const { preferences, scores, isStale } = notebook;
    const learned = { training: trainer.progress, trainingError: trainer.error, task: trainer.task, scores, isStale };
    return c.json<Update>({
      status: {
        ...about,
        folderId: folder.id,
        isDataset: [...catalogue.items.values()].some(({ episode }) => episode !== undefined),
        hasStream: stream !== undefined,
        reading,
        error,
        preferences,
        ...learned,
      },
      version,
      names: summaries.map(({ name }) => name),
      changed: summaries.filter((summary) => summary.version > since),
    });
  });

  app.post("/scan", async (c) => {
    const { retries } = await checked(z.object({ retries: z.boolean().optional() }), c.req.json());
    if (catalogue.reading) return c.json({});
    await catalogue.scan(retries);
    void trainer.resume();
    return c.json({});
  });

  app.get("/recording", async (c) => {
    const recording = await catalogue.recording(c.req.query("name") ?? "");
    const { channels, repairs } = recording;
    const reasons = reasonsToLeaveOut(recording);
    const described = channels.map(({ name, times }, index) => ({
      name,
      index,
      timesOf: channels.findIndex((other) => other.times === times),
      samples: times.length,
    }));
    const filled = described.filter(({ samples }) => samples > 0);
    const signals = filled.filter(({ index }) => !reasons[index]);
    return c.json<Detail>({ channels: signals.length > 0 ? signals : filled, repairs });
  });

  app.get("/samples/:part{times|values}", async (c) => {
    const { channels } = await catalogue.recording(c.req.query("name") ?? "");
    const array = channels[Number(c.req.query("channel"))]?.[c.req.param("part") === "times" ? "times" : "values"];
    if (!array) throw new DockhandError("missing-channel", "There is no such channel.");
    const bytes = new Uint8Array(array.buffer as ArrayBuffer, array.byteOffset, array.byteLength);
    return c.body(bytes, 200, { "Content-Type": "application/octet-stream" });
  });

  app.post("/labels", async (c) => {
    const edit = await checked(editSchema, c.req.json());
    if (!catalogue.items.has(edit.name)) await catalogue.scanned;
    const saved = saving.then(() => saveEdit(folder, catalogue, edit));
    saving = saved.catch(() => {});
    const result = await saved;
    await trainer.outdate();
    return c.json(result);
  });

  app.post("/preferences", async (c) => {
    const changes = await checked(preferencesSchema.partial(), c.req.json());
    notebook.preferences = { ...notebook.preferences, ...changes };
    await writeNotebook(folder, notebook);
    if (changes.hidden || changes.untrusted) await trainer.outdate();
    return c.json({});
  });

  app.post("/train", (c) => {
    void trainer.train();
    return c.json({});
  });

  app.post("/cancel", (c) => {
    trainer.cancel();
    return c.json({});
  });

  app.get("/opinion", (c) => c.json(catalogue.item(c.req.query("name") ?? "").opinion ?? null));

  app.get("/replay", async (c) => {
    const { modelPath } = trainer;
    if (!modelPath) throw new DockhandError("bad-option", "There is no model yet. Label a recording, and train.");
    const recording = await catalogue.recording(c.req.query("name") ?? "");
    return c.json((await workers.run("suggest", { modelPath, recording, live: true })).opinion);
  });

  app.get("/stream", (c) => c.json(stream?.(Number(c.req.query("seen")) || 0) ?? null));
  return app;
}
