/** What the studio remembers of a folder between visits. */
import * as z from "zod";
import { checkDocument, type DocumentKind } from "../../document.ts";
import { readJson, writeAtomically } from "../../formats/files.ts";
import type { Preferences, Scores } from "../protocol.ts";
import { type Folder, ownFile, stampOf } from "./folder.ts";

export interface Notebook {
  preferences: Preferences;
  /** Of the last training. */
  notes: string[];
  scores?: Scores;
  isStale: boolean;
}

const names = z.array(z.string().max(1000)).max(20_000);
const table = z.array(z.array(z.string()));
export const preferencesSchema = z.object({ labels: names, hidden: names, untrusted: names });

const notebookDocument: DocumentKind<Notebook> = {
  format: "dockhand-studio",
  version: 1,
  title: "studio file",
  schema: z.object({
    preferences: preferencesSchema,
    notes: z.array(z.string()),
    scores: z
      .object({ recordings: z.number(), folds: z.number(), summary: table, subTasks: table, confusions: table })
      .optional(),
    isStale: z.boolean(),
  }),
};

export async function readNotebook(folder: Folder): Promise<Notebook> {
  const path = ownFile(folder, "studio.json");
  if (await stampOf(path)) return checkDocument(notebookDocument, await readJson(path), path);
  return { preferences: { labels: [], hidden: [], untrusted: [] }, notes: [], isStale: false };
}

export function writeNotebook(folder: Folder, notebook: Notebook): Promise<void> {
  const { format, version } = notebookDocument;
  return writeAtomically(ownFile(folder, "studio.json"), `${JSON.stringify({ format, version, ...notebook })}\n`);
}
