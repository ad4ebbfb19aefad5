/** Learns the guard's envelopes from good runs. */
import { inFloat32, type Matrix, matrixOf } from "../../numeric/matrix.ts";
import { clamp, extent, mean, median, quantile, range } from "../../numeric/statistics.ts";
import type { Envelopes, Step } from "../guard/envelope.ts";
import { LEVEL_MEASURES, MEASURES } from "../guard/measures.ts";
import { runsOf } from "../metrics.ts";
import { type Bounds, createBounder, type Visit } from "./bounds.ts";
import { UNLABELLED } from "./demonstrations.ts";
import { findRoutes } from "./structure.ts";

const STAGES = { perTypicalSubTask: 4, most: 8 };
/** A measure's scale in one stage gets this share of its mean scale in all. */
const SHARED_SCALE = 0.3;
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
  stages: (Visit | undefined)[];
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
      const stages = range(count).map((k) => summarise(runs[r].measures, edge(k, Math.floor), edge(k + 1, Math.ceil)));
      return {
        ...stay,
        stages: stages.map(
          (stage, k) => stage && { ...stage, highs: widened(stage.highs, [stages[k - 1], stages[k + 1]]) },
        ),
      };
    }),
  );
}

/** A change is brief, and falls in one stage or the next from run to run. */
function widened(highs: Float64Array, neighbours: Stay["stages"]): Float64Array {
  const all = highs.slice();
  for (const other of neighbours) {
    for (let m = 0; other && m < all.length; m++)
      if (m % MEASURES >= LEVEL_MEASURES && other.highs[m] > all[m]) all[m] = other.highs[m];
  }
  return all;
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
  for (let k = 0; k < columns; k++) sums[k] /= counts[k];
  return { highs, means: sums };
}

/** Returns a function from a test for the runs to leave out to the envelopes of the rest. */
export function createEnvelopeBuilder(
  runs: Stay[][],
  typicalFrames: number,
): (isLeftOut: (run: number) => boolean) => Envelopes {
  const visitsTo = (some: Stay[][], key: string, stage: number) =>
    some.flatMap((stays) => stays.flatMap((stay) => (stay.key === key && stay.stages[stage]) || []));
  const bounders = new Map<string, ReturnType<typeof createBounder>>();
  return (isLeftOut) => {
    const leftOut = runs.filter((_, r) => isLeftOut(r));
    return buildEnvelopes(
      runs.filter((_, r) => !isLeftOut(r)),
      typicalFrames,
      (key, stage) => {
        const bounder = bounders.get(`${key}/${stage}`) ?? createBounder(visitsTo(runs, key, stage));
        bounders.set(`${key}/${stage}`, bounder);
        return bounder(visitsTo(leftOut, key, stage));
      },
    );
  };
}

function buildEnvelopes(
  runs: Stay[][],
  typicalFrames: number,
  boundsOf: (key: string, stage: number) => Bounds,
): Envelopes {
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
  const bounds = stages.map(({ step, k }) => boundsOf(keys[step], k));
  const mostVisits = extent(stages.map(({ visits }) => visits.length))[1];
  const spreads = bounds.map(({ scales }, s) => {
    const rarity = (1 + RARITY / stages[s].visits.length) / (1 + RARITY / mostVisits);
    // Measures come in pairs, a rise and a fall. What has strayed one way may as well stray the other.
    return scales.map((scale, m) => rarity * Math.max(scale, scales[m ^ 1]));
  });
  const shared = spreads[0].map((_, m) => SHARED_SCALE * mean(spreads.map((scales) => scales[m])));
  const scales = spreads.map((row) => row.map((scale, m) => scale + shared[m]));
  const [limitRows, scaleRows] = [bounds.map(({ limits }) => limits), scales].map((rows) => inFloat32(matrixOf(rows)));
  return { steps, stages: stages.map(({ step }) => step), limits: limitRows, scales: scaleRows };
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
