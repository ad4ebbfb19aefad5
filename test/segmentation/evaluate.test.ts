import { expect, test } from "vitest";
import { createRecording, evaluate } from "../../src/index.ts";
import { range } from "../../src/numeric/statistics.ts";
import { diagnose } from "../../src/segmentation/diagnostics.ts";
import { score } from "../../src/segmentation/metrics.ts";
import { demonstrations, run } from "./task.ts";

const letters = (word) => [...word].map((letter) => letter.trim());

test("scores are as worked out by hand, with unlabelled samples left out", () => {
  const scores = score([{ truth: letters("aaaa  bbbbcc"), predicted: letters("aaabccbbbaaa") }]);
  expect(scores).toEqual({ accuracy: 60, edit: expect.closeTo(200 / 3, 9), f1: expect.closeTo(400 / 6, 9) });
});

test("the diagnosis counts confusions, delays and calibration", () => {
  const [recording, predicted] = ["aaaabbbbbb", "aaaaaabbbb"].map((word) =>
    createRecording({ name: word, times: range(10), channels: { x: range(10) }, labels: letters(word) }),
  );
  const labelling = {
    labels: letters(predicted.name),
    spans: predicted.spans,
    confidence: new Float64Array(10).fill(0.95),
  };
  expect(diagnose([{ recording, labelling }])).toMatchObject({
    confusions: [
      [4, 0],
      [2, 4],
    ],
    boundaries: { count: 1, found: 100, delaySeconds: { p50: 2 } },
    calibration: { error: expect.closeTo(15, 9) },
    subTasks: [
      { label: "a", recall: 100 },
      { label: "b", precision: 100 },
    ],
  });
});

test("no model sees the recording that it is scored on", () => {
  const renamed = run(9, {}, (columns) => {
    columns.labels = columns.labels.map((label) => label.toUpperCase());
  });
  const { runs } = evaluate([...demonstrations(2), renamed], { preset: "paper", folds: [["run_9"]] });
  expect(runs.map(({ offline }) => offline.accuracy)).toEqual([0]);
});

test("folds that cannot work are refused", () => {
  expect(() => evaluate(demonstrations(2), { folds: [["run_7"]] })).toThrow(/"run_7"/);
  expect(() => evaluate(demonstrations(2), { folds: [["run_0", "run_1"]] })).toThrow(/none to learn from/);
  expect(() => evaluate(demonstrations(1))).toThrow(/at least two/);
});
