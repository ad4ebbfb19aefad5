import fc from "fast-check";
import { expect, test } from "vitest";
import { labelsAt } from "../../src/index.ts";
import { range } from "../../src/numeric/statistics.ts";
import { fillFrom, labelFrom, merge, mergeBack, moveBoundary, paint, split } from "../../src/studio/edits.ts";

const RANGE = [0, 20];
const TIMES = range(20).map((i) => i + 0.5);
const time = fc.integer({ min: 0, max: 20 });
const span = fc.record({ start: time, end: time, label: fc.constantFrom("a", "b", "c", "") });
const spans = fc.array(span, { maxLength: 8 }).map((some) => some.reduce(paint, []));
const words = (some) => some.map(({ start, end, label }) => `${label}${start}-${end}`).join(" ");
const ABA = [
  [0, "a"],
  [5, "b"],
  [12, "a"],
].reduce((some, [at, label]) => labelFrom(some, at, label, RANGE), []);

test("each number key cuts, and labels up to the next boundary", () => {
  expect(words(ABA)).toBe("a0-5 b5-12 a12-20");
  expect(words(labelFrom(ABA, 8, "c", RANGE))).toBe("a0-5 b5-8 c8-12 a12-20");
  expect(words(labelFrom(ABA, 8, "a", RANGE))).toBe("a0-5 b5-8 a8-20");
  expect(words(labelFrom(ABA, 8, "", RANGE))).toBe("a0-5 b5-8 a12-20");
  expect(labelFrom(ABA, 8, "b", RANGE)).toBe(ABA);
});

test("segments split and merge, and a boundary stops at its neighbour", () => {
  expect(words(split(ABA, 7))).toBe("a0-5 b5-7 b7-12 a12-20");
  expect(words(mergeBack(ABA, 7, RANGE))).toBe("a0-20");
  expect(words(mergeBack(split(ABA, 7), 9, RANGE))).toBe(words(ABA));
  expect(words(moveBoundary(ABA, 5, 3))).toBe("a0-3 b3-12 a12-20");
  expect(words(moveBoundary(ABA, 5, 17))).toBe("a0-12 a12-20");
});

test("a suggestion fills the gaps, and changes no label and no cut of a person's", () => {
  fc.assert(
    fc.property(spans, spans, (own, suggested) => {
      const filled = fillFrom(own, suggested);
      const offered = labelsAt(suggested, TIMES);
      expect(labelsAt(filled, TIMES)).toEqual(labelsAt(own, TIMES).map((label, i) => label || offered[i]));
      for (const { start, end } of own) {
        expect(filled.some((each) => each.start === start)).toBe(true);
        expect(filled.filter((each) => each.start > start && each.start < end)).toEqual([]);
      }
    }),
    { numRuns: 1000 },
  );
});

test("a merge keeps both sides' changes, says when they clash, and can be repeated", () => {
  fc.assert(
    fc.property(spans, spans, spans, (before, after, current) => {
      const [old, own, other] = [before, after, current].map((each) => labelsAt(each, TIMES));
      const merged = merge(before, after, current);
      expect(labelsAt(merged.spans, TIMES)).toEqual(own.map((label, i) => (label === old[i] ? other[i] : label)));
      expect(merged.hasClash).toBe(own.some((label, i) => new Set([label, old[i], other[i]]).size === 3));
      expect(merge(before, after, merged.spans)).toEqual({ spans: merged.spans, hasClash: false });
      expect(merge(before, after, before).spans).toEqual(after);
    }),
    { numRuns: 1000 },
  );
});
