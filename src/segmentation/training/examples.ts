/**
 * Chooses the frames that the SVMs train on. With context features, most come from virtual demonstrations: copies
 * played at another speed, with other gains and offsets, and sometimes cut short or with a retry. That is the idea of virtual support
 * vectors (Burges and Schölkopf 1997), which the paper names as its next step, applied to whole recordings.
 */
import { createMatrix, type Matrix, matrixOf, rowOf } from "../../numeric/matrix.ts";
import type { Random } from "../../numeric/random.ts";
import { clamp, range, sum } from "../../numeric/statistics.ts";
import { type FeatureSet, forEachFeatureBlock } from "../features.ts";
import { runsOf } from "../metrics.ts";
import { UNLABELLED } from "./demonstrations.ts";

/** Standard deviations: of the log of the speed and of the gains, and of the offsets in each channel's own. */
const WARP = { speed: 0.4, sharedGain: 0.35, gain: 0.35, offset: 0.7 };
const CUT = { chance: 0.2, most: 0.5 };
/** From the past alone, the order is much of what there is to go on, so fewer copies upset it. */
const RETRY_CHANCE = { past: 0.25, both: 0.6 };
/** Off-line, frames within `reach` typical sub-tasks of a boundary are the hard ones, and are chosen more often. */
const EDGE = { reach: 0.125, near: 2.2, far: 0.7 };
/** Virtual frames to draw from for each example, and the most copies of one demonstration. */
const POOL = { perExample: 5, copies: 12 };

export interface Take {
  frames: Matrix<Float64Array>;
  labels: Int32Array;
  /** The fold in which each frame is held out. */
  folds: Int32Array;
}

export interface Examples {
  points: Matrix<Float64Array>;
  labels: number[];
  folds: number[];
}

export function withVirtualTakes(
  takes: Take[],
  context: keyof typeof RETRY_CHANCE,
  examples: number,
  random: Random,
): Take[] {
  const labelled = sum(takes.map(({ labels }) => labels.filter((label) => label !== UNLABELLED).length));
  const copies = clamp(Math.round((POOL.perExample * examples) / labelled), 1, POOL.copies);
  return [...takes, ...range(copies).flatMap(() => takes.map((take) => warp(take, RETRY_CHANCE[context], random)))];
}

function warp({ frames, labels, folds }: Take, retryChance: number, random: Random): Take {
  const cut = () => (random.next() < CUT.chance ? random.uniform(0, CUT.most) * (frames.rows - 1) : 0);
  const [first, last, step] = [cut(), frames.rows - 1 - cut(), Math.exp(random.normal(0, WARP.speed))];
  const forward = range(1 + Math.floor((last - first) / step)).map((i) => first + i * step);
  const places = random.next() < retryChance ? withRetry(forward, labels, random) : forward;
  const shared = random.normal(0, WARP.sharedGain);
  const gains = range(frames.columns).map(() => Math.exp(random.normal(shared, WARP.gain)));
  const offsets = gains.map(() => random.normal(0, WARP.offset));
  const warped = createMatrix(places.length, frames.columns);
  for (const [i, place] of places.entries()) {
    const [before, after] = [
      rowOf(frames, Math.floor(place)),
      rowOf(frames, Math.min(Math.ceil(place), frames.rows - 1)),
    ];
    for (let c = 0; c < frames.columns; c++) {
      warped.data[i * frames.columns + c] = offsets[c] + gains[c] * (before[c] + (place % 1) * (after[c] - before[c]));
    }
  }
  const nearest = (values: Int32Array) => Int32Array.from(places, (place) => values[Math.round(place)]);
  return { frames: warped, labels: nearest(labels), folds: nearest(folds) };
}

/** Goes back once, from the end of a sub-task to the start of the one before, so that the SVMs do not lean on the order. */
function withRetry(places: number[], labels: Int32Array, random: Random): number[] {
  const runs = runsOf(places.map((place) => labels[Math.round(place)]));
  const k = random.integer(runs.length);
  return [...places.slice(0, runs[k].end), ...places.slice(runs[Math.max(k - 1, 0)].start)];
}

/** About `most` labelled frames, evenly spread, with each label's share going by the square root of its frames. */
export function chooseExamples(takes: Take[], features: FeatureSet, labelCount: number, most: number): Examples {
  const counts = range(labelCount).map(() => 0);
  for (const { labels } of takes) for (const label of labels) if (label !== UNLABELLED) counts[label]++;
  let [low, high] = [0, most];
  for (let i = 0; i < 40; i++) {
    const middle = (low + high) / 2;
    if (sum(counts.map((count) => Math.min(count, middle * Math.sqrt(count)))) > most) high = middle;
    else low = middle;
  }
  const rates = counts.map((count) => Math.min(1, low / Math.sqrt(count)));
  const reach = Math.round(EDGE.reach * features.typicalFrames);
  const credit = rates.map((rate) => 1 - rate / 2);

  const [rows, labels, folds]: [Float64Array[], number[], number[]] = [[], [], []];
  for (const take of takes) {
    forEachFeatureBlock(features, take.frames, (block, first) => {
      for (let i = 0; i < block.rows; i++) {
        if (take.labels[first + i] === UNLABELLED) continue;
        // A live label holds until the next frame is complete, so it is that frame's label that must be learned.
        const next = features.context === "past" ? take.labels[first + i + 1] : UNLABELLED;
        const label = next >= 0 ? next : take.labels[first + i];
        const isEdge = take.labels[first + i - reach] !== take.labels[first + i + reach];
        credit[label] += Math.min(1, rates[label] * (features.context !== "both" ? 1 : isEdge ? EDGE.near : EDGE.far));
        if (credit[label] < 1 || rowOf(block, i).every(Number.isNaN)) continue;
        credit[label] %= 1;
        rows.push(rowOf(block, i).slice());
        labels.push(label);
        folds.push(take.folds[first + i]);
      }
    });
  }
  return { points: matrixOf(rows), labels, folds };
}
