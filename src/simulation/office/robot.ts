import { fromFrame, intoFrame, ORIGIN, type Pose } from "../../docking/geometry.ts";
import {
  type Aim,
  type CameraName,
  type Frame,
  type Robot,
  type Senses,
  type Speeds,
  STILL,
} from "../../docking/robot.ts";
import { fromWheels, pastDeadBand, roll, toWheels, type Wheels } from "../../docking/wheels.ts";
import type { Random } from "../../numeric/random.ts";
import { clamp } from "../../numeric/statistics.ts";
import { Feed, type Moment } from "./feed.ts";
import { type Office, solidsOf } from "./office.ts";
import { Person } from "./person.ts";
import type { Rig } from "./rig.ts";
import { sceneOf } from "./scene.ts";
import { type Footprint, laserScan, overlap, type Shape } from "./shapes.ts";

export const STEPS_PER_SECOND = 10;
const METRES_PER_SECOND_SQUARED = 1;
const RADIANS_PER_SECOND_SQUARED = 4;
/** The base stops by itself when commands do. */
const COMMAND_TIMEOUT_SECONDS = 0.5;
/** How far the orange may be from the point between the fingers, along them and across them. */
const GRASP_METRES = { along: 0.03, across: 0.02 };
const GRIP_STEPS = 10;
const AIM_RADIANS_PER_SECOND = 2;
const SHOVE = { x: -0.03, y: 0.1, heading: 0.1 };

