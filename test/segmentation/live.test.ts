import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createRecording, Monitor, segment, train } from "../../src/index.ts";
import { Random } from "../../src/numeric/random.ts";
import { mean, range } from "../../src/numeric/statistics.ts";
import { accuracy, demonstrations, run, table } from "./task.ts";

/** Uneven times with a silence, drop-outs and a burst of force. */
function rough(seed) {
  const [columns, random] = [table(seed), new Random(seed)];
  let time = 0;
  columns.times = columns.times.map((_, i) => {
    time += i === 300 ? 1 : random.uniform(0.002, 0.04);
    return time;
  });
  columns.channels.force = columns.channels.force.map((value, i) =>
    random.next() < 0.1 ? Number.NaN : i > 50 && i < 60 ? 40 : value,
  );
  return columns;
}

function prefix({ name, times, channels }, rows) {
  const cut = Object.entries(channels).map(([channel, values]) => [channel, values.slice(0, rows)]);
  return createRecording({ name, times: times.slice(0, rows), channels: cut });
}

describe.each(["default", "paper"])("the %s preset", (preset) => {
  const { model } = train(demonstrations(5), { preset });

  test("M4: live output on a prefix is the same whatever follows", () => {
    const holds = (seed, rows) => {
      const [whole, part] = [Infinity, rows].map((count) => segment(model, prefix(rough(seed), count), { live: true }));
      for (const key of ["labels", "confidence", "guard", "alarm"])
        expect(part[key]).toEqual(whole[key].slice(0, rows));
    };
    fc.assert(fc.property(fc.nat(), fc.integer({ min: 1, max: 320 }), holds), { numRuns: 25 });
  });

  test("a lag looks no further ahead than it says", () => {
    const holds = (seed, rows, lagSeconds) => {
      const columns = rough(seed);
      const [whole, part] = [Infinity, rows].map((count) => segment(model, prefix(columns, count), { lagSeconds }));
      const settled = columns.times.filter((time) => time + lagSeconds <= columns.times[rows - 1]).length;
      expect(part.confidence.slice(0, settled)).toEqual(whole.confidence.slice(0, settled));
    };
    fc.assert(fc.property(fc.nat(), fc.integer({ min: 50, max: 320 }), fc.constantFrom(0.05, 0.5), holds), {
      numRuns: 15,
    });
  });

  test("a monitor gives what segment gives", () => {
    const columns = rough(7);
    const expected = segment(model, createRecording(columns), { live: true });
    const monitor = new Monitor(model);
    const statuses = columns.times.map((time, i) =>
      monitor.push(time, { Force: columns.channels.force[i], speed: columns.channels.speed[i] }),
    );
    expect(statuses.map(({ label }) => label)).toEqual(expected.labels);
    expect(statuses.map(({ confidence }) => confidence)).toEqual([...expected.confidence]);
    expect(statuses.map(({ guard }) => guard)).toEqual([...expected.guard]);
    expect(statuses.map(({ alarm }) => Number(alarm !== undefined))).toEqual([...expected.alarm]);
    expect(expected.alarms.length).toBeGreaterThan(0);
  });

  test("a monitor refuses time that goes back, and alarms on silence", () => {
    const monitor = new Monitor(model);
    monitor.push(1, [0, 0]);
    expect(() => monitor.push(0.5, [0, 0])).toThrow(/time order/);
    expect(monitor.push(3, {}).alarm.kind).toBe("lost");
  });
});

test("a lag buys accuracy", () => {
  const noisy = ({ channels, times }) => {
    const random = new Random(times.length);
    channels.force = channels.force.map((value) => random.normal(value, 15));
    channels.speed = channels.speed.map((value) => random.normal(value, 1));
  };
  const { model } = train(demonstrations(5, noisy));
  const tests = range(10).map((i) => run(40 + i, {}, noisy));
  const [prompt, patient] = [0, 1].map((lagSeconds) =>
    mean(tests.map((each) => accuracy(each, segment(model, each, { lagSeconds })))),
  );
  expect(patient).toBeGreaterThan(prompt + 0.02);
});
