import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { DockhandError, modelFromJson, modelToJson, segment, train } from "../../src/index.ts";
import { demonstrations, run } from "./task.ts";

const pathsIn = (value, path = []) =>
  Object.entries(typeof value === "object" ? value : {})
    .slice(0, Array.isArray(value) ? 2 : undefined)
    .flatMap(([key, inner]) => [[...path, key], ...pathsIn(inner, [...path, key])]);

describe.each(["default", "paper"])("a model of the %s preset", (preset) => {
  const { model } = train(demonstrations(2), { preset });
  const text = modelToJson(model);

  test("comes out the same from the same recordings", () => {
    expect(modelToJson(train(demonstrations(2), { preset }).model) === text).toBe(true);
  });

  test("labels exactly alike once saved and loaded", () => {
    const loaded = modelFromJson(JSON.parse(text));
    for (const live of [false, true])
      expect(segment(loaded, run(9), { live })).toEqual(segment(model, run(9), { live }));
  });

  test("with any one part damaged, is refused or still gives numbers", () => {
    const holds = (path, value) => {
      const data = JSON.parse(text);
      path.slice(0, -1).reduce((inner, key) => inner[key], data)[path.at(-1)] = value;
      try {
        const { confidence, guard } = segment(modelFromJson(data), run(9));
        expect([...confidence, ...guard].every(Number.isFinite)).toBe(true);
      } catch (error) {
        expect(error).toBeInstanceOf(DockhandError);
      }
    };
    fc.assert(
      fc.property(
        fc.constantFrom(...pathsIn(JSON.parse(text))),
        fc.constantFrom(undefined, null, -1, 0, 999, "x", []),
        holds,
      ),
      { numRuns: 300 },
    );
  });
});

test("a newer version and another kind of file are told apart", () => {
  expect(() => modelFromJson({ format: "dockhand-task", version: 2 }, "a.json")).toThrow(
    /a\.json .* version 2.*Upgrade/,
  );
  expect(() => modelFromJson({ folds: [] }, "b.json")).toThrow(/b\.json is not a task model/);
});
