/** Made when first needed, since that takes as long as reading a small file. */
let collator: Intl.Collator | undefined;

/** In the order that people count: run_2 before run_10. */
export function byName(a: string, b: string): number {
  collator ??= new Intl.Collator("en", { numeric: true });
  return collator.compare(a, b);
}

/** The rows that have a time, earliest first. Those with the same time stay in the source's order. */
export function rowsByTime(rowTimes: Float64Array): Int32Array {
  return Int32Array.from(rowTimes.keys())
    .filter((row) => Number.isFinite(rowTimes[row]))
    .sort((a, b) => rowTimes[a] - rowTimes[b] || a - b);
}
