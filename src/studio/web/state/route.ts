/** The page and the recording, kept in the address so that a reload returns to them. */
import { batch, signal } from "@preact/signals";

export const PAGES = ["label", "task", "watch", "dock", "teach"] as const;
export type Page = (typeof PAGES)[number];

export const page = signal<Page>("label");
export const chosen = signal("");

function readAddress(): void {
  const [name, query] = location.hash.slice(1).split("?");
  page.value = PAGES.find((each) => each === name) ?? "label";
  chosen.value = new URLSearchParams(query).get("recording") ?? chosen.value;
}

export function go(to: Page, recording = chosen.value): void {
  history.replaceState(null, "", `#${to}${recording && `?${new URLSearchParams({ recording })}`}`);
  batch(readAddress);
}

addEventListener("hashchange", () => batch(readAddress));
readAddress();
