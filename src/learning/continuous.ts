// The paper's actor-critic, for an action that is a number rather than a choice, as in van Hasselt and Wiering (2007).
// Departure: exploration is in pairs. A little more and a little less of the action meet the same disturbances, and the
// actor moves towards whichever the critic prefers. That takes the luck out of the comparison.
import { clamp } from "../numeric/statistics.ts";
import { addScaled, cellCount, createFiring, type Firing, fire, type Grid, weightedSum } from "./place-cells.ts";

/** A weight from each place cell to the critic, and to the one actor. Actions run from -1 to 1. */
export interface ContinuousActorCritic {
  grid: Grid;
  critic: Float64Array;
  actor: Float64Array;
}

/** `move` must give the same result each time for the same state and action: a state carries its own luck. */
export interface ContinuousTask<State> {
  place(state: State): number[];
  move(state: State, action: number): { state: State; reward: number; isOver: boolean };
}

export interface ContinuousRule {
  criticRate: number;
  actorRate: number;
  exploration: number;
  /** How many moves are played out before the critic is asked. */
  lookAhead: number;
}

export function createContinuous(grid: Grid): ContinuousActorCritic {
  return { grid, critic: new Float64Array(cellCount(grid)), actor: new Float64Array(cellCount(grid)) };
}

/** Rates are made to sum to 1, so that outputs do not ripple from cell to cell. */
function fireEvenly(grid: Grid, place: number[], firing?: Firing): Firing {
  const result = fire(grid, place, firing);
  const { count, rates } = result;
  let total = 0;
  for (let i = 0; i < count; i++) total += rates[i];
  for (let i = 0; i < count; i++) rates[i] /= total;
  return result;
}

export function act({ grid, actor }: ContinuousActorCritic, place: number[], firing?: Firing): number {
  return clamp(weightedSum(actor, fireEvenly(grid, place, firing)), -1, 1);
}

/** The reward that the critic expects from a place onward. */
export function expectedReward({ grid, critic }: ContinuousActorCritic, place: number[]): number {
  return weightedSum(critic, fireEvenly(grid, place));
}

/** Returns the function that learns from one state. */
export function continuousLearner<State>(network: ContinuousActorCritic, task: ContinuousTask<State>) {
  const { grid, critic, actor } = network;
  const [here, ahead] = [createFiring(grid), createFiring(grid)];

  function worth(start: State, first: number, moves: number): number {
    let total = 0;
    for (let [state, action, left] = [start, first, moves]; left > 0; left--) {
      const outcome = task.move(state, clamp(action, -1, 1));
      total += outcome.reward;
      if (outcome.isOver) return total;
      state = outcome.state;
      action = act(network, task.place(state), ahead);
    }
    return total + weightedSum(critic, ahead);
  }

  return (state: State, { criticRate, actorRate, exploration, lookAhead }: ContinuousRule): void => {
    const action = act(network, task.place(state), here);
    const more = worth(state, action + exploration, lookAhead);
    const less = worth(state, action - exploration, lookAhead);
    const surprise = (more + less) / 2 - weightedSum(critic, here);
    addScaled(critic, here, criticRate * surprise);
    const step = actorRate * clamp((more - less) / exploration, -1, 1);
    if (Math.abs(action + step) < 1 || action * step < 0) addScaled(actor, here, step);
  };
}
