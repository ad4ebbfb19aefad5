/** Edits on their way to disk. They wait in the browser's storage too, so that a crash on either side loses none. */
import { batch, effect, signal } from "@preact/signals";
import type { Span } from "../../../recording/recording.ts";
import type { Edit, Saved } from "../../protocol.ts";
import { ask, pause } from "./api.ts";
import { receive, summaries } from "./folder.ts";
import { complain } from "./notices.ts";

export const outbox = signal<Edit[]>([]);
/** Why the last try failed. */
export const saveError = signal<string>();

/** These may be on disk even if no answer came, so later edits are not folded into them. */
const tried = new WeakSet<Edit>();
let isFlushing = false;

/** A recording's labels, with this tab's unsaved edits. */
export function spansOf(name: string): Span[] {
  return outbox.value.findLast((edit) => edit.name === name)?.after ?? summaries.value.get(name)?.spans ?? [];
}

export function post(edit: Edit): void {
  const last = outbox.value.at(-1);
  const followsOn = last && !tried.has(last) && last.name === edit.name && last.after === edit.before;
  outbox.value = followsOn ? outbox.value.with(-1, { ...last, after: edit.after }) : [...outbox.value, edit];
  if (!isFlushing) void flush();
}

/** Whether all is on disk, after waiting for what is under way. */
export async function isSaved(): Promise<boolean> {
  while (outbox.value.length > 0 && !saveError.value) await pause(20);
  return outbox.value.length === 0;
}

export function discardUnsaved(): void {
  outbox.value = [];
}

async function flush(): Promise<void> {
  isFlushing = true;
  // One file that cannot be written must not hold up the others.
  const failed = new Set<string>();
  while (outbox.value.length > 0) {
    const edit = outbox.value.find(({ name }) => !failed.has(name));

    if (!edit) {
      await pause(1000);
      failed.clear();
      continue;
    }
    tried.add(edit);
    try {
      const { summary, backup } = await ask<Saved>("labels", { body: edit });
      batch(() => {
        receive([summary]);
        outbox.value = outbox.value.filter((each) => each !== edit);
      });
      if (backup) complain({ message: `This replaced labels that were made elsewhere. They are kept in ${backup}` });
    } catch (error) {
      failed.add(edit.name);
      saveError.value = (error as Error).message;
    }
  }
  isFlushing = false;
  saveError.value = undefined;
}

/** Each tab holds a lock on its own store for life, and takes over that of any tab which has gone. */
export function recoverEdits(folderId: string): void {
  const prefix = `dockhand ${folderId} `;
  const own = prefix + crypto.randomUUID();
  void navigator.locks.request(own, () => new Promise(() => {}));
  effect(() => {
    try {
      if (outbox.value.length > 0) localStorage.setItem(own, JSON.stringify(outbox.value));
      else localStorage.removeItem(own);
    } catch {
      // With storage full or forbidden, the question on leaving is the safeguard.
    }
  });
  addEventListener("beforeunload", (event) => outbox.value.length > 0 && event.preventDefault());
  for (const key of Object.keys(localStorage).filter((each) => each.startsWith(prefix) && each !== own)) {
    void navigator.locks.request(key, () => {
      for (const edit of JSON.parse(localStorage.getItem(key) ?? "[]")) post(edit);
      localStorage.removeItem(key);
    });
  }
}
