import { Random } from "../../numeric/random.ts";
import type { PaperPolicy } from "../policy.ts";
import { approach } from "./approach.ts";
import { dock } from "./dock.ts";
import type { PaperPilot } from "./pilot.ts";
import { wander } from "./wander.ts";

/** How far the robot wanders before it heeds the landmark again. */
const DETOUR_METRES = { lost: 0.15, blocked: 0.8 };

/** The paper's figure 3. Whatever goes wrong, the robot goes back to wandering. */
export async function fetchObject(pilot: PaperPilot, policy: PaperPolicy, seed: number): Promise<void> {
  const random = new Random(seed);
  for (let detourMetres = 0; ; ) {
    pilot.enter("wander");
    await wander(pilot, random, detourMetres);

    pilot.enter("approach");
    const arrival = await approach(pilot, policy.turning, random);
    detourMetres = DETOUR_METRES[arrival === "lost" ? "lost" : "blocked"];
    if (typeof arrival === "string") continue;

    pilot.enter("dock");
    if (await dock(pilot, policy.docking, random, arrival)) {
      pilot.enter("pick");
      if (await pilot.grip(true)) return;
      await pilot.grip(false);
    }
    await pilot.advance(-0.2);
  }
}
