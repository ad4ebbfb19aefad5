/** Each feature is centred, divided by its spread, squashed into (-1, 1) so that no outlier rules, and weighted. */
export interface Scaling {
  centres: number[];
  spreads: number[];
  weights: number[];
}

/** In place. A missing feature is put at its centre. Returns the share of the squared weight that was not missing. */
export function scaleRow(row: Float64Array, scaling: Scaling | undefined): number {
  let all = 0;
  let missing = 0;
  const { centres, spreads, weights } = scaling ?? {};
  for (let k = 0; k < row.length; k++) {
    const weight = weights ? weights[k] : 1;
    all += weight * weight;
    if (Number.isNaN(row[k])) {
      missing += weight * weight;
      row[k] = 0;
    } else if (centres && spreads) {
      const distance = row[k] - centres[k];
      row[k] = (weight * distance) / (spreads[k] + Math.abs(distance));
    }
  }
  return all > 0 ? 1 - missing / all : 0;
}
