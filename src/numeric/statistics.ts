export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i];
  return total;
}

export function mean(values: ArrayLike<number>): number {
  return sum(values) / values.length;
}

/** The population standard deviation. */
export function deviation(values: ArrayLike<number>): number {
  const centre = mean(values);
  let total = 0;
  for (let i = 0; i < values.length; i++) total += (values[i] - centre) ** 2;
  return Math.sqrt(total / values.length);
}

/** Interpolates between neighbours, as NumPy does. NaN if there are no values. */
export function quantile(values: ArrayLike<number>, fraction: number): number {
  const sorted = new Float64Array(values).sort();
  const place = fraction * (sorted.length - 1);
  const below = sorted[Math.floor(place)];
  return below + (sorted[Math.ceil(place)] - below) * (place % 1);
}

export function median(values: ArrayLike<number>): number {
  return quantile(values, 0.5);
}

/** The index of the first largest value. */
export function argmax(values: ArrayLike<number>): number {
  let best = 0;
  for (let i = 1; i < values.length; i++) if (values[i] > values[best]) best = i;
  return best;
}

/** The smallest and the largest value, passing over NaN. */
export function extent(values: ArrayLike<number>): [low: number, high: number] {
  let low = Infinity;
  let high = -Infinity;
  for (let i = 0; i < values.length; i++) {
    if (values[i] < low) low = values[i];
    if (values[i] > high) high = values[i];
  }
  return [low, high];
}

export function clamp(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high);
}

/** 0, 1, ..., count - 1. */
export function range(count: number): number[] {
  return Array.from({ length: count }, (_, i) => i);
}

/** At most `most` of the indices below `count`, evenly spaced. */
export function evenly(count: number, most: number): number[] {
  const taken = Math.min(count, most);
  return range(taken).map((i) => Math.floor((i * count) / taken));
}

/** The log of the sum of the values whose logs these are. */
export function logSumExp(logValues: ArrayLike<number>): number {
  const top = logValues[argmax(logValues)];
  let total = 0;
  for (let i = 0; i < logValues.length; i++) total += Math.exp(logValues[i] - top);
  return top + Math.log(total);
}
