// The live monitor at 1 kHz on 12 channels: its delay in real time, and its pace and memory over a long stream.
//   npm run bench:monitor [-- --seconds 60 --samples 10000000]
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { createRecording, Monitor, type Recording, simulatePegInHole, train } from "../src/node.ts";
import { Random } from "../src/numeric/random.ts";
import { range } from "../src/numeric/statistics.ts";

const RATE_HZ = 1000;
const { values: options } = parseArgs({
  options: { seconds: { type: "string", default: "60" }, samples: { type: "string", default: "10000000" } },
});

/** A simulated peg run at ten times its rate, with fresh noise. Four more channels mix its forces, as joint efforts do. */
async function wideRun(seed: number, run: number): Promise<Recording> {
  const { channels, spans } = (await simulatePegInHole({ seed, run })).recording;
  const random = new Random(100 * seed + run);
  const times = range(10 * (channels[0].values.length - 1)).map((i) => i / RATE_HZ);
  const at = (c: number, i: number) => {
    const [row, share] = [Math.floor(i / 10), (i % 10) / 10];
    return (1 - share) * channels[c].values[row] + share * channels[c].values[row + 1];
  };
  const own = channels.map(({ name }, c) => [name, times.map((_, i) => random.normal(at(c, i), 0.002))]);
  const efforts = range(4).map((j) => [
    `effort${j}`,
    times.map((_, i) =>
      random.normal(0.3 * Math.cos(j) * at(0, i) + 0.2 * at(1 + (j % 2), i) + at(3 + (j % 3), i), 0.05),
    ),
  ]);
  return {
    ...createRecording({ name: `run${run}`, times, channels: Object.fromEntries([...own, ...efforts]) }),
    spans,
  };
}

const wideRuns = (seed: number, count: number) => Promise.all(range(count).map((run) => wideRun(seed, run)));
const { model } = train(await wideRuns(1, 10));
// Unseen runs, one after another without a break, and round again.
const rows = (await wideRuns(2, 5)).flatMap(({ channels, rowTimes }) =>
  range(rowTimes.length).map((i) => Float64Array.from(channels, ({ values }) => values[i])),
);
console.log(`${model.inputs.signals.length} channels, Node ${process.version}, ${cpus()[0].model}`);

function describe(name: string, milliseconds: ArrayLike<number>): void {
  const sorted = Float64Array.from(milliseconds).sort();
  const [p50, p99, most] = [0.5, 0.99, 1].map((share) => sorted[Math.ceil(share * sorted.length) - 1].toFixed(3));
  console.log(`  ${name} (${sorted.length}): median ${p50} ms, 99th percentile ${p99} ms, longest ${most} ms`);
}

function follow(samples: number, before: (sample: number) => void): void {
  const delays = new Float32Array(samples).fill(1);
  const toEvents: number[] = [];
  const counts = { subtask: 0, restart: 0, alarm: 0, clear: 0 };
  let given = 0;
  const monitor = new Monitor(model, {
    repeats: true,
    onEvent({ event }) {
      counts[event]++;
      if (event === "subtask" || event === "alarm") toEvents.push(performance.now() - given);
    },
  });
  const start = performance.now();
  for (let i = 0; i < samples; i++) {
    before(i);
    given = performance.now();
    monitor.push(i / RATE_HZ, rows[i % rows.length]);
    delays[i] = performance.now() - given;
  }
  const seconds = (performance.now() - start) / 1000;
  console.log(`  ${samples} samples in ${seconds.toFixed(1)} s: ${Math.round(samples / seconds)} a second`, counts);
  describe("from a sample to its verdict", delays);
  describe("from a sample to a sub-task or an alarm", toEvents);
}

console.log("In real time, from a cold start:");
const pause = new Int32Array(new SharedArrayBuffer(4));
let start = 0;
follow(RATE_HZ * Number(options.seconds), (i) => {
  start ||= performance.now();
  Atomics.wait(pause, 0, 0, Math.max(0, start + (1000 * i) / RATE_HZ - performance.now()));
});

console.log("As fast as it goes:");
const samples = Number(options.samples);
const megabytes: string[] = [];
follow(samples, (i) => {
  if ((i + 1) % Math.floor(samples / 10) !== 0) return;
  globalThis.gc?.();
  const { heapUsed, external } = process.memoryUsage();
  megabytes.push(((heapUsed + external) / 1e6).toFixed(1));
});
console.log(`  memory in use after each tenth, in MB: ${megabytes.join(" ")}`);
