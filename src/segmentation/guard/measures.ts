/** What the guard measures on each channel. Every measure has only an upper limit, so each comes as a rise and a fall. */
import { rateOf } from "../features.ts";
import type { Frame } from "../frames.ts";

export interface Measuring {
  /** Guard frames in a typical sub-task. */
  typicalFrames: number;
  /** For each channel, the value at which it mostly rests and how far it strays there. */
  rests: { median: number; spread: number }[];
}

/** In typical sub-tasks. */
const CHANGE_SCALES = [0.05, 0.3];
/** The level, the level on a log-like scale (which tells a light touch from none), and its changes. */
export const MEASURES = 2 * (2 + CHANGE_SCALES.length);
export const LEVEL_MEASURES = 4;

/** Returns a function that writes each frame's measures, channel after channel. A lost channel's are NaN. */
export function createMeasurer({ typicalFrames, rests }: Measuring): (frame: Frame, row: Float32Array) => void {
  const rates = CHANGE_SCALES.map((scale) => rateOf(scale * typicalFrames));
  const means = new Float64Array(rests.length * rates.length).fill(Number.NaN);
  return ({ means: values, lows, highs, lost }, row) => {
    for (let c = 0, at = 0; c < rests.length; c++, at += MEASURES) {
      const high = lost[c] ? Number.NaN : highs[c];
      const low = lost[c] ? Number.NaN : lows[c];
      const { median, spread } = rests[c];
      row[at] = high;
      row[at + 1] = -low;
      row[at + 2] = signedLog(((high + low) / 2 - median) / spread);
      row[at + 3] = -row[at + 2];
      for (let k = 0, m = c * rates.length; k < rates.length; k++, m++) {
        if (Number.isNaN(means[m])) means[m] = values[c];
        row[at + LEVEL_MEASURES + 2 * k] = high - means[m];
        row[at + LEVEL_MEASURES + 2 * k + 1] = means[m] - low;
        means[m] += rates[k] * (values[c] - means[m]);
      }
    }
  };
}

function signedLog(value: number): number {
  return value < 0 ? -Math.log(1 - value) : Math.log(1 + value);
}
