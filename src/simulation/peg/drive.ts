import { Random } from "../../numeric/random.ts";
import { drawJamDepth, drawStart, JAM_NEWTONS } from "./operator.ts";
import { RATE_HZ, type Reading, Rig } from "./rig.ts";
import type { Controls } from "./scene.ts";

/** The peg-in-hole rig, for a program to drive. The hole is at y = z = 0, and the peg touches the board at x = 0.02. */
export interface PegInHole {
  /** Where the hand is told to be, in metres and radians. Change it between steps. */
  hand: Omit<Controls, "clamp">;
  stepSeconds: number;
  /** Runs one step of physics. */
  step(): Reading;
  dispose(): void;
}

/** With `jams`, the hole seizes the peg part of the way in. */
export async function openPegInHole({ seed, jams }: { seed: number; jams?: boolean }): Promise<PegInHole> {
  const random = new Random(seed);
  const [hand, jamsAt] = [drawStart(random), drawJamDepth(random)];
  const rig = await Rig.create(hand, random.fork());
  return {
    hand,
    stepSeconds: 1 / RATE_HZ,
    step() {
      const isInHole = hand.x > jamsAt && Math.hypot(hand.y, hand.z) < 0.005;
      if (jams && isInHole) hand.clamp = JAM_NEWTONS;
      return rig.step(hand);
    },
    dispose: () => rig.dispose(),
  };
}
