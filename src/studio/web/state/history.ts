/** Makes edits, and undoes them, across all recordings. */
import { signal } from "@preact/signals";
import type { Span } from "../../../recording/recording.ts";
import { areSame, merge } from "../../edits.ts";
import type { Edit } from "../../protocol.ts";
import { post, spansOf } from "./outbox.ts";
import { go } from "./route.ts";

const MOST_STEPS = 1000;

interface Step {
  edits: Edit[];
  /** What else must follow when it is undone or redone. */
  echo?: (isUndone: boolean) => void;
}

export const done = signal<Step[]>([]);
export const undone = signal<Step[]>([]);

/** Changes the labels of some recordings, as one step. */
export function edit(names: string[], change: (spans: Span[]) => Span[], echo?: Step["echo"]): void {
  const edits = names
    .map((name) => ({ name, before: spansOf(name) }))
    .map((each) => ({ ...each, after: change(each.before) }))
    .filter(({ before, after }) => !areSame(before, after));
  if (edits.length === 0) return;
  edits.forEach(post);
  done.value = [...done.value.slice(-MOST_STEPS), { edits, echo }];
  undone.value = [];
}

function takeBack(from: typeof done, to: typeof done): void {
  const step = from.value.at(-1);
  if (!step) return;
  // Merging, not restoring, keeps what another tab has done since.
  const reversal = step.edits.map(({ name, before, after }) => {
    const now = spansOf(name);
    return { name, before: now, after: areSame(now, after) ? before : merge(after, before, now).spans };
  });
  reversal.forEach(post);
  from.value = from.value.slice(0, -1);
  to.value = [...to.value, { ...step, edits: reversal }];
  if (step.echo) step.echo(from === done);
  else go("label", step.edits[0].name);
}

export const undo = () => takeBack(done, undone);
export const redo = () => takeBack(undone, done);
