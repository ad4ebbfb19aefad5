import { signal } from "@preact/signals";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";

export interface Loading<T> {
  value?: T;
  error?: string;
}

/** Loads again whenever `key` changes, and never shows one key's value for another. */
export function useLoad<T>(key: string, load: (signal: AbortSignal) => Promise<T> | undefined): Loading<T> {
  const [result, setResult] = useState<Loading<T> & { key?: string }>({});
  useLayoutEffect(() => {
    const job = new AbortController();
    const settle = (loaded: Loading<T>) => job.signal.aborted || setResult({ ...loaded, key });
    load(job.signal)?.then(
      (value) => settle({ value }),
      ({ message }) => settle({ error: message }),
    );
    return () => job.abort();
  }, [key]);
  return result.key === key ? result : {};
}

export function useSize<E extends Element>() {
  const ref = useRef<E>(null);
  const [size, setSize] = useState({ width: 0, height: 0 });
  useEffect(() => {
    const observer = new ResizeObserver(([{ contentRect: box }]) => setSize({ width: box.width, height: box.height }));
    if (ref.current) observer.observe(ref.current);
    return () => observer.disconnect();
  }, []);
  return { ref, ...size };
}

/** Keys go by their lower-case name, after "ctrl+", "alt+" and "shift+". Digits go by their place on the keyboard. */
export function useKeys(actions: Record<string, (() => unknown) | undefined>): void {
  const latest = useRef(actions);
  latest.current = actions;
  useLayoutEffect(() => {
    const listen = (event: KeyboardEvent) => {
      const target = event.target as Element;
      const isPressing = /^( |Enter)$/.test(event.key) && target.matches("button, a, summary");
      if (isPressing || target.closest("input, select, textarea, dialog")) return;
      const digit = /^Digit(\d)$/.exec(event.code)?.[1];
      const isSymbol = !digit && /^[^\p{L}\d]$/u.test(event.key);
      const key = (digit ?? event.key).toLowerCase();
      const held = [(event.ctrlKey || event.metaKey) && "ctrl", event.altKey && "alt", event.shiftKey && "shift"];
      // A symbol may need Shift or AltGr, and may share its key with a digit.
      const plain = isSymbol && !event.metaKey && event.ctrlKey === event.altKey ? key : undefined;
      const action = latest.current[plain ?? [...held.filter(Boolean), key].join("+")];
      if (!action) return;
      event.preventDefault();
      action();
    };
    addEventListener("keydown", listen);
    return () => removeEventListener("keydown", listen);
  }, []);
}

const darkness = matchMedia("(prefers-color-scheme: dark)");
const schemeChanges = signal(0);
const schemeColours = new Map<string, string>();
const restyle = () => {
  schemeColours.clear();
  schemeChanges.value++;
};
darkness.addEventListener("change", restyle);
document.fonts.addEventListener("loadingdone", restyle);

/** A colour of the style sheet, for a canvas. Whatever reads it is drawn again when the scheme changes. */
export function themed(name: string): string {
  void schemeChanges.value;
  if (!schemeColours.has(name)) schemeColours.set(name, getComputedStyle(document.body).getPropertyValue(`--${name}`));
  return schemeColours.get(name) ?? "";
}
