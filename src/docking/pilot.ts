import { DEGREE, distanceBetween, type Pose, wrapAngle } from "./geometry.ts";
import { type CameraName, type Frame, type Robot, type Senses, STILL } from "./robot.ts";
import type { RobotSettings } from "./settings.ts";

/** Only the paper's mission wanders. The default one searches, backs off and undocks. */
export type Phase = "wander" | "search" | "approach" | "dock" | "pick" | "back-off" | "undock";

/** These codes are stable. */
export type Failure =
  | "not-found"
  | "lost-landmark"
  | "blocked"
  | "misaligned"
  | "pick-failed"
  | "dropped"
  | "guard-alarm"
  | "not-docked"
  | "already-holding"
  | "timed-out"
  | "cancelled"
  | "stale-frames"
  | "stale-senses"
  | "link-lost";

export interface PilotOptions {
  settings: RobotSettings;
  timeoutSeconds: number;
  signal?: AbortSignal;
  onPhase?: (phase: Phase, seconds: number) => void;
  /** If it returns a promise, the mission waits for it. That is for pacing a simulation. */
  onStep?: (phase: Phase, senses: Senses) => unknown;
}

/** Unwinds whichever phase is under way, and ends the mission. */
export class Halt extends Error {
  readonly outcome: Failure;

  constructor(outcome: Failure) {
    super(outcome);
    this.outcome = outcome;
  }
}

/** The oldest that a frame may be. */
export const STALE_SECONDS = 1;
export const CLOSE_ENOUGH = { metres: 0.002, radians: 0.5 * DEGREE };

/** The phases' hands. Every command passes here, so the speed limits, the deadline and cancel always hold. */
export class Pilot<Options extends PilotOptions = PilotOptions> {
  phase: Phase = "search";
  phaseCount = 0;
  senses: Senses;
  readonly settings: RobotSettings;
  protected readonly robot: Robot;
  protected readonly options: Options;
  private readonly startSeconds: number;

  constructor(robot: Robot, senses: Senses, options: Options) {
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

  enter(phase: Phase): void {
    this.phase = phase;
    this.phaseCount++;
    this.options.onPhase?.(phase, this.seconds);
  }

  /** Drives for one control step. Speeds beyond the limits are cut back together, which keeps the curve. */
  async step(metresPerSecond: number, radiansPerSecond: number): Promise<void> {
    const { topMetresPerSecond, topDegreesPerSecond } = this.settings.body;
    this.checkMayGoOn();
    const within = (speed: number, top: number) => Math.min(Math.abs(speed), top) * Math.sign(speed);
    const share = Math.min(
      1,
      topMetresPerSecond / Math.abs(metresPerSecond),
      (topDegreesPerSecond * DEGREE) / Math.abs(radiansPerSecond),
    );
    await this.robot.drive({
      metresPerSecond: within(share * metresPerSecond, topMetresPerSecond),
      radiansPerSecond: within(share * radiansPerSecond, topDegreesPerSecond * DEGREE),
    });
    this.senses = await this.robot.sense();
    await this.options.onStep?.(this.phase, this.senses);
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

  /** Stops, then works the gripper. True if it holds something afterwards. */
  async grip(closed: boolean): Promise<boolean> {
    await this.stop();
    this.checkMayGoOn();
    await this.robot.grip(closed);
    await this.robot.drive(STILL);
    this.senses = await this.robot.sense();
    return this.senses.holding;
  }

  protected async freshFrame(camera: CameraName): Promise<Frame> {
    const frame = await this.robot.capture(camera);
    if (!(this.senses.timeSeconds - frame.timeSeconds <= STALE_SECONDS)) throw new Halt("stale-frames");
    return frame;
  }

  private checkMayGoOn(): void {
    if (this.options.signal?.aborted) throw new Halt("cancelled");
    if (this.seconds >= this.options.timeoutSeconds) throw new Halt("timed-out");
  }
}
