import { CircleAlert, LoaderCircle, type LucideIcon, X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

interface ButtonProps {
  onClick: () => unknown;
  icon?: LucideIcon;
  /** The key that does the same. */
  shortcut?: string;
  /** Names a button that has no text. */
  title?: string;
  kind?: "primary" | "quiet";
  disabled?: boolean;
  children?: ComponentChildren;
}

/** A click leaves the focus where it was, so that Space and Enter keep their meaning. */
export const keepFocus = (event: Event) => event.preventDefault();

export function Button({ onClick, icon: Icon, shortcut, title, kind, disabled, children }: ButtonProps) {
  return (
    <button
      type="button"
      class={`button ${kind ?? ""} ${children ? "" : "square"}`}
      title={title && shortcut ? `${title} (${shortcut})` : title}
      aria-label={children ? undefined : title}
      disabled={disabled}
      onMouseDown={keepFocus}
      onClick={() => onClick()}
    >
      {Icon && <Icon size={15} />}
      {children}
      {children && shortcut && <kbd>{shortcut}</kbd>}
    </button>
  );
}

interface ChoiceProps<T extends string> {
  title: string;
  value: T;
  options: Record<T, string>;
  onChange: (value: T) => void;
}

export function Choice<T extends string>({ title, value, options, onChange }: ChoiceProps<T>) {
  return (
    <label class="field">
      {title}
      <select
        value={value}
        onChange={({ currentTarget: select }) => {
          select.blur();
          onChange(select.value as T);
        }}
      >
        {Object.entries<string>(options).map(([key, text]) => (
          <option key={key} value={key}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

export function NumberField(props: { title: string; value: number; onChange: (value: number) => void }) {
  return (
    <label class="field">
      {props.title}
      <input
        type="number"
        value={props.value}
        onChange={({ currentTarget: { valueAsNumber } }) =>
          Number.isFinite(valueAsNumber) && props.onChange(valueAsNumber)
        }
      />
    </label>
  );
}

/** Fills the place of something that is empty, loading or broken. */
export function Blank({
  icon: Icon,
  title,
  children,
}: {
  icon: LucideIcon;
  title: string;
  children?: ComponentChildren;
}) {
  return (
    <div class={`blank ${Icon === CircleAlert ? "broken" : ""}`} role="status">
      <Icon size={28} class={Icon === LoaderCircle ? "spins" : ""} />
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function Waiting({ title, error, failure }: { title: string; error?: string; failure: string }) {
  if (error === undefined) return <Blank icon={LoaderCircle} title={title} />;
  return (
    <Blank icon={CircleAlert} title={failure}>
      <p>{error}</p>
    </Blank>
  );
}

export function Dialog(props: { title: string; onClose: () => void; isWide?: boolean; children: ComponentChildren }) {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    ref.current?.showModal();
    ref.current?.querySelector<HTMLElement>("input[type=text], .primary")?.focus();
  }, []);
  return (
    <dialog
      ref={ref}
      class={props.isWide ? "wide" : ""}
      aria-label={props.title}
      closedby="any"
      onCancel={props.onClose}
    >
      <header>
        <h2>{props.title}</h2>
        <Button icon={X} kind="quiet" title="Close" shortcut="Esc" onClick={props.onClose} />
      </header>
      {props.children}
    </dialog>
  );
}

export function Card(props: { title: string; caption?: ComponentChildren; children: ComponentChildren }) {
  return (
    <figure>
      <figcaption>
        <h3>{props.title}</h3>
        {props.caption}
      </figcaption>
      {props.children}
    </figure>
  );
}

export const Swatch = ({ colour }: { colour: string }) => <i class="swatch" style={{ background: colour }} />;

export const counted = (count: number, noun: string) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** Loses its start if it is too long, since names mostly differ at their ends. */
export const Ending = ({ text }: { text: string }) => (
  <strong class="ending">
    <bdi>{text}</bdi>
  </strong>
);
