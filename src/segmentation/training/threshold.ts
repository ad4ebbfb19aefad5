import { mean, quantile } from "../../numeric/statistics.ts";

/**
 * The level that a new good run will pass with probability `rate`, from the peak of each held-out run.
 * With enough runs it is read off their ranks, which assumes nothing of their distribution (split conformal prediction).
 * With fewer, it lies beyond the highest, on an exponential tail fitted to the upper half. `least` is its floor.
 */
export function thresholdFor(peaks: number[], rate: number, least: number): number {
  const highest = peaks.toSorted((a, b) => b - a);
  const allowed = (highest.length + 1) * rate;
  if (allowed >= 1)
    return Math.max(quantile(highest, 1 - Math.min(1, (allowed - 1) / (highest.length - 1 || 1))), least);
  const half = Math.ceil(highest.length / 2);
  const tail = Math.max(mean(highest.slice(0, half)) - (highest[half] ?? 0), least / 2);
  return Math.max(highest[0] - tail * Math.log(allowed), least);
}
