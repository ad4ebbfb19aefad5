import { signal } from "@preact/signals";
import { Plus } from "lucide-preact";
import { useState } from "preact/hooks";
import { Dialog, Swatch } from "../parts/controls.tsx";
import { colourOf, labels } from "../state/labels.ts";

interface Question {
  title: string;
  /** A new name is expected, so it comes before those that it is a part of. */
  isNaming?: boolean;
  /** The label that is being renamed. */
  old?: string;
  answer: (label: string) => void;
}

export const question = signal<Question>();

/** Asks for a label: one that exists, or a new one. */
export function Picker({ title, isNaming, old, answer }: Question) {
  const [typed, setTyped] = useState(old ?? "");
  const [at, setAt] = useState(0);
  const optionsFor = (text: string) => {
    const name = text.trim().normalize();
    const known = labels.value.filter((label) => label !== old && label.toLowerCase().includes(name.toLowerCase()));
    // Two spellings of one name would be two sub-tasks.
    const same = known.find((label) => label.toLowerCase() === name.toLowerCase());
    const options = same ? [same, ...known] : isNaming ? [name, ...(name ? known : [])] : [...known, name];
    return [...new Set(options)].filter(Boolean);
  };
  const options = optionsFor(typed);
  const close = () => (question.value = undefined);
  const choose = (label?: string) => {
    if (!label) return;
    document.querySelector("dialog")?.close();
    close();
    answer(label);
  };
  const steer = (event: KeyboardEvent) => {
    const by = { ArrowDown: 1, ArrowUp: options.length - 1 }[event.key];
    if (by !== undefined) setAt((at + by) % options.length || 0);
    else if (event.key !== "Enter" || event.isComposing) return;
    else choose(optionsFor((event.target as HTMLInputElement).value)[at]);
    event.preventDefault();
  };
  return (
    <Dialog title={title} onClose={close}>
      <input
        type="text"
        aria-label="Sub-task"
        placeholder={isNaming ? "A name, such as approach" : "Type to find one, or to name a new one"}
        maxLength={200}
        spellcheck={false}
        defaultValue={old}
        onFocus={(event) => event.currentTarget.select()}
        onInput={(event) => {
          setTyped(event.currentTarget.value);
          setAt(0);
        }}
        onKeyDown={steer}
      />
      <div class="options">
        {options.map((label, i) => (
          <button type="button" key={label} aria-current={i === at} tabIndex={-1} onClick={() => choose(label)}>
            {labels.value.includes(label) ? <Swatch colour={colourOf(label)} /> : <Plus size={12} />}
            {label}
            {old !== undefined && label !== old && labels.value.includes(label) && <small>merges the two</small>}
            {i === at && <kbd>Enter</kbd>}
          </button>
        ))}
      </div>
    </Dialog>
  );
}
