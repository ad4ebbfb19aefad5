// Phase II's network: which way to turn so that the landmark comes ahead (Muse et al., sections 3 and 4).
import { type ActorCritic, createActorCritic, episodePlayer, type Task } from "../../learning/actor-critic.ts";
import type { Random } from "../../numeric/random.ts";
import { mean, range } from "../../numeric/statistics.ts";
import type { OnProgress } from "../../progress.ts";
import { DEGREE, wrapAngle } from "../geometry.ts";

/** Where the landmark is seen. `reach` is its distance as a share of the camera's range. */
export interface Sighting {
  bearing: number;
  reach: number;
}

export const TURNING_GRID = { shape: [50, 50], sigma: 0.75 };
/** The two actions: left and right. */
export const TURNS = [10 * DEGREE, -10 * DEGREE];

const AHEAD = 10 * DEGREE;
const RULE = { discount: 0.7, criticRate: 0.1, actorRate: 1.5 };
const SAMPLES = { train: 1000, test: 500 };
const NEAREST_REACH = 0.15;
/** An untrained network can shut itself in between two cells that point at each other. */
const MOST_STEPS = 2000;

export const turningTask: Task<Sighting> = {
  // Row and column in the mirrored picture: ahead is up, and the robot's left is on the right.
  place: ({ bearing, reach }) => [24.5 * (1 - reach * Math.cos(bearing)), 24.5 * (1 + reach * Math.sin(bearing))],
  move: ({ bearing, reach }, action) => ({ bearing: wrapAngle(bearing - TURNS[action]), reach }),
  isGoal: ({ bearing }) => Math.abs(bearing) <= AHEAD,
};

/** The mean number of steps to the goal, and the percentage of moves that went the shorter way round. */
export interface TurningScore {
  steps: number;
  correct: number;
}

export interface TurningHistory {
  /** Epoch 0 is the untrained network. */
  epochs: { epoch: number; train: TurningScore; test: TurningScore }[];
  /** The critic's weights at the moments of the paper's figure 9. */
  critics: { samples: number; weights: Float64Array }[];
}

export function learnTurning(
  random: Random,
  epochCount: number,
  onProgress?: OnProgress,
): { network: ActorCritic; history: TurningHistory } {
  const network = createActorCritic(TURNING_GRID, TURNS.length, random);
  const [train, test] = [SAMPLES.train, SAMPLES.test].map((count) => range(count).map(() => randomSighting(random)));
  const practise = episodePlayer(network, turningTask, { random: random.fork(), mostSteps: MOST_STEPS, rule: RULE });
  const history: TurningHistory = { epochs: [], critics: [] };
  let samples = 0;
  const keepCritic = () => history.critics.push({ samples, weights: network.critic.slice() });

  keepCritic();
  for (let epoch = 0; epoch <= epochCount; epoch++) {
    for (const start of epoch > 0 ? train : []) {
      const { steps, reached } = practise(start);
      // A sample that starts at the goal, or never gets there, leaves the critic blank.
      const isFirstLesson = history.critics.length === 1 && reached && steps > 0;
      if (++samples === 500 || isFirstLesson) keepCritic();
    }
    history.epochs.push({ epoch, train: score(network, train, random), test: score(network, test, random) });
    onProgress?.("learning to face the landmark", epoch, epochCount);
  }
  keepCritic();
  return { network, history };
}

/** Evenly over the floor that the camera sees. */
function randomSighting(random: Random): Sighting {
  return { bearing: random.uniform(-Math.PI, Math.PI), reach: Math.sqrt(random.uniform(NEAREST_REACH ** 2, 1)) };
}

/** Actions are drawn by equation 6, as in training, but nothing is learned. */
function score(network: ActorCritic, samples: Sighting[], random: Random): TurningScore {
  let [moves, correct] = [0, 0];
  const onMove = ({ bearing }: Sighting, action: number) => {
    moves++;
    if (bearing * TURNS[action] > 0) correct++;
  };
  const play = episodePlayer(network, turningTask, { random, mostSteps: MOST_STEPS, onMove });
  return { steps: mean(samples.map((start) => play(start).steps)), correct: (100 * correct) / moves };
}
