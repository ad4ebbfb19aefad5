import { expect, test } from "vitest";
import { segment, simulatePegInHole, train } from "../../src/node.ts";
import { extent, mean, range } from "../../src/numeric/statistics.ts";
import { accuracy, sequence } from "../segmentation/task.ts";

const TASK = "move tap move insert move tap move extract move tap move".split(" ");
const simulate = (seed, count, fault) =>
  Promise.all(range(count).map((run) => simulatePegInHole({ seed, run, fault })));
const [demonstrations, tests] = [await simulate(11, 10), await simulate(12, 6)].map((runs) =>
  runs.map(({ recording }) => recording),
);

test("every run does the paper's task, each at its own pace, and a seed repeats", async () => {
  for (const recording of demonstrations) expect(sequence(recording)).toEqual(TASK);
  expect(new Set(demonstrations.map(({ rowTimes }) => rowTimes.length)).size).toBe(10);
  expect((await simulatePegInHole({ seed: 11, run: 3 })).recording).toEqual(demonstrations[3]);
});

test("taps and the insertion push along x, the extraction pulls, and the jaws let go in between", () => {
  const { spans, channels } = demonstrations[0];
  const during = (channel, span) => channels[channel].values.subarray(100 * spans[span].start, 100 * spans[span].end);
  expect(extent(during(0, 1))[1]).toBeGreaterThan(15);
  expect(mean(during(0, 3))).toBeGreaterThan(4);
  expect(mean(during(0, 7))).toBeLessThan(-4);
  expect(mean(during(6, 5))).toBeGreaterThan(35);
  expect(mean(during(7, 5))).toBeLessThan(1);
});

test("from fx and tx, the paper's method gets all 11 sub-tasks off-line and 84% on-line", () => {
  const { model, machines } = train(demonstrations, { preset: "paper", channels: ["fx", "tx"] });
  expect(model.live.hmm.emits.map((label) => model.labels[label])).toEqual(TASK);
  expect(machines[0].independent).toBeLessThan(machines[0].supportVectors);
  for (const recording of tests) {
    expect(sequence(segment(model, recording))).toEqual(TASK);
    expect(accuracy(recording, segment(model, recording, { live: true }))).toBeGreaterThan(0.84);
  }
});

test("the paper's Guard falls during a burst of noise", async () => {
  const { model } = train(demonstrations, { preset: "paper", channels: ["fx", "tx"] });
  for (const { recording, faultSeconds } of await simulate(12, 2, "noise")) {
    expect(
      segment(model, recording).alarms.some(({ start }) => start >= faultSeconds && start < faultSeconds + 1),
    ).toBe(true);
  }
});

test("the default labels new runs, and its guard catches each fault", async () => {
  const { model } = train(demonstrations);
  const results = tests.map((recording) => segment(model, recording));
  expect(results.map(sequence)).toEqual(tests.map(() => TASK));
  expect(results.filter(({ alarms }) => alarms.length > 0).length).toBeLessThanOrEqual(1);
  for (const fault of ["jam", "missed-hole", "noise"]) {
    for (const { recording, faultSeconds } of await simulate(13, 3, fault)) {
      const result = segment(model, recording);
      expect(sequence(result).slice(0, 3)).toEqual(TASK.slice(0, 3));
      const delay = result.alarms[0]?.start - faultSeconds;
      expect(delay >= 0 && delay < 2, `${recording.name}: ${delay} s`).toBe(true);
    }
  }
});
