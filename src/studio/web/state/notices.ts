import { signal } from "@preact/signals";

export const notice = signal<{ text: string; isError: boolean }>();

/** A remark fades. An error stays until it is dismissed. */
export function remark(text: string): void {
  const shown = { text, isError: false };
  notice.value = shown;
  setTimeout(() => notice.value === shown && dismiss(), 4000);
}

export function complain({ message }: { message: string }): void {
  notice.value = { text: message, isError: true };
}

export function dismiss(): void {
  notice.value = undefined;
}
