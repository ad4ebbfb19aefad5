import fc from "fast-check";
import { expect, test } from "vitest";
import { chooseAction, createActorCritic, reinforce } from "../../src/learning/actor-critic.ts";
import { fire } from "../../src/learning/place-cells.ts";
import { Random } from "../../src/numeric/random.ts";
import { mean, range } from "../../src/numeric/statistics.ts";

const grid = { shape: [7, 9], sigma: 0.75 };

test("place cells fire by equation 1, and those left out are nearly silent", () => {
  const upTo = (max) => fc.double({ min: 0, max, noNaN: true });
  fc.assert(
    fc.property(upTo(6), upTo(8), (row, column) => {
      const { count, cells, rates } = fire(grid, [row, column]);
      for (const cell of range(63)) {
        const exact = Math.exp(-((Math.floor(cell / 9) - row) ** 2 + ((cell % 9) - column) ** 2) / (2 * 0.75 ** 2));
        const i = cells.subarray(0, count).indexOf(cell);
        if (i < 0) expect(exact).toBeLessThan(0.012);
        else expect(rates[i]).toBeCloseTo(exact, 12);
      }
    }),
  );
});

test("actions are drawn by equation 6", () => {
  const random = new Random(1);
  const network = { actors: [Float64Array.of(500), Float64Array.of(500.5)] };
  const firing = fire({ shape: [1], sigma: 1 }, [0]);
  expect(mean(range(40_000).map(() => chooseAction(network, firing, random)))).toBeCloseTo(Math.E / (1 + Math.E), 2);
});

test("a reward raises the critic and the chosen actor, and leaves the other actor", () => {
  const network = createActorCritic(grid, 2, new Random(1));
  const [chosen, other] = network.actors.map((weights) => weights.slice());
  reinforce(network, { discount: 0.7, criticRate: 0.1, actorRate: 0.4 }, { before: fire(grid, [2, 3]), action: 0 });
  expect(network.critic[21]).toBeCloseTo(0.1);
  expect(network.actors[0][21] - chosen[21]).toBeCloseTo(0.4);
  expect(network.actors[1]).toEqual(other);
});
