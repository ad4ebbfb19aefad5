// The actor-critic of Muse, Weber and Wermter, section 3, which follows Foster, Morris and Dayan (2000).
import type { Random } from "../numeric/random.ts";
import { addScaled, cellCount, createFiring, type Firing, fire, type Grid, weightedSum } from "./place-cells.ts";

/** A weight from each place cell to the critic, and to the neuron of each action. */
export interface ActorCritic {
  grid: Grid;
  critic: Float64Array;
  actors: Float64Array[];
}

export interface LearningRule {
  discount: number;
  criticRate: number;
  actorRate: number;
}

/** A problem with one goal, which is the only place where there is a reward. */
export interface Task<State> {
  /** Where a state lies on the grid. */
  place(state: State): number[];
  move(state: State, action: number): State;
  isGoal(state: State): boolean;
}

/** One move. `after` is missing when it reached the goal. */
export interface Step {
  before: Firing;
  action: number;
  after?: Firing;
}

/** The critic starts at 0, and the actors at random between 0 and 1. */
export function createActorCritic(grid: Grid, actionCount: number, random: Random): ActorCritic {
  const length = cellCount(grid);
  const actors = Array.from({ length: actionCount }, () => Float64Array.from({ length }, () => random.next()));
  return { grid, critic: new Float64Array(length), actors };
}

/** Draws an action with probability in proportion to exp(2 a) (equations 5 and 6). */
export function chooseAction({ actors }: ActorCritic, firing: Firing, random: Random): number {
  const activations = actors.map((weights) => weightedSum(weights, firing));
  const highest = activations.reduce((a, b) => Math.max(a, b));
  const odds = activations.map((activation) => Math.exp(2 * (activation - highest)));
  let draw = random.next() * odds.reduce((a, b) => a + b);
  for (let action = 0; action < odds.length - 1; action++) {
    draw -= odds[action];
    if (draw < 0) return action;
  }
  return odds.length - 1;
}

/**
 * One temporal-difference update (equations 2, 3, 4 and 7).
 * Only the active place cells change, so the cost does not grow with the grid.
 */
export function reinforce({ critic, actors }: ActorCritic, rule: LearningRule, { before, action, after }: Step): void {
  const outcome = after ? rule.discount * weightedSum(critic, after) : 1;
  const surprise = outcome - weightedSum(critic, before);
  addScaled(critic, before, rule.criticRate * surprise);
  addScaled(actors[action], before, rule.actorRate * surprise);
}

export interface EpisodeOptions<State> {
  random: Random;
  mostSteps: number;
  /** Without a rule, nothing is learned. */
  rule?: LearningRule;
  onMove?: (from: State, action: number) => void;
}

/** Returns a player of episodes. Each runs from its start to the goal or to the limit on steps. */
export function episodePlayer<State>(
  network: ActorCritic,
  task: Task<State>,
  { random, mostSteps, rule, onMove }: EpisodeOptions<State>,
): (start: State) => { steps: number; reached: boolean } {
  const { grid } = network;
  const firings = [createFiring(grid), createFiring(grid)];
  return (start) => {
    let state = start;
    let reached = task.isGoal(state);
    let steps = 0;
    fire(grid, task.place(state), firings[0]);
    for (; !reached && steps < mostSteps; steps++) {
      const before = firings[steps % 2];
      const action = chooseAction(network, before, random);
      onMove?.(state, action);
      state = task.move(state, action);
      reached = task.isGoal(state);
      const after = reached ? undefined : fire(grid, task.place(state), firings[(steps + 1) % 2]);
      if (rule) reinforce(network, rule, { before, action, after });
    }
    return { steps, reached };
  };
}
