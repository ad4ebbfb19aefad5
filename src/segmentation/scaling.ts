import type { Matrix } from "../numeric/matrix.ts";

/** Each feature is centred, divided by its spread, squashed into (-1, 1) so that no outlier rules, and weighted. */
export interface Scaling {
  centres: number[];
  spreads: number[];
  weights: number[];
}

/** In place. A missing feature is put at its centre. Returns each row's share of the squared weight that was not missing. */
export function scaleRows({ rows, columns, data }: Matrix<Float64Array>, scaling: Scaling | undefined): number[] {
  const { centres, spreads, weights } = scaling ?? {};
  const shares: number[] = [];
  for (let row = 0, at = 0; row < rows; row++) {
    let all = 0;
    let missing = 0;
    for (let k = 0; k < columns; k++, at++) {
      const weight = weights ? weights[k] : 1;
      all += weight * weight;
      if (Number.isNaN(data[at])) {
        missing += weight * weight;
        data[at] = 0;
      } else if (centres && spreads) {
        const distance = data[at] - centres[k];
        data[at] = (weight * distance) / (spreads[k] + Math.abs(distance));
      }
    }
    shares.push(all > 0 ? 1 - missing / all : 0);
  }
  return shares;
}
