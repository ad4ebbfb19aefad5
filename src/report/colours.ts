/** Okabe and Ito's palette, then Paul Tol's muted one: colour-blind readers can tell them apart. */
const PALETTE = [
  "#0072b2",
  "#e69f00",
  "#009e73",
  "#cc79a7",
  "#56b4e9",
  "#d55e00",
  "#d6c93b",
  "#6a5acd",
  "#999933",
  "#882255",
  "#44aa99",
  "#8d8d8d",
];

export function categoryColour(index: number): string {
  return PALETTE[index % PALETTE.length];
}

/** These follow the page's light or dark scheme. */
export const INK = "var(--ink)";
export const MUTED = "var(--muted)";
export const ACCENT = "var(--accent)";
export const DANGER = "var(--danger)";
