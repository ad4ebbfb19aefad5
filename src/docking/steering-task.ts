// The policy that steers the last stretch. Its state is the robot's pose in the dock's frame, where the goal is the
// origin and the robot arrives along +x. Its action is the curvature of the path; the speed follows from that.
import {
  act,
  type ContinuousActorCritic,
  type ContinuousTask,
  continuousLearner,
  createContinuous,
  expectedReward,
} from "../learning/continuous.ts";
import { warpedAxis } from "../learning/place-cells.ts";
import type { Random } from "../numeric/random.ts";
import { clamp, quantile, range } from "../numeric/statistics.ts";
import type { OnProgress } from "../progress.ts";
import { DEGREE, type Pose } from "./geometry.ts";
import type { Speeds } from "./robot.ts";
import type { RobotSettings } from "./settings.ts";
import { gapToTable } from "./station.ts";
import { fromWheels, pastDeadBand, roll, toWheels, type Wheels } from "./wheels.ts";

const ALONG = warpedAxis(0.08, 3.2, 11, 0);
const ACROSS = warpedAxis(0.008, 2, 10, 10);
const HEADING = warpedAxis(3 * DEGREE, 2.5, 10, 10);
export const STEERING_GRID = { shape: [ALONG.length, ACROSS.length, HEADING.length], sigma: 0.5 };

const TIGHTEST_PER_METRE = 12;
const BRAKING = 0.4;
/** Errors of these sizes cost the same. */
const AIM = { metres: 0.003, radians: 0.5 * DEGREE };
const COST = { perSecond: 0.25, bending: 0.1, trespass: 4 };
const EPOCHS = 30;
const STATES_PER_EPOCH = 24_000;

/** The actor's output is warped, so that it is fine near straight ahead and can still turn tightly. */
const curvatureOf = (action: number) => (TIGHTEST_PER_METRE * Math.sinh(2 * action)) / Math.sinh(2);

const placeOf = ({ x, y, heading }: Pose, side = 1) => [
  ALONG.cellOf(x),
  ACROSS.cellOf(side * y),
  HEADING.cellOf(side * heading),
];

/** As fast as the limits allow along a curve, and slowly enough to stop at the dock. */
export function speedsAlong(
  { body }: RobotSettings,
  { x }: Pose,
  curvature: number,
  mostMetresPerSecond = Infinity,
): Speeds {
  const stopping = Math.max(Math.sqrt(2 * BRAKING * Math.max(-x - 0.01, 0)), body.slowestMetresPerSecond);
  const turning = (body.topDegreesPerSecond * DEGREE) / Math.abs(curvature);
  const metresPerSecond = Math.min(body.topMetresPerSecond, mostMetresPerSecond, stopping, turning);
  return { metresPerSecond, radiansPerSecond: curvature * metresPerSecond };
}

/** Left and right are alike, so the answer is averaged with that for the mirror image, which cancels any bias. */
export function steer(network: ContinuousActorCritic, pose: Pose): number {
  return curvatureOf((act(network, placeOf(pose)) - act(network, placeOf(pose, -1))) / 2);
}

/** What the critic expects the rest of the approach to cost. */
export function costToGo(network: ContinuousActorCritic, pose: Pose): number {
  return -expectedReward(network, placeOf(pose));
}

/** A pose, and a robot drawn at random: its wheels' gains, its dead band and how late its frames are. */
interface Trial {
  pose: Pose;
  /** Where the robot believes that it is. It has not yet seen the slip of the last `delaySeconds`. */
  belief: Pose;
  gains: Wheels;
  deadBand: number;
  delaySeconds: number;
}