export type Fault = "blocked-wheel" | "shove" | "missed" | "dropped";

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
  private readonly feed: Feed;
  private readonly fixtures: Shape[];
  private readonly person?: Person;
  private readonly wheelSlips: number[];
  private readonly faults = new Set<Fault>();
  /** What the camera and the gripper will have done, and at which step. */
  private readonly pending = new Map<"aim" | "grip", { step: number; finish: () => void }>();
  private steps = 0;
  private odometry: Pose = ORIGIN;
  private command = { speeds: STILL, timeSeconds: 0 };
  private aimed: Aim = { panRadians: 0, tiltRadians: 0 };
  private bumped = false;
  private isOrangeOnTable = true;

  constructor(rig: Rig, office: Office, random: Random) {
    this.rig = rig;
    this.office = office;
    this.random = random;
    this.fixtures = solidsOf(office);
    this.person = office.walk && new Person(office.walk);
    this.wheelSlips = [0, 1].map(() => random.normal(0, rig.conditions.slip));
    this.truth = { pose: office.start, speeds: STILL, collided: false, holding: false };
    this.feed = new Feed(rig, sceneOf(office, rig.conditions, random), this.moment, random.fork());
  }

  /** The left wheel jams for good; the robot is pushed aside; the next grip misses; or the next orange falls. */
  suffer(fault: Fault): void {
    this.faults.add(fault);
  }

  async sense(): Promise<Senses> {
    this.step();
    const { timeSeconds, odometry, bumped, truth, solids } = this;
    const { settings, conditions } = this.rig;
    const body = this.bodyAt(truth.pose);
    const { beamMetres } = settings.body;
    const beams = { ...body, ...fromFrame(body, { x: (body.length + beamMetres) / 2, y: 0 }), length: beamMetres };
    const beamsBroken = solids.some(
      (solid) => solid.top >= settings.table.heightMetres && !solid.isGlass && overlap(beams, solid),
    );
    const laser = conditions.hasLaser ? laserScan(truth.pose, solids) : undefined;
    const { holding } = truth;
    if (holding && this.faults.delete("dropped")) truth.holding = false;
    return { timeSeconds, odometry, bumped, beamsBroken, holding, laser };
  }

  async capture(name: CameraName): Promise<Frame> {
    return this.feed.frame(name);
  }

  async drive(speeds: Speeds): Promise<void> {
    this.command = { speeds, timeSeconds: this.timeSeconds };
  }

  async aim(aim: Aim): Promise<void> {
    this.startAiming(aim);
    while (this.feed.arrived.aim !== aim) this.step();
  }

  async grip(closed: boolean): Promise<void> {
    this.startGripping(closed);
    while (this.pending.has("grip")) this.step();
  }

  /** Like `aim`, but the camera gets there as time passes. */
  startAiming(aim: Aim): void {
    const { panRadians, tiltRadians } = this.aimed;
    const radians = Math.max(Math.abs(aim.panRadians - panRadians), Math.abs(aim.tiltRadians - tiltRadians));
    const step = this.steps + Math.ceil((radians / AIM_RADIANS_PER_SECOND) * STEPS_PER_SECOND) - 1;
    const finish = () => {
      this.aimed = aim;
    };
    this.pending.set("aim", { step, finish });
    this.finishDue();
  }

  startGripping(closed: boolean): void {
    this.pending.set("grip", { step: this.steps + GRIP_STEPS, finish: () => this.finishGripping(closed) });
  }

  private finishGripping(closed: boolean): void {
    const { x, y } = intoFrame(this.truth.pose, this.office.orange);
    const isBetween =
      Math.abs(x - this.rig.settings.body.reachMetres) <= GRASP_METRES.along && Math.abs(y) <= GRASP_METRES.across;
    const isThere = this.isOrangeOnTable || this.truth.holding;
    this.truth.holding = closed && isThere && isBetween && !this.faults.delete("missed");
    this.isOrangeOnTable = isThere && !this.truth.holding;
  }

  private get timeSeconds(): number {
    return this.steps / STEPS_PER_SECOND;
  }

  private get solids(): Shape[] {
    return this.person ? [...this.fixtures, this.person.shape] : this.fixtures;
  }

  private get moment(): Moment {
    const shapes = this.isOrangeOnTable ? [...this.solids, this.office.orange] : this.solids;
    return { timeSeconds: this.timeSeconds, pose: this.truth.pose, aim: this.aimed, shapes };
  }

  private finishDue(): void {
    for (const [part, { step, finish }] of this.pending) if (step <= this.steps && this.pending.delete(part)) finish();
  }

  private step(): void {
    const { truth, command, random, faults } = this;
    const { settings, conditions } = this.rig;
    const track = settings.body.widthMetres;
    const asked = this.timeSeconds - command.timeSeconds < COMMAND_TIMEOUT_SECONDS ? command.speeds : STILL;
    const motors = pastDeadBand(
      toWheels(asked.metresPerSecond, asked.radiansPerSecond, track),
      conditions.deadBandMetresPerSecond,
    );
    const [forward, turn] = fromWheels(motors, track);
    const approach = (wanted: number, now: number, perSecond: number) =>
      clamp(wanted, now - perSecond / STEPS_PER_SECOND, now + perSecond / STEPS_PER_SECOND);
    truth.speeds = {
      metresPerSecond: approach(forward, truth.speeds.metresPerSecond, METRES_PER_SECOND_SQUARED),
      radiansPerSecond: approach(turn, truth.speeds.radiansPerSecond, RADIANS_PER_SECOND_SQUARED),
    };
    this.steps++;

    // Odometry counts the wheels' turns, and so knows nothing of slip.
    const wheels = toWheels(
      truth.speeds.metresPerSecond / STEPS_PER_SECOND,
      truth.speeds.radiansPerSecond / STEPS_PER_SECOND,
      track,
    );
    if (faults.has("blocked-wheel")) wheels[0] = 0;
    const gains = this.wheelSlips.map((slip) => 1 + random.normal(slip, conditions.slip)) as Wheels;
    const next = fromFrame(roll(truth.pose, wheels, gains, track), faults.delete("shove") ? SHOVE : ORIGIN);
    const body = this.bodyAt(next);
    this.bumped = this.solids.some((solid) => overlap(body, solid));
    this.odometry = roll(this.odometry, wheels, [1, 1], track);
    if (this.bumped) truth.collided = true;
    else truth.pose = next;
    this.person?.walk(1 / STEPS_PER_SECOND, this.bodyAt(truth.pose));
    this.feed.expose(this.moment);
    this.finishDue();
  }

  private bodyAt(pose: Pose): Footprint {
    const { lengthMetres, widthMetres } = this.rig.settings.body;
    return { ...pose, length: lengthMetres, width: widthMetres };
  }
}
