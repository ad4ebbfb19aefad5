// Phase III's network: forward, back, left or right, until the object is between the fingers and the robot is square
// to the table. Muse et al. leave it to Weber et al. (2004), whose state is the object's place in a fixed camera's
// picture and the table's angle. Ours is the same three numbers as a pose, since the camera pans to keep the object
// in view from any angle. That pose is in the dock's frame: the goal is its origin, and the table lies along +x.
import { type ActorCritic, createActorCritic, episodePlayer, type Task } from "../../learning/actor-critic.ts";
import { warpedAxis } from "../../learning/place-cells.ts";
import type { Random } from "../../numeric/random.ts";
import { clamp, mean, range } from "../../numeric/statistics.ts";
import type { OnProgress } from "../../progress.ts";
import { DEGREE, type Pose, travel } from "../geometry.ts";
import type { RobotSettings } from "../settings.ts";

const ALONG = warpedAxis(0.04, 2.5, 9, 2);
const ACROSS = warpedAxis(0.025, 2.2, 10, 10);
const HEADING = warpedAxis(12 * DEGREE, 3.5, 10, 10);
const AXES = [ALONG, ACROSS, HEADING];

export const DOCKING_GRID = { shape: AXES.map(({ length }) => length), sigma: 0.5 };
export const DOCKING_ACTIONS = ["forward", "back", "left", "right"] as const;
/** A docking that takes more moves than this is given up. */
export const MOST_DOCKING_MOVES = 120;

const GOAL = { metres: 0.012, radians: 3 * DEGREE };
const LONGEST_MOVE_METRES = 0.15;
const RULE = { discount: 0.96, criticRate: 0.15, actorRate: 1 };
const EPOCHS = 40;
const EPISODES = { train: 2000, test: 200 };
/** The starts reach the rim of the grid after this share of the epochs. */
const SPREADING_SHARE = 0.5;

/** A straight drive or a turn on the spot. */
export interface Move {
  metres: number;
  radians: number;
}

export function dockingPlace({ x, y, heading }: Pose): number[] {
  return [ALONG.cellOf(x), ACROSS.cellOf(y), HEADING.cellOf(heading)];
}

export function isDocked({ x, y, heading }: Pose): boolean {
  return Math.abs(x) <= GOAL.metres && Math.abs(y) <= GOAL.metres && Math.abs(heading) <= GOAL.radians;
}

/** An action crosses about one cell. It is refused if it would take the body up to the table, or off the grid. */
export function dockingMove(settings: RobotSettings, pose: Pose, action: number): Move | undefined {
  const sign = action % 2 === 0 ? 1 : -1;
  const oneCell = Math.min(
    ALONG.spacingAt(pose.x) / Math.abs(Math.cos(pose.heading)),
    ACROSS.spacingAt(pose.y) / Math.abs(Math.sin(pose.heading)),
    LONGEST_MOVE_METRES,
  );
  const move =
    action < 2
      ? { metres: sign * oneCell, radians: 0 }
      : { metres: 0, radians: sign * HEADING.spacingAt(pose.heading) };
  const next = travel(pose, move.metres, move.radians);
  // The robot does not drive forward with its beams broken, so the network must not count on that.
  if (move.metres > 0 && intoTable(settings, next, settings.body.beamMetres) > -0.005) return undefined;
  const [before, after] = [trespass(settings, pose), trespass(settings, next)];
  return after <= 0 || after < before ? move : undefined;
}

/** Positive where the robot should not be, and larger the further in it is. */
function trespass(settings: RobotSettings, pose: Pose): number {
  const { x, y, heading } = pose;
  // An error in the table's angle matters more the further along its edge the robot is.
  const margin = 0.025 + 0.04 * Math.abs(y);
  return Math.max(intoTable(settings, pose, 0) + margin, -0.7 - x, Math.abs(y) - 1.2, Math.abs(heading) - 105 * DEGREE);
}

/** How far the body's nearest corner is past the table's edge, with the front lengthened by `aheadMetres`. */
function intoTable({ body, object }: RobotSettings, { x, heading }: Pose, aheadMetres: number): number {
  const front = (body.lengthMetres / 2 + aheadMetres) * Math.abs(Math.cos(heading));
  const side = (body.widthMetres / 2) * Math.abs(Math.sin(heading));
  return x + front + side - (body.reachMetres - object.insetMetres);
}

/** The motion model that the network trains on. Moves come out a little long or short, as real ones do. */
function dockingTask(settings: RobotSettings, random: Random): Task<Pose> {
  return {
    place: dockingPlace,
    isGoal: isDocked,
    move(pose, action) {
      const move = dockingMove(settings, pose, action);
      const share = random.uniform(0.85, 1.15);
      return move ? travel(pose, share * move.metres, share * move.radians) : pose;
    },
  };
}

/** On starts from the whole grid: the mean number of moves, and the percentage that docked. */
export interface DockingScore {
  epoch: number;
  steps: number;
  docked: number;
}

/** The only reward is at the dock, so training starts beside it and moves outward as the values spread. */
export function learnDocking(
  settings: RobotSettings,
  random: Random,
  onProgress?: OnProgress,
): { network: ActorCritic; history: DockingScore[] } {
  const network = createActorCritic(DOCKING_GRID, DOCKING_ACTIONS.length, random);
  for (const weights of network.actors) weights.fill(0);
  const task = dockingTask(settings, random);
  const practise = episodePlayer(network, task, { random, mostSteps: MOST_DOCKING_MOVES / 2, rule: RULE });
  const play = episodePlayer(network, task, { random, mostSteps: MOST_DOCKING_MOVES });
  const tests = range(EPISODES.test).map(() => randomStart(settings, random, 1));

  const history = range(EPOCHS + 1).map((epoch) => {
    const spread = clamp(epoch / EPOCHS / SPREADING_SHARE, 0.2, 1);
    for (let i = 0; epoch > 0 && i < EPISODES.train; i++) practise(randomStart(settings, random, spread));
    const results = tests.map(play);
    onProgress?.("learning to dock", epoch, EPOCHS);
    return {
      epoch,
      steps: mean(results.map(({ steps }) => steps)),
      docked: 100 * mean(results.map(({ reached }) => Number(reached))),
    };
  });
  return { network, history };
}

/** Evenly over the cells, out to `spread` of the way from the dock to the rim of the grid. */
function randomStart(settings: RobotSettings, random: Random, spread: number): Pose {
  for (;;) {
    const [x, y, heading] = AXES.map(({ length, centre, valueAt }) =>
      valueAt(centre + spread * (random.uniform(0, length - 1) - centre)),
    );
    if (trespass(settings, { x, y, heading }) <= 0) return { x, y, heading };
  }
}
