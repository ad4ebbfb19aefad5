/** The recordings, in the order in which they need a person. */
import { computed, untracked } from "@preact/signals";
import type { Summary } from "../../protocol.ts";
import { summaries } from "../state/folder.ts";
import { spansOf } from "../state/outbox.ts";
import { chosen, go } from "../state/route.ts";

const STATES = ["suggested", "unlabelled", "confirmed", "unreadable"] as const;
export type State = (typeof STATES)[number];

export function stateOf({ name, error, suggestion }: Summary): State {
  if (error !== undefined) return "unreadable";
  return spansOf(name).length > 0 ? "confirmed" : suggestion ? "suggested" : "unlabelled";
}

/** The open recording keeps the place that it had, so that the list does not move under an edit. */
const wasConfirmed = computed(() => {
  const name = chosen.value;
  return { name, isSo: untracked(() => (summaries.value.has(name) ? spansOf(name).length > 0 : undefined)) };
});

const byName = new Intl.Collator("en", { numeric: true }).compare;

export const queue = computed(() => {
  const { name, isSo } = wasConfirmed.value;
  const ranked = [...summaries.value.values()].map((summary) => {
    const now = stateOf(summary);
    const isHeld = summary.name === name && isSo === false && now === "confirmed";
    const state = isHeld ? (summary.suggestion ? "suggested" : "unlabelled") : now;
    const urgency = state === "suggested" ? (summary.suggestion?.priority ?? 0) : 0;
    return { summary, rank: STATES.indexOf(state), urgency };
  });
  return ranked
    .sort((a, b) => a.rank - b.rank || b.urgency - a.urgency || byName(a.summary.name, b.summary.name))
    .map(({ summary }) => summary);
});

export function step(by: number): void {
  const next = queue.value[queue.value.findIndex(({ name }) => name === chosen.value) + by];
  if (next) go("label", next.name);
}

/** Opens the next recording that has no labels. False if there is none. */
export function goToNextOpen(): boolean {
  const at = queue.value.findIndex(({ name }) => name === chosen.value);
  const others = [...queue.value.slice(at + 1), ...queue.value.slice(0, at)];
  const next = others.find((summary) => ["suggested", "unlabelled"].includes(stateOf(summary)));
  if (next) go("label", next.name);
  return next !== undefined;
}
