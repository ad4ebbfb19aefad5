import { panTiltCamera } from "../../docking/cameras.ts";
import { fromFrame, intoFrame, type Pose, travel } from "../../docking/geometry.ts";
import {
  type Aim,
  type CameraName,
  type Frame,
  type Robot,
  type Senses,
  type Speeds,
  STILL,
} from "../../docking/robot.ts";
import type { Random } from "../../numeric/random.ts";
import { clamp } from "../../numeric/statistics.ts";
import { type Office, solidsOf } from "./office.ts";
import type { Scene } from "./renderer.ts";
import { FRAME, type Rig } from "./rig.ts";
import { sceneOf } from "./scene.ts";
import { type Footprint, overlap, type Shape } from "./shapes.ts";

const STEPS_PER_SECOND = 10;
const METRES_PER_SECOND_SQUARED = 1;
const RADIANS_PER_SECOND_SQUARED = 4;
/** The base stops by itself when commands do. */
const COMMAND_TIMEOUT_SECONDS = 0.5;
/** How far the orange may be from the point between the fingers, along them and across them. */
const GRASP_METRES = { along: 0.03, across: 0.02 };
const GRIP_STEPS = 10;
const AIM_RADIANS_PER_SECOND = 2;

/** What really happened. It is for scoring and drawing, and is no part of the Robot interface. */
export interface Truth {
  pose: Pose;
  speeds: Speeds;
  collided: boolean;
  holding: boolean;
}

/** A differential-drive robot in an office. Time passes only while it is waited on. */
export class SimulatedRobot implements Robot {
  readonly truth: Truth;
  private readonly rig: Rig;
  private readonly office: Office;
  private readonly random: Random;
  private readonly scene: Scene;
  private readonly solids: Shape[];
  private readonly wheelSlips: number[];
  private steps = 0;
  private odometry: Pose = { x: 0, y: 0, heading: 0 };
  private command = { speeds: STILL, timeSeconds: 0 };
  private aimed: Aim = { panRadians: 0, tiltRadians: 0 };
  private bumped = false;

  constructor(rig: Rig, office: Office, random: Random) {
    this.rig = rig;
    this.office = office;
    this.random = random;
    this.scene = sceneOf(office, rig.conditions.lightVariation, random);
    this.solids = solidsOf(office);
    this.wheelSlips = [0, 1].map(() => random.normal(0, rig.conditions.slip));
    this.truth = { pose: office.start, speeds: STILL, collided: false, holding: false };
  }

  private get timeSeconds(): number {
    return this.steps / STEPS_PER_SECOND;
  }

  async sense(): Promise<Senses> {
    this.step();
    const { timeSeconds, odometry, bumped, truth } = this;
    const body = this.bodyAt(truth.pose);
    const { beamMetres } = this.rig.settings.body;
    const beams = { ...body, ...fromFrame(body, { x: (body.length + beamMetres) / 2, y: 0 }), length: beamMetres };
    const tableHeight = this.rig.settings.table.heightMetres;
    const beamsBroken = this.solids.some((solid) => solid.top >= tableHeight && overlap(beams, solid));
    return { timeSeconds, odometry, bumped, beamsBroken, holding: truth.holding };
  }

  async capture(name: CameraName): Promise<Frame> {
    const { omni, settings, renderers } = this.rig;
    const camera = name === "omni" ? omni : panTiltCamera(settings, FRAME, this.aimed);
    const image = renderers[name].render(this.scene, camera, this.truth.pose, this.random);
    return { image, timeSeconds: this.timeSeconds };
  }

  async drive(speeds: Speeds): Promise<void> {
    this.command = { speeds, timeSeconds: this.timeSeconds };
  }

  async aim(aim: Aim): Promise<void> {
    const { panRadians, tiltRadians } = this.aimed;
    const radians = Math.max(Math.abs(aim.panRadians - panRadians), Math.abs(aim.tiltRadians - tiltRadians));
    this.wait(Math.ceil((radians / AIM_RADIANS_PER_SECOND) * STEPS_PER_SECOND));
    this.aimed = aim;
  }

  async grip(closed: boolean): Promise<void> {
    this.wait(GRIP_STEPS);
    const { x, y } = intoFrame(this.truth.pose, this.office.orange);
    const along = x - this.rig.settings.body.reachMetres;
    this.truth.holding = closed && Math.abs(along) <= GRASP_METRES.along && Math.abs(y) <= GRASP_METRES.across;
    this.scene.shapes = this.truth.holding ? this.solids : [...this.solids, this.office.orange];
  }

  private wait(steps: number): void {
    for (let i = 0; i < steps; i++) this.step();
  }

  private step(): void {
    const { truth, command, rig, random } = this;
    const wanted = this.timeSeconds - command.timeSeconds < COMMAND_TIMEOUT_SECONDS ? command.speeds : STILL;
    const approach = (key: keyof Speeds, perSecond: number) =>
      clamp(
        wanted[key],
        truth.speeds[key] - perSecond / STEPS_PER_SECOND,
        truth.speeds[key] + perSecond / STEPS_PER_SECOND,
      );
    truth.speeds = {
      metresPerSecond: approach("metresPerSecond", METRES_PER_SECOND_SQUARED),
      radiansPerSecond: approach("radiansPerSecond", RADIANS_PER_SECOND_SQUARED),
    };
    this.steps++;

    // Odometry counts the wheels' turns, and so knows nothing of slip.
    const metres = truth.speeds.metresPerSecond / STEPS_PER_SECOND;
    const radians = truth.speeds.radiansPerSecond / STEPS_PER_SECOND;
    const track = rig.settings.body.widthMetres;
    const [left, right] = [-1, 1].map(
      (side, i) =>
        (metres + (side * radians * track) / 2) * (1 + random.normal(this.wheelSlips[i], rig.conditions.slip)),
    );
    const next = travel(truth.pose, (left + right) / 2, (right - left) / track);
    const body = this.bodyAt(next);
    this.bumped = this.solids.some((solid) => overlap(body, solid));
    this.odometry = travel(this.odometry, metres, radians);
    if (this.bumped) truth.collided = true;
    else truth.pose = next;
  }

  private bodyAt(pose: Pose): Footprint {
    const { lengthMetres, widthMetres } = this.rig.settings.body;
    return { ...pose, length: lengthMetres, width: widthMetres };
  }
}
