/** Learns the guard's envelopes from good runs. */
import { inFloat32, type Matrix, matrixOf } from "../../numeric/matrix.ts";
import { clamp, extent, mean, median, quantile, range } from "../../numeric/statistics.ts";
import type { Envelopes, Step } from "../guard/envelope.ts";
import { LEVEL_MEASURES, MEASURES } from "../guard/measures.ts";
import { runsOf } from "../metrics.ts";
import { UNLABELLED } from "./demonstrations.ts";
import { findRoutes } from "./structure.ts";

const STAGES = { perTypicalSubTask: 4, most: 8 };
/**
 * A limit is the median of the visits' extremes. Its scale is made of these: a floor, a share of the signal's own
 * swing, a multiple of the way out to the most extreme visit, and a share of the same measure's scale in all stages.
 */
const SCALE = { least: 0.1, swing: 0.15, beyond: 2, shared: 0.3 };
/** A stage that few demonstrations reached is wider, by 1 + RARITY / visits. */
const RARITY = 10;
/** Outstaying a step by its whole usual length costs about this much a frame. */
const OVERSTAY_COST = 5.5;

export interface MeasuredRun {
  measures: Matrix<Float32Array>;
  labels: Int32Array;
}

/** One stay in a step, with the highest and the mean of each measure in each stage that it reached. */
export interface Stay {
  key: string;
  label: number;
  start: number;
  end: number;
  stages: ({ highs: Float64Array; means: Float64Array } | undefined)[];
}

/** Each run's stays. An unlabelled stretch is a step of its own if it recurs, and otherwise has no stages. */
export function findStays(runs: MeasuredRun[], typicalFrames: number): Stay[][] {
  const routes = findRoutes(runs.map(({ labels }) => labels));
  const cut = runs.map(({ labels }, r) => {
    const { visits } = routes[r];
    let visit = -1;
    return runsOf(labels).map(({ value, start, end }) => {
      if (value !== UNLABELLED && value !== visits[visit]?.label) visit++;
      const { place, label } = visits[Math.max(visit, 0)];
      return {
        key: value !== UNLABELLED ? `${place}` : visit < 0 ? "before" : `after ${place}`,
        label,
        start,
        end,
        isLast: end === labels.length,
      };
    });
  });
  const usualFrames = new Map(
    [...new Set(cut.flat().map(({ key }) => key))].map((key) => {
      const all = cut.flat().filter((stay) => stay.key === key);
      const whole = all.filter(({ isLast }) => !isLast);
      const isStray = Number.isNaN(Number(key)) && all.length < 2;
      return [key, isStray ? 0 : median((whole.length > 0 ? whole : all).map(({ start, end }) => end - start))];
    }),
  );
  return cut.map((stays, r) =>
    stays.map(({ isLast, ...stay }) => {
      const usual = usualFrames.get(stay.key) ?? 0;
      const count =
        usual &&
        clamp(
          Math.round((STAGES.perTypicalSubTask * usual) / typicalFrames),
          Math.min(3, Math.ceil(usual / 3)),
          STAGES.most,
        );
      // A recording may stop part-way through its last step, and then shows only the first stages.
      const stride = Math.max(stay.end - stay.start, isLast ? usual : 0) / count;
      const edge = (k: number, round: (x: number) => number) => Math.min(stay.start + round(k * stride), stay.end);
      return {
        ...stay,
        stages: range(count).map((k) => summarise(runs[r].measures, edge(k, Math.floor), edge(k + 1, Math.ceil))),
      };
    }),
  );
}

function summarise({ data, columns }: Matrix, start: number, end: number): Stay["stages"][number] {
  if (end <= start) return undefined;
  const [highs, sums, counts] = [
    new Float64Array(columns).fill(-Infinity),
    new Float64Array(columns),
    new Float64Array(columns),
  ];
  for (let t = start; t < end; t++) {
    for (let k = 0; k < columns; k++) {
      const value = data[t * columns + k];
      if (Number.isNaN(value)) continue;
      if (value > highs[k]) highs[k] = value;
      sums[k] += value;
      counts[k]++;
    }
  }
  return { highs, means: sums.map((total, k) => total / counts[k]) };
}

