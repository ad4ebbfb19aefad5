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

export function dot(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i] * b[i];
  return total;
}

/** Interpolates between neighbours, as NumPy does. NaN if there are no values. None may be NaN. */
export function quantile(values: ArrayLike<number>, fraction: number): number {
  return quantileInPlace(new Float64Array(values), values.length, fraction);
}

/** Of the first `count` values, which it reorders. Hoare's selection, in linear time. */
export function quantileInPlace(values: Float64Array, count: number, fraction: number): number {
  if (count === 0) return Number.NaN;
  const place = fraction * (count - 1);
  const rank = Math.floor(place);
  for (let low = 0, high = count - 1, round = 0; low < high; round++) {
    // Pivots at places that follow no pattern, so that no regular signal makes this slow.
    const pivot = values[low + Math.floor(((0.5 + 0.618034 * round) % 1) * (high - low + 1))];
    let i = low;
    let j = high;
    while (i <= j) {
      while (values[i] < pivot) i++;
      while (values[j] > pivot) j--;
      if (i > j) break;
      const moved = values[i];
      values[i++] = values[j];
      values[j--] = moved;
    }
    if (j < rank) low = i;
    if (rank < i) high = j;
  }
  if (place === rank) return values[rank];
  let above = Infinity;
  for (let i = rank + 1; i < count; i++) if (values[i] < above) above = values[i];
  return values[rank] + (above - values[rank]) * (place - rank);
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
  const indices: number[] = [];
  for (let i = 0; i + 1 <= count; i++) indices.push(i);
  return indices;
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

export function concatenate(parts: ArrayLike<number>[]): Float64Array {
  const whole = new Float64Array(sum(parts.map(({ length }) => length)));
  let filled = 0;
  for (const part of parts) {
    whole.set(part, filled);
    filled += part.length;
  }
  return whole;
}

/** The finite values, as a copy. A typed array's own `filter` takes many times as long. */
export function presentIn(values: ArrayLike<number>): Float64Array {
  const present = new Float64Array(values.length);
  let count = 0;
  for (let i = 0; i < values.length; i++) if (Number.isFinite(values[i])) present[count++] = values[i];
  return present.subarray(0, count);
}

/** From each value to the next. */
export function differences(values: ArrayLike<number>): Float64Array {
  const steps = new Float64Array(Math.max(values.length - 1, 0));
  for (let i = 0; i < steps.length; i++) steps[i] = values[i + 1] - values[i];
  return steps;
}
