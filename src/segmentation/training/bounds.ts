/** The limit and scale of each measure in one stage of the guard, from the visits that good runs paid it. */
import { presentIn, range } from "../../numeric/statistics.ts";

/**
 * A limit is the median of the visits' extremes. Its scale is made of these: a floor, a share of the signal's own
 * swing, and a multiple of the way out to the most extreme visit.
 */
const SCALE = { least: 0.1, swing: 0.15, beyond: 2 };

/** The highest and the mean of each measure. Neither is finite for a channel that was lost. */
export interface Visit {
  highs: Float64Array;
  means: Float64Array;
}

export interface Bounds {
  limits: number[];
  scales: number[];
}

/** Returns a function from some visits to the bounds of all the others. It sorts once, however many folds ask. */
export function createBounder(visits: Visit[]): (leftOut: Visit[]) => Bounds {
  const measures = range(visits[0].highs.length);
  const column = new Float64Array(visits.length);
  const sorted = (kind: keyof Visit) =>
    measures.map((m) => {
      for (let v = 0; v < visits.length; v++) column[v] = visits[v][kind][m];
      return presentIn(column).sort();
    });
  const all = { highs: sorted("highs"), means: sorted("means") };

  return (leftOut) => {
    const quantileOf = (kind: keyof Visit, m: number, fraction: number) => {
      let gone = 0;
      for (const visit of leftOut) {
        const value = visit[kind][m];
        if (!Number.isFinite(value)) continue;
        let place = gone++;
        for (; place > 0 && column[place - 1] > value; place--) column[place] = column[place - 1];
        column[place] = value;
      }
      const values = all[kind][m];
      const place = fraction * (values.length - gone - 1);
      if (values.length === gone) return Number.NaN;
      return (ranked(values, Math.floor(place), column, gone) + ranked(values, Math.ceil(place), column, gone)) / 2;
    };
    const bounds: Bounds = { limits: [], scales: [] };
    for (const m of measures) {
      const limit = quantileOf("highs", m, 0.5);
      const swing = Math.max(limit - quantileOf("means", m, 0.5) || 0, 0);
      bounds.limits.push(Number.isNaN(limit) ? 1e9 : limit);
      bounds.scales.push(SCALE.least + SCALE.swing * swing + SCALE.beyond * (quantileOf("highs", m, 1) - limit) || 1);
    }
    return bounds;
  };
}

/** The value at `rank` once the first `count` of `removed` are taken out. Both arrays are sorted. */
function ranked(values: Float64Array, rank: number, removed: Float64Array, count: number): number {
  let place = rank;
  for (let i = 0; i < count && removed[i] <= values[place]; i++) place++;
  return values[place];
}
