import fc from "fast-check";
import { expect, test } from "vitest";
import { Random } from "../../src/numeric/random.ts";
import { extent } from "../../src/numeric/statistics.ts";
import { Series } from "../../src/studio/web/timeline/series.ts";
import { opinionOf } from "../../src/studio/web/watch/events.ts";

const random = new Random(1);
// At 1 kHz, with 20 ms missing after 300 s and 50 s after 600 s.
const times = new Float64Array(1e6).map((_, i) => i / 1000 + (i > 3e5 ? 0.02 : 0) + (i > 6e5 ? 50 : 0));
const values = times.map(() => random.normal());
values[123_457] = 99;
const series = new Series(times, values);

test("a million samples thin to a few for each column, with the spike and both gaps", () => {
  const [xs, ys] = series.thin(0, 1050, 1000);
  expect(xs.length).toBeLessThan(4100);
  expect(xs[ys.indexOf(99)]).toBe(times[123_457]);
  expect(xs[ys.indexOf(null)]).toBe(times[6e5]);
  expect(series.gapsIn(0, 1050, 1000).map(([start]) => start)).toEqual([times[3e5], times[6e5]]);
  expect(series.thin(299.9, 300.1, 1000)[1]).toContain(null);
  expect([series.valueAt(620), series.valueAt(times[6e5])]).toEqual([undefined, values[6e5]]);
});

test("any view keeps its lowest and highest sample", () => {
  fc.assert(
    fc.property(
      fc.nat(2e5),
      fc.integer({ min: 1, max: 9e4 }),
      fc.integer({ min: 1, max: 900 }),
      (first, count, columns) => {
        const [, ys] = series.thin(times[first], times[first + count], columns);
        expect(extent(ys)).toEqual(extent(values.subarray(first, first + count + 2)));
      },
    ),
  );
});

test("a replay draws nothing after its cursor", () => {
  expect(series.thin(0, 1050, 1000, 100)[0].at(-1)).toBe(100);
});

test("a monitor's events become spans and alarms", () => {
  const { spans, alarms } = opinionOf([
    { time: 0, event: "subtask", label: "a" },
    { time: 1, event: "alarm", label: "a", message: "fz" },
    { time: 2, event: "subtask", label: "b" },
    { time: 3, event: "clear", label: "b" },
    { time: 4, event: "subtask", label: "a" },
  ]);
  expect(spans.map(Object.values)).toEqual([
    [0, 2, "a"],
    [2, 4, "b"],
    [4, 4, "a"],
  ]);
  expect(alarms).toEqual([{ start: 1, end: 3, label: "fz" }]);
});