export function buildEnvelopes(runs: Stay[][], typicalFrames: number): Envelopes {
  const routes = runs.map((stays) => stays.filter(({ stages }) => stages.length > 0));
  const keys = [...new Set(routes.flat().map(({ key }) => key))];
  const moves = routes.flatMap((stays) =>
    stays.slice(1).map((to, i) => ({ from: stays[i], to: keys.indexOf(to.key) })),
  );
  const staysOf = keys.map((key) => routes.flat().filter((stay) => stay.key === key));
  const steps = keys.map((key, step) => {
    const exits = moves.filter(({ from }) => from.key === key);
    const count = (target: number) => exits.filter(({ to }) => to === target).length;
    return {
      label: staysOf[step][0].label,
      isFirst: routes.some((stays) => stays[0]?.key === key),
      next: [...new Set(exits.map(({ to }) => to))].sort((a, b) => count(b) - count(a)),
      frames:
        exits.length > 0
          ? durationLimits(
              exits.map(({ from }) => from.end - from.start),
              typicalFrames,
            )
          : undefined,
    };
  });

  const stages = staysOf.flatMap((stays, step) =>
    range(stays[0].stages.length)
      .map((k) => ({ step, k, visits: stays.filter((stay) => stay.stages[k]) }))
      .filter(({ visits }) => visits.length > 0),
  );
  const bounds = stages.map(({ k, visits }) => boundsOf(visits, k));
  const mostVisits = extent(stages.map(({ visits }) => visits.length))[1];
  const widened = bounds.map(({ scales }, s) => {
    const rarity = (1 + RARITY / stages[s].visits.length) / (1 + RARITY / mostVisits);
    // Measures come in pairs, a rise and a fall. What has strayed one way may as well stray the other.
    return scales.map((scale, m) => rarity * Math.max(scale, scales[m ^ 1]));
  });
  const shared = widened[0].map((_, m) => SCALE.shared * mean(widened.map((scales) => scales[m])));
  const scales = widened.map((row) => row.map((scale, m) => scale + shared[m]));
  const [limitRows, scaleRows] = [bounds.map(({ limits }) => limits), scales].map((rows) => inFloat32(matrixOf(rows)));
  return { steps, stages: stages.map(({ step }) => step), limits: limitRows, scales: scaleRows };
}

function boundsOf(visits: Stay[], stage: number): { limits: number[]; scales: number[] } {
  const columns = visits[0].stages[stage]?.highs.length ?? 0;
  const [highs, means] = [new Float64Array(visits.length), new Float64Array(visits.length)];
  const bounds = range(columns).map((m) => {
    // A change is brief, and falls in one stage or the next from run to run.
    const reach = m % MEASURES < LEVEL_MEASURES ? 0 : 1;
    let [highCount, meanCount] = [0, 0];
    for (const { stages } of visits) {
      let high = -Infinity;
      for (let k = Math.max(stage - reach, 0); k <= stage + reach; k++)
        high = Math.max(high, stages[k]?.highs[m] ?? -Infinity);
      const mean = stages[stage]?.means[m] ?? Number.NaN;
      if (Number.isFinite(high)) highs[highCount++] = high;
      if (Number.isFinite(mean)) means[meanCount++] = mean;
    }
    if (highCount === 0) return { limit: 1e9, scale: 1 };
    const limit = median(highs.subarray(0, highCount));
    const swing = Math.max(limit - median(means.subarray(0, meanCount)) || 0, 0);
    const beyond = extent(highs.subarray(0, highCount))[1] - limit;
    return { limit, scale: SCALE.least + SCALE.swing * swing + SCALE.beyond * beyond };
  });
  return { limits: bounds.map(({ limit }) => limit), scales: bounds.map(({ scale }) => scale) };
}

/** The fewer the durations that were seen, the more room there is on either side. */
function durationLimits(frames: number[], typicalFrames: number): Step["frames"] {
  const [grace, room] = [typicalFrames / 4, 1 + 2 / frames.length];
  const [usual, longest] = [quantile(frames, 0.75), extent(frames)[1]];
  const most = room * usual + grace;
  return {
    least: Math.max(0, (0.45 * quantile(frames, 0.1)) / room - 1),
    most,
    scale: (most + 3 * (longest - usual)) / OVERSTAY_COST,
    longest,
  };
}
