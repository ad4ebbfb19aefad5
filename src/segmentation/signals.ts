/** What a model remembers of its input channels, so that later recordings can be matched and scaled the same way. */
import { DockhandError } from "../errors.ts";
import { extent, median, range, sum } from "../numeric/statistics.ts";
import { type Channel, usualInterval } from "../recording/recording.ts";
import { findRotations, type Rotations, unwrapped } from "./rotations.ts";

export interface Signal {
  name: string;
  centre: number;
  /** The standard deviation in training; for a constant channel, a small share of its value. */
  scale: number;
  isConstant: boolean;
  /** A gap up to this long is bridged. A longer one is lost signal. */
  bridgeSeconds: number;
}

export interface Inputs extends Rotations {
  signals: Signal[];
}

/** `recordings` holds the same channels, in the same order, for each recording. */
export function describeInputs(recordings: Channel[][], typicalSeconds: number): Inputs {
  const rotations = findRotations(recordings);
  const mended = recordings.map((channels) => unwrapped(channels, rotations));
  const signals = range(recordings[0].length).map((c): Signal => {
    const copies = mended.map((channels) => channels[c]);
    const interval = median(copies.map(({ times }) => usualInterval(times)));
    // A logger that stalls in most runs is normal; one long drop-out among the demonstrations is not.
    const usualLongest = median(copies.map(({ times }) => extent(times.map((time, i) => time - times[i - 1] || 0))[1]));
    const bridgeSeconds = Math.max(5 * interval, typicalSeconds / 6, Math.min(2 * usualLongest, typicalSeconds));
    return { name: copies[0].name, ...centreAndScale(copies), bridgeSeconds };
  });
  return { signals, ...rotations };
}

function centreAndScale(copies: Channel[]): Pick<Signal, "centre" | "scale" | "isConstant"> {
  const count = sum(copies.map(({ values }) => values.length));
  const meanOf = (term: (value: number) => number) => sum(copies.map(({ values }) => sum(values.map(term)))) / count;
  // A wild reading, such as a sensor's error code, must not set the scale of all the others.
  const step = Math.ceil(count / 20_000);
  const sorted = Float64Array.from(copies.flatMap(({ values }) => [...values.filter((_, i) => i % step === 0)])).sort();
  const [low, high] = [0.002, 0.998].map((share) => sorted[Math.round(share * (sorted.length - 1))]);
  const reach = 10 * (high - low) || Infinity;
  const tame = (value: number) => Math.min(Math.max(value, low - reach), high + reach);
  const centre = meanOf(tame);
  const spread = Math.sqrt(meanOf((value) => (tame(value) - centre) ** 2));
  if (!Number.isFinite(spread))
    throw new DockhandError("bad-recording", `The values of ${copies[0].name} are too large to work with.`);
  const isConstant = spread <= 1e-9 * Math.abs(centre);
  return { centre, scale: isConstant ? Math.abs(centre) / 100 || 1e-3 : spread, isConstant };
}
