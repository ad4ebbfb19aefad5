import { type ActorCritic, chooseAction } from "../../learning/actor-critic.ts";
import { fire } from "../../learning/place-cells.ts";
import type { Random } from "../../numeric/random.ts";
import { bearingOf, distanceBetween, fromFrame, lengthOf, type Point } from "../geometry.ts";
import type { PaperPilot } from "./pilot.ts";
import { clearance, gap } from "./steering.ts";
import { TURNS, turningTask } from "./turning-task.ts";

/** Within this distance of the landmark the robot drives straight on. */
const NEAR_METRES = 1;
const CREEP_METRES_PER_SECOND = 0.12;
/** Twice what the longest way round takes. More turns than this in one place means that the policy is no good. */
const MOST_TURNS = 72;

/**
 * Phase II (Muse et al., section 2.2): the network turns the robot until the landmark is ahead, and the robot drives at
 * it until the table breaks the beams. Returns the landmark's place by odometry, or why it gave up.
 * Actions are drawn by equation 6, since the greedy choice can rock left and right for ever.
 * Departure: the paper does not look out for obstacles in this phase.
 */
export async function approach(
  pilot: PaperPilot,
  network: ActorCritic,
  random: Random,
): Promise<Point | "lost" | "blocked"> {
  const { settings } = pilot;
  for (let turns = 0; turns < MOST_TURNS; ) {
    const { landmark, obstacles } = await pilot.lookAround();
    if (!landmark) return "lost";
    const metres = lengthOf(landmark.place);
    const sighting = { bearing: bearingOf(landmark.place), reach: metres / settings.omni.rangeMetres };

    if (!turningTask.isGoal(sighting)) {
      const action = chooseAction(network, fire(network.grid, turningTask.place(sighting)), random);
      if (turns++ === 0) await pilot.stop();
      if (!(await pilot.turn(TURNS[action]))) return "blocked";
    } else if (metres < NEAR_METRES) {
      return creep(pilot, fromFrame(pilot.odometry, landmark.place), metres);
    } else {
      if (clearance(settings, obstacles, 0) < 0.08 || pilot.senses.beamsBroken || pilot.senses.bumped) return "blocked";
      await pilot.step(settings.body.topMetresPerSecond, 0);
      turns = 0;
    }
  }
  return "blocked";
}

/** From the side, a leg of the table can come before its top does. That is an arrival too. */
async function creep(pilot: PaperPilot, landmark: Point, mostMetres: number): Promise<Point | "blocked"> {
  const start = pilot.odometry;
  while (!pilot.senses.beamsBroken) {
    if (pilot.senses.bumped || distanceBetween(start, pilot.odometry) > mostMetres) return "blocked";
    const { obstacles } = await pilot.lookAround();
    if (gap(pilot.settings, obstacles, 1) < 0.12) break;
    await pilot.step(CREEP_METRES_PER_SECOND, 0);
  }
  return landmark;
}
