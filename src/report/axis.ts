export type Domain = readonly [low: number, high: number];

export interface Axis {
  /** From a value to a place in the picture. */
  place(value: number): number;
  ticks: number[];
}

/** An axis that puts `domain` on the places `from` to `to`, with a round tick about every `spacing` places. */
export function createAxis(domain: Domain, from: number, to: number, spacing: number, isLog = false): Axis {
  const warp = isLog ? Math.log10 : (value: number) => value;
  const [start, end] = domain.map(warp);
  const [low, high] = end > start ? [start, end] : [(start || 0) - 1, (start || 0) + 1];
  const wanted = ((high - low) * spacing) / Math.abs(to - from);
  const ticksFor = (least: number) => multiples(low, high, isLog ? Math.ceil(roundStep(least)) : roundStep(least));
  // One tick alone gives no scale.
  const ticks = ticksFor(wanted).length > 1 ? ticksFor(wanted) : ticksFor(wanted / 2);
  return {
    place: (value) => Math.round(10 * (from + ((warp(value) - low) / (high - low)) * (to - from))) / 10,
    ticks: isLog ? ticks.map((power) => 10 ** power) : ticks,
  };
}

export function formatTick(value: number): string {
  return Number(value.toPrecision(10)).toLocaleString("en", { maximumSignificantDigits: 10 });
}

function roundStep(least: number): number {
  const decade = 10 ** Math.floor(Math.log10(least));
  return decade * ([1, 2, 5].find((factor) => factor * decade >= least) ?? 10);
}

function multiples(low: number, high: number, step: number): number[] {
  const first = Math.ceil(low / step - 1e-9);
  return Array.from({ length: Math.floor(high / step + 1e-9) - first + 1 }, (_, i) => (first + i) * step || 0);
}
