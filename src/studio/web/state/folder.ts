/** What the server knows of the folder, kept fresh by polling. Unlike open streams, polls never use up a browser's connections. */
import { batch, computed, signal } from "@preact/signals";
import type { Preferences, Status, Summary, Update } from "../../protocol.ts";
import { ask, claimFolder, pause } from "./api.ts";
import { complain } from "./notices.ts";

export const status = signal<Status>();
export const summaries = signal<ReadonlyMap<string, Summary>>(new Map());
/** Why the server cannot be heard. */
export const silence = signal<string>();

const unsentPreferences = signal<Partial<Preferences>>({});
const preferencesText = computed(() =>
  JSON.stringify({ labels: [], hidden: [], untrusted: [], ...status.value?.preferences, ...unsentPreferences.value }),
);
/** By way of their text, so that a poll which changes nothing redraws nothing. */
export const preferences = computed<Preferences>(() => JSON.parse(preferencesText.value));

let version = 0;
let polling = Promise.resolve();

/** Takes summaries that are newer than those held. `names` lists all that remain. */
export function receive(changed: Summary[], names = [...summaries.value.keys()]): void {
  const next = new Map(summaries.value);
  for (const summary of changed)
    if (summary.version > (next.get(summary.name)?.version ?? 0)) next.set(summary.name, summary);
  if (changed.length === 0 && names.length === next.size) return;
  summaries.value = new Map(names.flatMap((name) => (next.has(name) ? [[name, next.get(name) as Summary]] : [])));
}

export function refresh(): Promise<void> {
  polling = polling.then(async () => {
    try {
      const update = await ask<Update>("state", { query: { since: version } });
      if (!claimFolder(update.status.folderId)) throw new Error("The studio is now open on another folder. Reload.");
      version = update.version;
      batch(() => {
        silence.value = undefined;
        if (JSON.stringify(update.status) !== JSON.stringify(status.value)) status.value = update.status;
        receive(update.changed, update.names);
      });
    } catch (error) {
      silence.value = (error as Error).message;
    }
  });
  return polling;
}

/** Tells the server to do something, and shows what follows. */
export async function command(path: string, body: object = {}): Promise<void> {
  const failure = await ask(path, { body }).then(
    () => undefined,
    (error: Error) => error,
  );
  await refresh();
  // A silent server has a banner of its own.
  if (failure && !silence.value) complain(failure);
}

export async function prefer(changes: Partial<Preferences>): Promise<void> {
  const unsent = { ...unsentPreferences.value, ...changes };
  unsentPreferences.value = unsent;
  await command("preferences", unsent);
  if (unsentPreferences.value === unsent && !silence.value) unsentPreferences.value = {};
}

/** Resolves with the folder's id once the server has answered. */
export async function followFolder(): Promise<string> {
  for (await refresh(); !status.value; await refresh()) await pause(1000);
  // Files may have come or changed while the person was in another window.
  const rescan = () => silence.value || command("scan");
  addEventListener("focus", rescan);
  void rescan();
  void (async () => {
    for (;;) {
      await pause(status.value?.training || status.value?.reading ? 200 : 800);
      const wasSilent = silence.value;
      if (!document.hidden) await refresh();
      if (wasSilent && !silence.value && Object.keys(unsentPreferences.value).length > 0) await prefer({});
    }
  })();
  return status.value.folderId;
}
