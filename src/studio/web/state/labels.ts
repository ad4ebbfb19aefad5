/** The names of the sub-tasks, with their number keys and colours. */
import { computed } from "@preact/signals";
import { categoryColour } from "../../../report/colours.ts";
import { command, prefer, preferences, status, summaries } from "./folder.ts";
import { edit } from "./history.ts";
import { complain } from "./notices.ts";
import { isSaved, spansOf } from "./outbox.ts";

export const labelsInUse = computed(
  () => new Set([...summaries.value.keys()].flatMap((name) => spansOf(name).map(({ label }) => label))),
);
const ownLabels = computed(() => [...new Set([...preferences.value.labels, ...labelsInUse.value])]);
export const labels = computed(() => [...new Set([...ownLabels.value, ...(status.value?.task?.labels ?? [])])]);

export function colourOf(label: string, among = labels.value): string {
  return categoryColour(among.includes(label) ? among.indexOf(label) : among.length);
}

/** Fixes the present order, so that no edit moves a label to another key. */
export function keepLabels(...added: string[]): void {
  const kept = [...new Set([...labels.value, ...added])];
  if (kept.length > preferences.value.labels.length) void prefer({ labels: kept });
}

export function forgetLabel(label: string): void {
  void prefer({ labels: ownLabels.value.filter((each) => each !== label) });
}

/** In every recording, and on its key. A model that knows the old name is trained again. */
export function renameLabel(from: string, to: string): void {
  const renamed = (label: string) => (label === from ? to : label);
  const [before, isLearned] = [labels.value, status.value?.task?.labels.includes(from)];
  const echo = (isUndone: boolean) => {
    void prefer({ labels: isUndone ? before : [...new Set(before.map(renamed))] });
    if (isLearned) void train();
  };
  edit([...summaries.value.keys()], (spans) => spans.map((span) => ({ ...span, label: renamed(span.label) })), echo);
  echo(false);
}

export async function train(): Promise<void> {
  // So that the same refusal shows again.
  status.value &&= { ...status.value, trainingError: undefined };
  if (await isSaved()) await command("train");
  else complain({ message: "Some edits are not saved yet, so training would miss them." });
}
