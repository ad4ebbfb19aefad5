import { createRecording, labelsAt } from "../../src/index.ts";
import { Random } from "../../src/numeric/random.ts";
import { mean, range } from "../../src/numeric/statistics.ts";

/** A small task that is quick to learn. Each step is a force and a speed, by how far through it the run is. */
const STEPS = {
  reach: { seconds: 2, signal: (u) => [0, Math.sin(Math.PI * u)] },
  press: { seconds: 1.2, signal: (u) => [20 * Math.min(1, 6 * u, 6 * (1 - u)), 0] },
  slide: { seconds: 2, signal: (u) => [8 + Math.sin(25 * u), 0.5] },
  pull: { seconds: 1.2, signal: (u) => [-10 * Math.min(1, 6 * u, 6 * (1 - u)), -0.3] },
  leave: { seconds: 1.5, signal: (u) => [0, -Math.sin(Math.PI * u)] },
};

export const ORDER = Object.keys(STEPS);

/** A step may be given as [name, how many times longer than usual]. */
export function table(seed, { steps = ORDER, hertz = 50 } = {}) {
  const random = new Random(seed);
  const gain = random.uniform(0.9, 1.1);
  const rows = steps
    .map((step) => [step].flat())
    .map(([label, stretch = 1]) => ({
      label,
      count: Math.round(stretch * STEPS[label].seconds * random.uniform(0.8, 1.2) * hertz),
    }))
    .flatMap(({ label, count }) => range(count).map((i) => [label, ...STEPS[label].signal(i / count)]));
  return {
    name: `run_${seed}`,
    times: rows.map((_, i) => i / hertz),
    channels: {
      force: rows.map(([, force]) => random.normal(gain * force, 0.3)),
      speed: rows.map(([, , speed]) => random.normal(gain * speed, 0.03)),
    },
    labels: rows.map(([label]) => label),
  };
}

/** `change` gets the table and may alter it in place. */
export function run(seed, options = {}, change = () => {}) {
  const columns = table(seed, options);
  change(columns);
  return createRecording(columns);
}

export const demonstrations = (count, change) => range(count).map((seed) => run(seed, {}, change));

export function accuracy(recording, { labels }) {
  return mean(
    labelsAt(recording.spans, recording.rowTimes).flatMap((label, i) => (label ? [Number(label === labels[i])] : [])),
  );
}

export const sequence = ({ spans }) => spans.map(({ label }) => label);
