import type { Random } from "../../numeric/random.ts";
import { DEGREE, distanceBetween, type Point } from "../geometry.ts";
import type { PaperPilot } from "./pilot.ts";
import { clearance, safeTurn } from "./steering.ts";

/** The robot brakes when it has less room than this. */
const BRAKING_METRES = 0.12;
const METRES_BETWEEN_WHIMS = [1.5, 4] as const;

/**
 * Phase I (Muse et al., section 2.1): straight on, with the smallest safe turn at each obstacle, until the landmark is
 * seen. It is ignored for the first `detourMetres`, so that an approach that failed is not repeated from the same spot.
 * Departure: smallest turns alone settle into one lap of the walls, so every few metres it picks a heading at random.
 */
export async function wander(pilot: PaperPilot, random: Random, detourMetres: number): Promise<void> {
  const { settings } = pilot;
  let metres = 0;
  let nextWhim = random.uniform(...METRES_BETWEEN_WHIMS);
  for (;;) {
    const { obstacles, landmark } = await pilot.lookAround();
    if (landmark && metres >= detourMetres) return;

    if (pilot.senses.beamsBroken || pilot.senses.bumped) {
      // A table top looks farther off than it is, since it is not on the floor. Only the beams find it.
      await pilot.stop();
      await pilot.advance(-0.2);
      await turnTowards(pilot, random.uniform(110, 250) * DEGREE);
    } else if (clearance(settings, obstacles, 0) < BRAKING_METRES) {
      await turnTowards(pilot, 0);
    } else if (metres >= nextWhim) {
      nextWhim = metres + random.uniform(...METRES_BETWEEN_WHIMS);
      await turnTowards(pilot, random.uniform(-120, 120) * DEGREE);
    } else {
      const before: Point = pilot.odometry;
      await pilot.step(settings.body.topMetresPerSecond, 0);
      metres += distanceBetween(before, pilot.odometry);
    }
  }
}

/** Turns to the safe heading nearest to `wanted`. Where it is cramped, a shorter run will do; shut in, it waits. */
async function turnTowards(pilot: PaperPilot, wanted: number): Promise<void> {
  await pilot.stop();
  const { obstacles } = await pilot.lookAround();
  const turn =
    safeTurn(pilot.settings, obstacles, wanted) ?? safeTurn(pilot.settings, obstacles, wanted, BRAKING_METRES + 0.03);
  if (turn !== undefined) await pilot.turn(turn);
}
