/** The recordings, in the order in which they need a person. */
import { computed, untracked } from "@preact/signals";
import { byName } from "../../../recording/order.ts";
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

/** A recording keeps its place until it gets a new suggestion, so that the list does not move under an edit. */
const places = new Map<string, { key: string; rank: number; urgency: number }>();

function placeOf(summary: Summary) {
  const { name, suggestion, error } = summary;
  const [key, state] = [`${suggestion?.id} ${error}`, untracked(() => stateOf(summary))];
  const held = places.get(name);
  const urgency = state === "suggested" ? (suggestion?.priority ?? 0) : 0;
  const place = held?.key === key ? held : { key, rank: STATES.indexOf(state), urgency };
  places.set(name, place);
  return place;
}

export const queue = computed(() =>
  [...summaries.value.values()]
    .map((summary) => ({ summary, ...placeOf(summary) }))
    .sort((a, b) => a.rank - b.rank || b.urgency - a.urgency || byName(a.summary.name, b.summary.name))
    .map(({ summary }) => summary),
);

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
