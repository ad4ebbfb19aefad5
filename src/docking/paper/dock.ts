import { type ActorCritic, chooseAction } from "../../learning/actor-critic.ts";
import { fire } from "../../learning/place-cells.ts";
import type { Random } from "../../numeric/random.ts";
import { DEGREE, fromFrame, intoFrame, type Point, type Pose } from "../geometry.ts";
import { dockingMove, dockingPlace, isDocked, MOST_DOCKING_MOVES } from "./docking-task.ts";
import type { PaperPilot } from "./pilot.ts";
import { aimAt } from "./table-view.ts";

/** The beams stop the robot too close to turn, so it first goes back a little of the way that it came. */
const BACKING_METRES = 0.12;
const SEARCH_PANS = [0, 30 * DEGREE, -30 * DEGREE];

/**
 * Phase III (Muse et al., section 2.3): the table's edge gives the robot's angle, the object gives its place, and the
 * second network moves it until the object is between the fingers. True if it got there.
 * Departure: the paper plans one picture and odometry after that. This looks again after every move.
 */
export async function dock(pilot: PaperPilot, network: ActorCritic, random: Random, landmark: Point): Promise<boolean> {
  await pilot.stop();
  await pilot.advance(-BACKING_METRES);
  let object = landmark;
  let pose: Pose | undefined;
  for (let moves = 0; moves < MOST_DOCKING_MOVES; moves++) {
    if (!pose) {
      const seen = await locate(pilot, object);
      if (!seen) return false;
      ({ object, pose } = seen);
    }
    if (isDocked(pose)) return true;
    const action = chooseAction(network, fire(network.grid, dockingPlace(pose)), random);
    const move = dockingMove(pilot.settings, pose, action);
    if (!move) continue;
    await (move.metres === 0 ? pilot.turn(move.radians) : pilot.advance(move.metres));
    if (pilot.senses.bumped) return false;
    pose = undefined;
  }
  return false;
}

/** Looks where the object should be, then to each side. Gives its place by odometry, and the robot's pose at the dock. */
async function locate(pilot: PaperPilot, expected: Point): Promise<{ object: Point; pose: Pose } | undefined> {
  let guess = expected;
  for (const pan of SEARCH_PANS) {
    const aim = aimAt(pilot.settings, intoFrame(pilot.odometry, guess));
    let view = await pilot.lookAtTable({ ...aim, panRadians: aim.panRadians + pan });
    if (!view.object) continue;
    // Far from the middle of the picture, the object and the edge beside it may be cut off.
    const { blob, place } = view.object;
    const { width, height } = view.image;
    if (Math.hypot(blob.centre.x - width / 2, blob.centre.y - height / 2) > height / 4) {
      view = await pilot.lookAtTable(aimAt(pilot.settings, place));
    }
    guess = fromFrame(pilot.odometry, view.object?.place ?? place);
    if (view.dock) return { object: guess, pose: intoFrame(view.dock, { x: 0, y: 0 }) };
  }
  return undefined;
}
