import type { MainModule, MjData, MjModel } from "@mujoco/mujoco";
import type { Random } from "../../numeric/random.ts";
import { ACTUATORS, type Controls, sceneXml } from "./scene.ts";

export const RATE_HZ = 100;
export const CHANNELS = ["fx", "fy", "fz", "tx", "ty", "tz", "jaw", "grip"] as const;
/** Newtons, newton-metres, and the jaws' opening in millimetres. Pushing into the board makes fx positive. */
export type Reading = Record<(typeof CHANNELS)[number], number>;

const PHYSICS_STEPS = 10;
const NOISE: Reading = { fx: 0.15, fy: 0.15, fz: 0.15, tx: 0.003, ty: 0.003, tz: 0.003, jaw: 0.02, grip: 0.1 };

let loading: Promise<MainModule> | undefined;

/** The physics and its sensors. Call `dispose` when done: MuJoCo's memory is not collected. */
export class Rig {
  private readonly mujoco: MainModule;
  private readonly model: MjModel;
  private readonly data: MjData;
  private readonly random: Random;
  private tare = [0, 0, 0, 0, 0, 0];

  static async create(controls: Controls, random: Random): Promise<Rig> {
    loading ??= import("@mujoco/mujoco").then(({ default: load }) => load());
    return new Rig(await loading, controls, random);
  }

  private constructor(mujoco: MainModule, controls: Controls, random: Random) {
    this.mujoco = mujoco;
    this.random = random;
    this.model = mujoco.MjModel.from_xml_string(sceneXml(random.uniform(9, 14), controls.y));
    this.data = new mujoco.MjData(this.model);
    for (let i = 0; i < RATE_HZ / 2; i++) this.advance(controls);
    // Zeroed with the peg in hand, and not perfectly.
    this.tare = this.advance(controls)
      .slice(0, 6)
      .map((value, c) => value + random.normal(0, NOISE[CHANNELS[c]]));
  }

  /** Runs one sample's worth of physics. */
  step(controls: Controls): Reading {
    const sensed = this.advance(controls);
    const exact = [...this.tare.map((zero, c) => sensed[c] - zero), 16 + 2000 * sensed[6], Math.max(0, -sensed[7] / 2)];
    return Object.fromEntries(CHANNELS.map((name, c) => [name, this.random.normal(exact[c], NOISE[name])])) as Reading;
  }

  dispose(): void {
    this.data.delete();
    this.model.delete();
  }

  /** The sensors' means over the sample, as an anti-aliasing filter would give them. */
  private advance(controls: Controls): number[] {
    this.data.ctrl.set(ACTUATORS.map((name) => controls[name]));
    const means = CHANNELS.map(() => 0);
    for (let i = 0; i < PHYSICS_STEPS; i++) {
      this.mujoco.mj_step(this.model, this.data);
      const sensed = this.data.sensordata;
      for (let c = 0; c < means.length; c++) means[c] += sensed[c] / PHYSICS_STEPS;
    }
    return means;
  }
}
