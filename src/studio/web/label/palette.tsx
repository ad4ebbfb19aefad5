import { Pencil, Plus, X } from "lucide-preact";
import { Button, keepFocus } from "../parts/controls.tsx";
import { status } from "../state/folder.ts";
import { colourOf, forgetLabel, labels, labelsInUse, renameLabel } from "../state/labels.ts";
import { inkOn } from "../timeline/lanes.tsx";
import type { Editor } from "./editor.ts";
import { question } from "./picker.tsx";

/** The sub-tasks, with their number keys. */
export function Palette({ editor }: { editor: Editor }) {
  const isSpare = (label: string) => !labelsInUse.value.has(label) && !status.value?.task?.labels.includes(label);
  const rename = (old: string) => {
    const answer = (name: string) => name !== old && renameLabel(old, name);
    question.value = { title: "Rename in every recording", isNaming: true, old, answer };
  };
  const next = labels.value.length + 1;
  return (
    <div class="palette">
      {labels.value.map((label, i) => (
        <span class="chip" key={label}>
          <button
            type="button"
            title="Label from the cursor"
            onMouseDown={keepFocus}
            onClick={() => editor.labelFromCursor(label)}
          >
            <b style={{ background: colourOf(label), color: inkOn(colourOf(label)) }}>{i < 9 ? i + 1 : ""}</b>
            <span>{label}</span>
          </button>
          {isSpare(label) ? (
            <Button kind="quiet" icon={X} title={`Remove ${label}`} onClick={() => forgetLabel(label)} />
          ) : (
            <Button kind="quiet" icon={Pencil} title={`Rename ${label}`} onClick={() => rename(label)} />
          )}
        </span>
      ))}
      <Button
        kind="quiet"
        icon={Plus}
        shortcut={next <= 9 ? String(next) : "L"}
        onClick={() => editor.labelFromCursor(undefined, true)}
      >
        New sub-task
      </Button>
    </div>
  );
}
