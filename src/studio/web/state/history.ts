/** Makes edits, and undoes them, across all recordings. */
import { signal } from "@preact/signals";
import type { Span } from "../../../recording/recording.ts";
import { areSame, merge } from "../../edits.ts";
import type { Edit } from "../../protocol.ts";
import { post, spansOf } from "./outbox.ts";
import { go } from "./route.ts";

const MOST_STEPS = 1000;

export const done = signal<Edit[][]>([]);
export const undone = signal<Edit[][]>([]);

/** Changes the labels of some recordings, as one step. */
export function edit(names: string[], change: (spans: Span[]) => Span[]): void {
  const step = names
    .map((name) => ({ name, before: spansOf(name) }))
    .map((each) => ({ ...each, after: change(each.before) }))
    .filter(({ before, after }) => !areSame(before, after));
  if (step.length === 0) return;
  step.forEach(post);
  done.value = [...done.value.slice(-MOST_STEPS), step];
  undone.value = [];
}

function takeBack(from: typeof done, to: typeof done): void {
  const step = from.value.at(-1);
  if (!step) return;
  // Merging, not restoring, keeps what another tab has done since.
  const reversal = step.map(({ name, before, after }) => {
    const now = spansOf(name);
    return { name, before: now, after: areSame(now, after) ? before : merge(after, before, now).spans };
  });
  reversal.forEach(post);
  from.value = from.value.slice(0, -1);
  to.value = [...to.value, reversal];
  if (step.length === 1) go("label", step[0].name);
}

export const undo = () => takeBack(done, undone);
export const redo = () => takeBack(undone, done);
