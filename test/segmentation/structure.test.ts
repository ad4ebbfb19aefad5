import { describe, expect, test } from "vitest";
import { segment, train } from "../../src/index.ts";
import { mean, range } from "../../src/numeric/statistics.ts";
import { findPlaces } from "../../src/segmentation/training/places.ts";
import { accuracy, demonstrations, ORDER, run, sequence } from "./task.ts";

const placesOf = (...words) => findPlaces(words.map((word) => [...word].map((letter) => letter.charCodeAt(0))));

test("the paper's four sub-tasks have eleven places", () => {
  expect(placesOf(...range(5).map(() => "mtmimtmemtm"))[0]).toEqual(range(11));
});

test("a cycle is one loop, however often it repeats", () => {
  expect(placesOf("sabcabce", "sabcabcabcabce", "sabce", "sabcabcabce")[0]).toEqual([0, 1, 2, 3, 1, 2, 3, 4]);
});

test("branches join again", () => {
  expect(placesOf("abd", "acd", "abd", "acd").slice(0, 2)).toEqual([
    [0, 1, 2],
    [0, 3, 2],
  ]);
});

describe.each([{}, { live: true }])("a run that departs from the demonstrations, %o", (mode) => {
  const { model } = train(demonstrations(6));
  test.each([
    ["stops early", ORDER.slice(0, 3)],
    ["starts late", ORDER.slice(2)],
    ["skips a step", ["reach", "press", "pull", "leave"]],
    ["is slow", ORDER.map((step) => [step, 2.5])],
  ])("%s", (_, steps) => {
    const recording = run(50, { steps });
    const result = segment(model, recording, mode);
    expect(accuracy(recording, result)).toBeGreaterThan(mode.live ? 0.85 : 0.93);
    if (!mode.live) expect(sequence(result)).toEqual(sequence(recording));
  });

  test("retries any one step", () => {
    const retries = [1, 2, 3, 4].map((k) => run(50, { steps: [...ORDER.slice(0, k + 1), ...ORDER.slice(k - 1)] }));
    const results = retries.map((recording) => segment(model, recording, mode));
    expect(mean(retries.map((recording, k) => accuracy(recording, results[k])))).toBeGreaterThan(
      mode.live ? 0.9 : 0.97,
    );
    if (!mode.live) expect(results.map(sequence)).toEqual(retries.map(sequence));
  });
});

test("the paper preset picks the plainest shape that suits the labels", () => {
  const shapeOf = (orders, topology) => {
    const training = train(
      orders.map((steps, seed) => run(seed, { steps })),
      { preset: "paper", topology },
    );
    return [training.topology, training.model.live.hmm.start.length];
  };
  const branching = [
    ["reach", "press", "leave"],
    ["reach", "pull", "leave"],
  ];
  expect(shapeOf([ORDER, ORDER.slice(0, 3)])).toEqual(["left-right", 5]);
  expect(shapeOf(branching)).toEqual(["parallel", 5]);
  expect(shapeOf([["reach", "press", "reach", "press"]])).toEqual(["ergodic", 2]);
  expect(() => shapeOf(branching, "left-right")).toThrow(/too many orders/);
});
