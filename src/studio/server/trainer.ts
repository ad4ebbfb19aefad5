/** Trains on the labelled recordings, suggests labels for all, and then cross-validates. */
import { join } from "node:path";
import { DockhandError } from "../../errors.ts";
import { writeAtomically } from "../../formats/files.ts";
import { findSplits, readSplits } from "../../formats/splits.ts";
import type { Recording } from "../../recording/recording.ts";
import type { Progress, Task } from "../protocol.ts";
import type { Catalogue, Item } from "./catalogue.ts";
import { explain, type Folder, ownFile, stampOf } from "./folder.ts";
import { type Notebook, writeNotebook } from "./notebook.ts";
import type { Workers } from "./workers.ts";

/** Training holds every labelled recording in memory, once here and once in its thread. */
const MOST_SAMPLES = 200e6;

export class Trainer {
  progress?: Progress;
  error?: string;
  task?: Task;
  modelPath?: string;
  private readonly folder: Folder;
  private readonly workers: Workers;
  private readonly catalogue: Catalogue;
  private readonly notebook: Notebook;
  private job?: AbortController;
  private edits = 0;

  constructor(folder: Folder, workers: Workers, catalogue: Catalogue, notebook: Notebook) {
    this.folder = folder;
    this.workers = workers;
    this.catalogue = catalogue;
    this.notebook = notebook;
  }

  /** Suggests for recordings that have no suggestion, from the last model or else from the folder's own task.json. */
  async resume(): Promise<void> {
    for (const path of [ownFile(this.folder, "task.json"), join(this.folder.path, "task.json")])
      if (!this.modelPath && (await stampOf(path))) this.modelPath = path;
    const { modelPath } = this;
    const waiting = this.readable.filter(({ summary }) => !summary.suggestion && !summary.misfit);
    if (!modelPath || this.progress || waiting.length === 0) return;
    await this.start("Suggesting", (signal) => this.suggest(modelPath, waiting, signal));
  }

  /** Takes the place of whatever is under way. */
  train(): Promise<void> {
    return this.start("Training", async (signal) => {
      const { workers, notebook, folder } = this;
      await this.catalogue.scanned;
      const { edits } = this;
      const lesson = { recordings: await this.labelled(), hidden: notebook.preferences.hidden };
      const watch = (stage: string) => ({ signal, onMessage: (now: Progress) => this.show(signal, { ...now, stage }) });
      const { json, notes } = await workers.run("learn", lesson, watch("Training"));
      this.modelPath = ownFile(folder, "task.json");
      await writeAtomically(this.modelPath, json);
      await this.remember({ notes, scores: undefined, isStale: edits !== this.edits });
      for (const item of this.readable) this.catalogue.update(item, { suggestion: undefined, misfit: undefined });
      await this.suggest(this.modelPath, this.readable, signal);
      if (lesson.recordings.length < 2) return;
      const splits = lesson.recordings.length === this.catalogue.items.size && (await findSplits(folder.path));
      const folds = splits ? await readSplits(splits) : undefined;
      await this.remember({ scores: await workers.run("crossValidate", { ...lesson, folds }, watch("Scoring")) });
    });
  }

  cancel(): void {
    this.job?.abort();
    this.progress = undefined;
  }

  /** Call when labels or the choice of channels have changed. */
  async outdate(): Promise<void> {
    this.edits++;
    if (this.modelPath && !this.notebook.isStale) await this.remember({ isStale: true });
  }

  private get readable(): Item[] {
    return [...this.catalogue.items.values()].filter(({ outline }) => outline);
  }

  private remember(changes: Partial<Notebook>): Promise<void> {
    return writeNotebook(this.folder, Object.assign(this.notebook, changes));
  }

  private show(signal: AbortSignal, progress?: Progress): void {
    if (!signal.aborted) this.progress = progress;
  }

  private async start(stage: string, work: (signal: AbortSignal) => Promise<void>): Promise<void> {
    this.cancel();
    this.job = new AbortController();
    const { signal } = this.job;
    this.error = undefined;
    this.progress = { stage, done: 0, total: 1 };
    try {
      await work(signal);
    } catch (error) {
      if (!signal.aborted) this.error = explain(this.folder, error);
    }
    this.show(signal, undefined);
  }

  private async labelled(): Promise<Recording[]> {
    const recordings: Recording[] = [];
    let samples = 0;
    for (const { summary } of this.readable) {
      if (summary.spans.length === 0 || this.notebook.preferences.untrusted.includes(summary.name)) continue;
      const recording = await this.catalogue.recording(summary.name);
      for (const { values } of recording.channels) samples += values.length;
      if (samples > MOST_SAMPLES)
        throw new DockhandError("too-large", `The studio trains on ${MOST_SAMPLES / 1e6} million values at most.`);
      recordings.push(recording);
    }
    if (recordings.length === 0) throw new DockhandError("bad-labels", "Label a recording first, then train.");
    return recordings.sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  private async suggest(modelPath: string, items: Item[], signal: AbortSignal): Promise<void> {
    const { workers, catalogue } = this;
    this.task = { ...(await workers.run("describe", modelPath, { signal })), notes: this.notebook.notes };
    // The unlabelled come first, and the short before the long.
    const queue = items.toSorted(
      ({ summary: a }, { summary: b }) =>
        Math.sign(a.spans.length) - Math.sign(b.spans.length) || a.range[1] - a.range[0] - (b.range[1] - b.range[0]),
    );
    for (const [done, item] of queue.entries()) {
      this.show(signal, { stage: "Suggesting", done, total: queue.length });
      try {
        const recording = await catalogue.recording(item.summary.name);
        const { opinion, review } = await workers.run("suggest", { modelPath, recording }, { signal });
        item.opinion = opinion;
        const hasAlarm = opinion.alarms.length > 0;
        catalogue.update(item, { suggestion: { ...review, id: catalogue.version, spans: opinion.spans, hasAlarm } });
      } catch (error) {
        signal.throwIfAborted();
        catalogue.update(item, { misfit: explain(this.folder, error) });
      }
    }
  }
}
