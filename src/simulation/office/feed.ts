// The simulated cameras as a robot gets them: late, with frames missing, and mounted a little askew.
import { panTiltCamera } from "../../docking/cameras.ts";
import { DEGREE, type Pose } from "../../docking/geometry.ts";
import type { Aim, CameraName, Frame } from "../../docking/robot.ts";
import { Random } from "../../numeric/random.ts";
import { turnCamera } from "../../vision/camera.ts";
import type { Image } from "../../vision/image.ts";
import type { Scene } from "./renderer.ts";
import type { Rig } from "./rig.ts";
import type { Shape } from "./shapes.ts";

/** All that a frame depends on. */
export interface Moment {
  timeSeconds: number;
  pose: Pose;
  aim: Aim;
  shapes: Shape[];
}

export class Feed {
  private readonly rig: Rig;
  private readonly scene: Scene;
  private readonly random: Random;
  private readonly grain: Random;
  private readonly mountErrors: Record<CameraName, number[]>;
  private readonly underWay: Moment[] = [];
  private readonly drawn: Partial<Record<CameraName, { moment: Moment; image: Image }>> = {};
  /** The newest moment whose frames have arrived. */
  arrived: Moment;

  constructor(rig: Rig, scene: Scene, first: Moment, random: Random) {
    this.rig = rig;
    this.scene = scene;
    this.random = random;
    this.grain = new Random(random.integer(2 ** 32));
    this.arrived = { ...first, timeSeconds: first.timeSeconds - rig.conditions.delaySeconds };
    const error = () => {
      const axis = [random.normal(), random.normal(), random.normal()];
      return axis.map((part) => (part * rig.conditions.mountErrorDegrees * DEGREE) / Math.hypot(...axis));
    };
    this.mountErrors = { omni: error(), panTilt: error() };
  }

  expose(moment: Moment): void {
    const { lostFrames, delaySeconds } = this.rig.conditions;
    if (this.random.next() >= lostFrames) this.underWay.push(moment);
    while (this.underWay[0]?.timeSeconds <= moment.timeSeconds - delaySeconds + 1e-9) {
      [this.arrived] = this.underWay.splice(0, 1);
    }
  }

  /** Drawing is most of a simulation's cost, so it waits until the pixels are asked for. */
  frame(name: CameraName): Frame {
    const moment = this.arrived;
    const draw = () => this.draw(name, moment);
    return {
      timeSeconds: moment.timeSeconds,
      get image() {
        return draw();
      },
    };
  }

  private draw(name: CameraName, moment: Moment): Image {
    const last = this.drawn[name];
    if (last?.moment === moment) return last.image;
    const { omni, settings, forwardLens, renderers } = this.rig;
    const camera = turnCamera(
      name === "omni" ? omni : panTiltCamera(settings, forwardLens, moment.aim),
      this.mountErrors[name],
    );
    const shapes = moment.shapes.filter(({ isGlass }) => !isGlass);
    const image = renderers[name].render({ ...this.scene, shapes }, camera, moment.pose, this.grain);
    this.drawn[name] = { moment, image };
    return image;
  }
}
