/** The folder's recordings: what each one is, and the samples of those used last. */
import { LRUCache } from "lru-cache";
import { DockhandError } from "../../errors.ts";
import { findSources, type Source } from "../../formats/recordings.ts";
import { sum } from "../../numeric/statistics.ts";
import type { Recording } from "../../recording/recording.ts";
import type { Opinion, Progress, Summary } from "../protocol.ts";
import { explain, type Folder, shortened, stampOf } from "./folder.ts";
import type { Found } from "./tasks/reading.ts";
import type { Workers } from "./workers.ts";

export interface Item {
  summary: Summary;
  source: Source;
  episode?: number;
  labelsPath: string;
  /** Of the span file that `summary.spans` came from. */
  labelsStamp: string;
  /** The recording's clock and its ends alone, which is all that reading and writing spans takes. */
  outline?: Recording;
  opinion?: Opinion;
}

const MOST_RECORDINGS = 10_000;
const CACHE_BYTES = 1e9;

export class Catalogue {
  readonly items = new Map<string, Item>();
  /** It starts from the clock, so that a page from before a restart still sees it rise. */
  version = Date.now() * 1000;
  reading?: Progress;
  error?: string;
  /** Resolves when the scan under way has ended. */
  scanned = Promise.resolve();
  private readonly folder: Folder;
  private readonly workers: Workers;
  private readonly stamps = new Map<string, string>();
  private readonly samples = new LRUCache<string, Recording>({
    maxSize: CACHE_BYTES,
    sizeCalculation: ({ channels, rowTimes }) => {
      const arrays = new Set([rowTimes, ...channels.flatMap(({ times, values }) => [times, values])]);
      return Math.min(1 + sum([...arrays].map(({ byteLength }) => byteLength)), CACHE_BYTES);
    },
    fetchMethod: (name) => this.reread(name),
    ignoreFetchAbort: true,
  });

  constructor(folder: Folder, workers: Workers) {
    this.folder = folder;
    this.workers = workers;
  }

  /** Reads what is new or has changed on disk, and forgets what has gone. `retries` reads what failed again too. */
  scan(retries = false): Promise<void> {
    this.reading ??= this.stamps.size === 0 ? { stage: "Reading", done: 0, total: 1 } : undefined;
    this.scanned = this.scanned.then(async () => {
      try {
        await this.readChanges(retries);
        this.error = undefined;
      } catch (error) {
        this.error = explain(this.folder, error);
      }
      this.reading = undefined;
    });
    return this.scanned;
  }

  item(name: string): Item {
    const item = this.items.get(name);
    if (item) return item;
    throw new DockhandError("bad-option", `There is no recording "${name}" in this folder.`);
  }

  update(item: Item, changes: Partial<Summary>): void {
    item.summary = { ...item.summary, ...changes, version: ++this.version };
  }

  /** With its labels as they are now. */
  async recording(name: string): Promise<Recording> {
    return { ...(await this.samples.forceFetch(name)), spans: this.item(name).summary.spans };
  }

  private async reread(only: string): Promise<Recording> {
    let found: Found | undefined;
    const input = { source: this.item(only).source, options: this.folder.options, only };
    await this.workers.run("read", input, { onMessage: (each) => (found = each) });
    if (found && "recording" in found) return found.recording;
    throw new DockhandError("bad-recording", found?.error ?? `${only} is no longer in the folder.`);
  }

  private async readChanges(retries: boolean): Promise<void> {
    const sources = await findSources([this.folder.path]);
    const keyOf = ({ path, name }: Source) => `${path}\n${name}`;
    const stamps = new Map<string, string>();
    for (const source of sources) stamps.set(keyOf(source), await stampOf(source.path));
    const known = new Map<string, Set<Item>>();
    for (const item of [...this.items.values()]) {
      const { source, labelsPath, labelsStamp, summary } = item;
      known.set(keyOf(source), (known.get(keyOf(source)) ?? new Set<Item>()).add(item));
      if (!stamps.has(keyOf(source))) this.items.delete(summary.name);
      const isOutdated = (retries && summary.error !== undefined) || labelsStamp !== (await stampOf(labelsPath));
      if (isOutdated || !stamps.has(keyOf(source))) this.stamps.delete(keyOf(source));
    }
    const changed = sources.filter((source) => this.stamps.get(keyOf(source)) !== stamps.get(keyOf(source)));
    for (const [done, source] of changed.entries()) {
      this.reading = { stage: "Reading", done, total: changed.length };
      await this.readSource(source, known.get(keyOf(source)));
      this.stamps.set(keyOf(source), stamps.get(keyOf(source)) ?? "");
      if (this.items.size >= MOST_RECORDINGS)
        throw new DockhandError("too-large", `The studio lists ${MOST_RECORDINGS} recordings at most. Open a part.`);
    }
  }

  /** Of the items that the source gave before, those that stay in `gone` are forgotten. */
  private async readSource(source: Source, gone = new Set<Item>()): Promise<void> {
    const since = this.version;

    const add = (found: Found) => {
      const old = this.items.get(found.name);
      if (old) gone.delete(old);
      if (old || this.items.size < MOST_RECORDINGS) this.add(source, found, old, since);
    };
    try {
      await this.workers.run("read", { source, options: this.folder.options }, { onMessage: add });
    } catch (error) {
      add({ name: source.name, labelsPath: "", labelsStamp: "", error: explain(this.folder, error) });
    }
    for (const { summary } of gone) this.items.delete(summary.name);
  }

  private add(source: Source, found: Found, old: Item | undefined, since: number): void {
    const { name, labelsPath, labelsStamp, episode } = found;
    const summary: Summary = { name, version: ++this.version, range: [0, 1], spans: [] };
    const item: Item = { summary, source, labelsPath, labelsStamp, episode };
    if ("error" in found) summary.error = shortened(this.folder, found.error);
    else {
      const { recording, range, interval } = found;
      const ends = Float64Array.of(range[0], range[1] - interval);
      const channels = [{ name: "", times: ends, values: ends }];
      item.outline = { ...recording, channels, rowTimes: Float64Array.of(0, interval), spans: [] };
      Object.assign(summary, { range, spans: recording.spans });
      // An edit that was saved during the reading is newer than what was read.
      if (old?.outline && old.summary.version > since && old.labelsStamp !== item.labelsStamp) {
        summary.spans = old.summary.spans;
        item.labelsStamp = old.labelsStamp;
      }
      this.samples.set(name, recording);
    }
    this.items.set(name, item);
  }
}