function drive(settings: RobotSettings, trial: Trial, curvature: number) {
  const { pose, gains, deadBand, delaySeconds } = trial;
  const track = settings.body.widthMetres;
  const { metresPerSecond, radiansPerSecond } = speedsAlong(settings, pose, curvature);
  const wheels = pastDeadBand(toWheels(metresPerSecond, radiansPerSecond, track), deadBand);
  const [speed, turn] = fromWheels(wheels, track);
  // A move crosses about half a cell, and the last one ends at the dock.
  const metres = Math.min(0.6 * ALONG.spacingAt(pose.x), 0.3 / Math.abs(curvature), 0.002 - pose.x);
  const seconds = metres / metresPerSecond;
  const next = roll(pose, [wheels[0] * seconds, wheels[1] * seconds], gains, track);
  const unseen = delaySeconds * (turn - (wheels[1] * gains[1] - wheels[0] * gains[0]) / track);
  const isOver = next.x >= 0 || speed === 0;
  const miss = Math.log1p((next.y / AIM.metres) ** 2) + Math.log1p((next.heading / AIM.radians) ** 2);
  const isAstray = Math.abs(next.heading) > 85 * DEGREE || gapToTable(settings, next) < 0;
  const cost =
    COST.perSecond * seconds +
    COST.bending * curvature ** 2 * metres +
    (isOver || isAstray ? miss : 0) +
    (isAstray ? COST.trespass : 0);
  const state = {
    pose: next,
    belief: { x: next.x, y: next.y, heading: next.heading + unseen },
    gains,
    deadBand,
    delaySeconds,
  };
  return { state, reward: -cost, isOver: isOver || isAstray, seconds };
}

function randomTrial({ body }: RobotSettings, pose: Pose, random: Random): Trial {
  // The reckoner takes out most of the slip. This is what it leaves.
  const gains: Wheels = [1 + random.uniform(-0.03, 0.03), 1 + random.uniform(-0.03, 0.03)];
  const deadBand = random.uniform(0, 0.7 * body.slowestMetresPerSecond);
  return { pose, belief: pose, gains, deadBand, delaySeconds: random.uniform(0, 0.4) };
}

/** On the motion model, from starts around the staging place: the 95th percentiles of the errors at the dock. */
export interface SteeringScore {
  epoch: number;
  sideMm: number;
  headingDegrees: number;
}

/** Training starts beside the dock and moves outward, as the values spread. */
export function learnSteering(settings: RobotSettings, random: Random, onProgress?: OnProgress) {
  const network = createContinuous(STEERING_GRID);
  const task: ContinuousTask<Trial> = {
    place: ({ belief }) => placeOf(belief),
    move: (trial, action) => drive(settings, trial, curvatureOf(action)),
  };
  const learn = continuousLearner(network, task);
  const tests = range(100).map(() => {
    const [x, y] = [random.uniform(-0.9, -0.6), random.uniform(-0.25, 0.25)];
    return randomTrial(settings, { x, y, heading: Math.atan2(-y, -x) + random.uniform(-0.2, 0.2) }, random);
  });
  const play = (start: Trial): Pose => {
    for (let trial = start; ; ) {
      const { state, isOver } = drive(settings, trial, steer(network, trial.belief));
      if (isOver) return state.pose;
      trial = state;
    }
  };

  const history = range(EPOCHS + 1).map((epoch): SteeringScore => {
    const share = epoch / EPOCHS;
    const rule = { criticRate: 1 - 0.7 * share, actorRate: 0.25 * 0.03 ** share, exploration: 0.04, lookAhead: 8 };
    for (let i = 0; epoch > 0 && i < STATES_PER_EPOCH; i++) {
      const x = ALONG.valueAt(ALONG.centre * (1 - clamp(2.5 * share, 0.2, 1) * random.next()));
      const [y, heading] = [ACROSS, HEADING].map(({ length, valueAt }) => valueAt(random.uniform(0, length - 1)));
      learn(randomTrial(settings, { x, y, heading }, random), rule);
    }
    onProgress?.("learning to steer", epoch, EPOCHS);
    const ends = tests.map(play);
    const worst = (errors: number[]) => quantile(errors.map(Math.abs), 0.95);
    return {
      epoch,
      sideMm: 1000 * worst(ends.map(({ y }) => y)),
      headingDegrees: worst(ends.map(({ heading }) => heading)) / DEGREE,
    };
  });
  return { network, history };
}
