import { CircleCheck } from "lucide-preact";
import { useState } from "preact/hooks";
import type { ExportFormat } from "../../formats/export-formats.ts";
import type { Written } from "../protocol.ts";
import { stateOf } from "./label/queue.ts";
import { Button, counted, Dialog } from "./parts/controls.tsx";
import { ask } from "./state/api.ts";
import { status, summaries } from "./state/folder.ts";
import { isSaved } from "./state/outbox.ts";

const FORMATS: Record<ExportFormat | "model", [name: string, holds: string]> = {
  spans: ["Spans", "CSV with start, end and label"],
  samples: ["Samples", "CSV with a label for each row"],
  json: ["JSON", "spans, alarms and the guard's score"],
  mcap: ["MCAP", "to play beside the log in Foxglove"],
  "label-studio": ["Label Studio", "tasks, and their labelling set-up"],
  lerobot: ["LeRobot", "a copy of the data set with sub-tasks"],
  model: ["The model", "task.json, for segment and monitor"],
};

export function ExportDialog({ onClose }: { onClose: () => void }) {
  const [format, setFormat] = useState<keyof typeof FORMATS>("spans");
  const [withSuggestions, setSuggestions] = useState(false);
  const [outcome, setOutcome] = useState<{ isBusy?: boolean; written?: Written; error?: string }>({});
  const states = [...summaries.value.values()].map(stateOf);
  const [confirmed, suggested] = ["confirmed", "suggested"].map(
    (state) => states.filter((each) => each === state).length,
  );
  const isBarred: Record<string, boolean> = { lerobot: !status.value?.isDataset, model: !status.value?.task };
  const write = async () => {
    if (outcome.isBusy) return;
    setOutcome({ isBusy: true });
    try {
      if (!(await isSaved())) throw new Error("Some edits are not saved yet, so the export would miss them.");
      setOutcome({ written: await ask<Written>("export", { body: { format, withSuggestions } }) });
    } catch (error) {
      setOutcome({ error: (error as Error).message });
    }
  };
  const { isBusy, written, error } = outcome;
  return (
    <Dialog title="Export" onClose={onClose}>
      <p>{counted(confirmed, "recording")} confirmed. Their labels are saved already, as NAME.labels.csv.</p>
      <div class="options">
        {Object.entries(FORMATS).map(([key, [name, holds]]) => (
          <label key={key}>
            <input
              type="radio"
              name="format"
              checked={key === format}
              disabled={isBarred[key]}
              onChange={() => setFormat(key as typeof format)}
            />
            {name} <small>{holds}</small>
          </label>
        ))}
      </div>
      <footer class="bar">
        {suggested > 0 && format !== "model" && (
          <label class="field">
            <input
              type="checkbox"
              checked={withSuggestions}
              onChange={(event) => setSuggestions(event.currentTarget.checked)}
            />
            With the {suggested} that are only suggested
          </label>
        )}
        <span class="spacer" />
        <Button kind="primary" shortcut="Enter" onClick={write}>
          {isBusy ? "Writing…" : "Export"}
        </Button>
      </footer>
      <output class={`verdict ${error ? "bad" : "good"}`} aria-label="Export">
        {error}
        {written && (
          <>
            <CircleCheck size={16} /> Wrote {written.count && `${counted(written.count, "recording")} to `}
            {written.path}
          </>
        )}
      </output>
    </Dialog>
  );
}
