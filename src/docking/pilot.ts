import { clamp } from "../numeric/statistics.ts";
import { DEGREE, distanceBetween, type Pose, wrapAngle } from "./geometry.ts";
import { type OmniView, omniViewer } from "./omni-view.ts";
import { type Aim, type Robot, type Senses, STILL } from "./robot.ts";
import type { RobotSettings } from "./settings.ts";
import { gap } from "./steering.ts";
import { type TableView, viewTable } from "./table-view.ts";

/** The paper's Phases I, II and III, and the closing of the gripper. */
export type Phase = "wander" | "approach" | "dock" | "pick";

export interface PilotOptions {
  settings: RobotSettings;
  timeoutSeconds: number;
  signal?: AbortSignal;
  onStep?: (phase: Phase, senses: Senses) => void;
  /** The views' pixels last only until the next frame. */
  onOmniView?: (phase: Phase, view: OmniView) => void;
  onTableView?: (view: TableView) => void;
}

/** Unwinds whichever phase is under way. */
export class Halt extends Error {
  readonly outcome: "timed-out" | "cancelled" | "stale-frames";

  constructor(outcome: Halt["outcome"]) {
    super(outcome);
    this.outcome = outcome;
  }
}

const STALE_SECONDS = 1;
/** A move closes this much of what remains of it each second, which a base with ordinary brakes can follow. */
const CLOSING_RATE = 4;
const CLOSE_ENOUGH = { metres: 0.002, radians: 0.5 * DEGREE };
/** The robot stops this short of what it sees in its way. */
const STOPPING_METRES = 0.12;

/** The phases' hands and eyes. Every command passes here, so the speed limits, the deadline and cancel always hold. */
export class Pilot {
  phase: Phase = "wander";
  senses: Senses;
  readonly settings: RobotSettings;
  private readonly robot: Robot;
  private readonly options: PilotOptions;
  private readonly startSeconds: number;
  private viewOmni?: ReturnType<typeof omniViewer>;

  constructor(robot: Robot, senses: Senses, options: PilotOptions) {
    this.robot = robot;
    this.senses = senses;
    this.options = options;
    this.settings = options.settings;
    this.startSeconds = senses.timeSeconds;
  }

  get odometry(): Pose {
    return this.senses.odometry;
  }

  get seconds(): number {
    return this.senses.timeSeconds - this.startSeconds;
  }

  /** Drives for one control step, no faster than the settings allow. */
  async step(metresPerSecond: number, radiansPerSecond: number): Promise<void> {
    const { body } = this.settings;
    const { signal, timeoutSeconds, onStep } = this.options;
    if (signal?.aborted) throw new Halt("cancelled");
    if (this.seconds >= timeoutSeconds) throw new Halt("timed-out");
    const topTurn = body.topDegreesPerSecond * DEGREE;
    await this.robot.drive({
      metresPerSecond: clamp(metresPerSecond, -body.topMetresPerSecond, body.topMetresPerSecond),
      radiansPerSecond: clamp(radiansPerSecond, -topTurn, topTurn),
    });
    this.senses = await this.robot.sense();
    onStep?.(this.phase, this.senses);
  }

  /** Brakes until the wheels are still. */
  async stop(): Promise<void> {
    for (let isMoving = true; isMoving; ) {
      const before = this.odometry;
      await this.step(0, 0);
      const turned = Math.abs(wrapAngle(this.odometry.heading - before.heading));
      isMoving = distanceBetween(before, this.odometry) > CLOSE_ENOUGH.metres || turned > CLOSE_ENOUGH.radians;
    }
  }

  /** Turns on the spot. False if it met something. */
  async turn(radians: number): Promise<boolean> {
    for (let left = wrapAngle(radians); Math.abs(left) > CLOSE_ENOUGH.radians; ) {
      const before = this.odometry.heading;
      await this.step(0, CLOSING_RATE * left + Math.sign(left) * 0.05);
      if (this.senses.bumped) return false;
      left -= wrapAngle(this.odometry.heading - before);
    }
    return true;
  }

  /** Drives straight, backwards if `metres` is negative. False if something seen or felt cut it short. */
  async advance(metres: number): Promise<boolean> {
    const start = this.odometry;
    const direction = Math.sign(metres);
    for (let left = Math.abs(metres); left > CLOSE_ENOUGH.metres; ) {
      const { obstacles } = await this.lookAround();
      if (gap(this.settings, obstacles, direction) < STOPPING_METRES) return false;
      if (direction > 0 && this.senses.beamsBroken) return false;
      await this.step(direction * (CLOSING_RATE * left + 0.02), 0);
      if (this.senses.bumped) return false;
      left = Math.abs(metres) - distanceBetween(start, this.odometry);
    }
    return true;
  }

  async lookAround(): Promise<OmniView> {
    const image = await this.freshImage("omni");
    this.viewOmni ??= omniViewer(this.settings, image);
    const view = this.viewOmni(image);
    this.options.onOmniView?.(this.phase, view);
    return view;
  }

  /** Stops, then points the pan-tilt camera and reads a frame. */
  async lookAtTable(aim: Aim): Promise<TableView> {
    await this.stop();
    await this.robot.aim(aim);
    const view = viewTable(this.settings, await this.freshImage("panTilt"), aim);
    this.options.onTableView?.(view);
    return view;
  }

  /** Stops, then works the gripper. True if it holds something afterwards. */
  async grip(closed: boolean): Promise<boolean> {
    await this.stop();
    await this.robot.grip(closed);
    await this.robot.drive(STILL);
    this.senses = await this.robot.sense();
    return this.senses.holding;
  }

  private async freshImage(camera: Parameters<Robot["capture"]>[0]) {
    const { image, timeSeconds } = await this.robot.capture(camera);
    if (this.senses.timeSeconds - timeSeconds > STALE_SECONDS) throw new Halt("stale-frames");
    return image;
  }
}
