import { join } from "node:path";
import { Hono } from "hono";
import * as z from "zod";
import { DockhandError } from "../../../errors.ts";
import { EXPORT_FORMATS, EXPORTS_FOLDER } from "../../../formats/export-formats.ts";
import { checkExport, type Exported } from "../../../formats/exports.ts";
import { buildAtomically, readBytes, writeAtomically } from "../../../formats/files.ts";
import { chooseChannels } from "../../../recording/channels.ts";
import type { Written } from "../../protocol.ts";
import { shortened, stampOf } from "../folder.ts";
import { checked } from "../gate.ts";
import type { Studio } from "../studio.ts";

const wishSchema = z.object({ format: z.enum([...EXPORT_FORMATS, "model"]), withSuggestions: z.boolean() });

export function exportRoutes(studio: Studio): Hono {
  const { folder, trainer } = studio;
  return new Hono().post("/export", async (c) => {
    const { format, withSuggestions } = await checked(wishSchema, c.req.json());
    // Always a new folder, so that nothing is replaced and no earlier export's files linger among these.
    let target = join(folder.path, EXPORTS_FOLDER, format);
    for (let copy = 2; await stampOf(target); copy++) target = join(folder.path, EXPORTS_FOLDER, `${format}-${copy}`);
    if (format !== "model") {
      const count = await exportLabels(studio, { format, folder: target }, withSuggestions);
      return c.json<Written>({ path: shortened(folder, target), count });
    }
    if (!trainer.modelPath) throw new DockhandError("bad-option", "There is no model yet. Train first.");
    await writeAtomically(join(target, "task.json"), await readBytes(trainer.modelPath));
    return c.json<Written>({ path: shortened(folder, join(target, "task.json")) });
  });
}

async function exportLabels(
  { catalogue, trainer, workers, notebook }: Studio,
  destination: Parameters<typeof checkExport>[0],
  withSuggestions: boolean,
): Promise<number> {
  await catalogue.scanned;
  const items = [...catalogue.items.values()].filter(
    ({ summary }) => summary.spans.length > 0 || (withSuggestions && summary.suggestion),
  );
  if (items.length === 0) throw new DockhandError("bad-labels", "No recording has labels to export yet.");
  const sources = items.map(({ source }) => source);
  await checkExport(destination, sources);
  const labels = [
    ...new Set(
      items
        .flatMap(({ summary }) => summary.spans.map(({ label }) => label))
        .concat(withSuggestions ? (trainer.task?.labels ?? []) : []),
    ),
  ];
  const offered =
    destination.format === "label-studio" ? chooseChannels([await catalogue.recording(items[0].summary.name)]) : [];
  const channels = offered.filter((name) => !notebook.preferences.hidden.includes(name));

  await buildAtomically(destination.folder, async (folder) => {
    const draft = { ...destination, folder };
    const exported: Exported[] = [];
    for (const { summary, episode } of items) {
      const recording = await catalogue.recording(summary.name);
      const modelPath = summary.suggestion && trainer.modelPath;
      exported.push(await workers.run("exportOne", { destination: draft, recording, episode, channels, modelPath }));
    }
    await workers.run("exportRest", [draft, sources, exported, { labels, channels }]);
  });
  return items.length;
}
