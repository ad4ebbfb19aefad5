/** What a model remembers of its input channels, so that later recordings can be matched and scaled the same way. */
import { DockhandError } from "../errors.ts";
import {
  clamp,
  concatenate,
  deviation,
  differences,
  evenly,
  extent,
  mean,
  median,
  quantile,
  range,
} from "../numeric/statistics.ts";
import { type Channel, pick, usualInterval } from "../recording/recording.ts";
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
  const clocks = new Set(recordings.flat().map(({ times }) => times));
  const paces = new Map(
    [...clocks].map((times) => [times, [usualInterval(times), Math.max(extent(differences(times))[1], 0)]]),
  );
  const signals = range(recordings[0].length).map((c): Signal => {
    const copies = mended.map((channels) => channels[c]);
    // A logger that stalls in most runs is normal; one long drop-out among the demonstrations is not.
    const [interval, usualLongest] = [0, 1].map((k) => median(copies.map(({ times }) => paces.get(times)?.[k] ?? 0)));
    const bridgeSeconds = Math.max(5 * interval, typicalSeconds / 6, Math.min(2 * usualLongest, typicalSeconds));
    return { name: copies[0].name, ...centreAndScale(copies), bridgeSeconds };
  });
  return { signals, ...rotations };
}

function centreAndScale(copies: Channel[]): Pick<Signal, "centre" | "scale" | "isConstant"> {
  const values = concatenate(copies.map((copy) => copy.values));
  // A wild reading, such as a sensor's error code, must not set the scale of all the others.
  const sample = pick(values, evenly(values.length, 20_000));
  const [low, high] = [0.002, 0.998].map((share) =>
    quantile(sample, Math.round(share * (sample.length - 1)) / (sample.length - 1 || 1)),
  );
  const reach = 10 * (high - low) || Infinity;
  for (let i = 0; i < values.length; i++) values[i] = clamp(values[i], low - reach, high + reach);
  const [centre, spread] = [mean(values), deviation(values)];
  if (!Number.isFinite(spread))
    throw new DockhandError("bad-recording", `The values of ${copies[0].name} are too large to work with.`);
  const isConstant = spread <= 1e-9 * Math.abs(centre);
  return { centre, scale: isConstant ? Math.abs(centre) / 100 || 1e-3 : spread, isConstant };
}
