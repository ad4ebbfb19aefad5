/** The Robot interface over topics. It moves only while every input is fresh, whatever the mission asks for. */
import { setTimeout as sleep } from "node:timers/promises";
import { DEGREE } from "../../docking/geometry.ts";
import { type Failure, Halt } from "../../docking/pilot.ts";
import {
  type Aim,
  type CameraName,
  type Frame,
  type Robot,
  type Senses,
  type Speeds,
  STILL,
} from "../../docking/robot.ts";
import { type RobotSettings, usesForwardCamera } from "../../docking/settings.ts";
import { clamp } from "../../numeric/statistics.ts";
import type { Link, Publish } from "../link.ts";
import { headerAt, wallSeconds } from "../messages.ts";
import { Sensors, type Wanted } from "./sensors.ts";

export const TWIST_TYPES = ["geometry_msgs/Twist", "geometry_msgs/TwistStamped"];

export interface RosRobotOptions {
  /** Sends nothing to the wheels or the gripper. The camera is still aimed, or it could not see. */
  dryRun?: boolean;
  signal?: AbortSignal;
  /** Called with what the mission asks for, even in a dry run, and the mission's time. */
  onDrive?: (speeds: Speeds, seconds: number) => void;
  /** Called with the cause when the robot is held still. */
  onHold?: (cause: string, seconds: number) => void;
}

/** A little under a tenth of a second, so that odometry at just that rate gives a step for each message. */
const STEP_SECONDS = 0.09;
const WATCH_SECONDS = 0.02;
/** How long the robot is held for an input to come back, before the mission ends. */
const HOLD_SECONDS = 1;
/** Zero speed is sent this often at the end, since ROS 2 may drop a message. */
const LAST_STOPS = 3;
/** How long a lost link is given to come back and carry them. */
const RECONNECTING_SECONDS = 2;

export class RosRobot implements Robot {
  /** With the lens that the camera reports, once `prepare` is done. */
  settings: RobotSettings;
  private readonly link: Link;
  private readonly options: RosRobotOptions;
  private readonly sensors: Sensors;
  private readonly outputs: Partial<Record<string, Publish>> = {};
  private watch?: NodeJS.Timeout;
  private wake = () => {};
  /** Once set, nothing but zero speed is sent again. */
  private ending?: unknown;
  private sent = { isMoving: false, atSeconds: -Infinity };
  private startSeconds?: number;
  private heldSince?: number;
  private stepSeconds = -Infinity;

  constructor(link: Link, settings: RobotSettings, options: RosRobotOptions = {}) {
    this.link = link;
    this.settings = settings;
    this.options = options;
    this.sensors = new Sensors(link, settings, () => this.wake());
    link.failure.catch((error) => this.end(error));
    link.onChange = (trouble) => trouble && this.halt("link-lost", `lost ${link.place}: ${trouble}`);
    const cancel = () => this.end(new Halt("cancelled"));
    link.subscribe(`${settings.ros.status}/cancel`, { type: "std_msgs/Empty", onMessage: cancel });
    options.signal?.addEventListener("abort", cancel);
    if (options.signal?.aborted) cancel();
  }

  /** Checks every input and output. Nothing is sent before it is done. */
  async prepare(): Promise<void> {
    const { ros, station, panTilt } = this.settings;
    const twists = ros.stamped === undefined ? TWIST_TYPES : [TWIST_TYPES[Number(ros.stamped)]];
    const outputs: Wanted[] = [{ key: "speeds", topic: ros.speeds, types: twists }];
    if (station.task === "pick") outputs.push({ key: "gripper", topic: ros.gripper, types: ["std_msgs/Bool"] });
    if (usesForwardCamera(this.settings) && !panTilt.fixed)
      outputs.push({ key: "aim", topic: ros.aim, types: ["sensor_msgs/JointState"] });
    const { types, settings } = await this.sensors.ready(outputs, () => this.checkMayGoOn());
    this.settings = settings;
    for (const { key, topic } of outputs) {
      if (this.options.dryRun && key !== "aim") continue;
      this.outputs[key] = await this.link.advertise(topic, { type: `${types.get(topic)}` });
    }
    // After a long computation, whatever has arrived meanwhile is read first.
    this.watch = setInterval(() => setImmediate(() => this.check()), 1000 * WATCH_SECONDS);
  }

  async sense(): Promise<Senses> {
    await this.until(() => this.sensors.timeSeconds >= this.stepSeconds + STEP_SECONDS);
    this.stepSeconds = this.sensors.timeSeconds;
    this.startSeconds ??= this.stepSeconds;
    return this.sensors.senses();
  }

  capture(camera: CameraName): Promise<Frame> {
    return this.sensors.frame(camera);
  }

  async drive(speeds: Speeds): Promise<void> {
    if (!Number.isFinite(speeds.metresPerSecond + speeds.radiansPerSecond))
      this.end(new RangeError(`Speeds must be numbers: ${speeds.metresPerSecond}, ${speeds.radiansPerSecond}.`));
    this.options.onDrive?.(speeds, this.seconds);
    this.send(this.mayMove ? speeds : STILL);
  }

  async aim(aim: Aim): Promise<void> {
    const { sensors, settings } = this;
    sensors.aimed = { aim, sinceSeconds: Infinity };
    const command = { name: settings.ros.aimJoints, position: [aim.panRadians, aim.tiltRadians] };
    await this.repeat(settings.ros.aimSeconds, () =>
      this.outputs.aim?.({ header: headerAt(sensors.nowSeconds), ...command }),
    );
    const since = sensors.timeSeconds;
    sensors.aimed.sinceSeconds = since;
    await this.until(() => sensors.frameSeconds("panTilt") >= since || sensors.timeSeconds > since + 2 * HOLD_SECONDS);
  }

  grip(closed: boolean): Promise<void> {
    return this.repeat(this.settings.ros.gripSeconds, () => this.outputs.gripper?.({ data: closed }));
  }

  /** Stops for good. */
  async release(): Promise<void> {
    clearInterval(this.watch);
    this.ending ??= new Halt("cancelled");
    const until = wallSeconds() + RECONNECTING_SECONDS;
    while (this.outputs.speeds && !this.link.isUp && wallSeconds() < until) await sleep(50);
    for (let i = 0; i < LAST_STOPS && this.outputs.speeds; i++) {
      this.send(STILL);
      await sleep(50);
    }
  }

  private get seconds(): number {
    return this.startSeconds === undefined ? 0 : this.sensors.timeSeconds - this.startSeconds;
  }

  private get mayMove(): boolean {
    return this.ending === undefined && !this.sensors.inputs.some(({ isStale }) => isStale);
  }

  /** Stands still for so long. The command is repeated, since its subscriber may only just be connecting. */
  private async repeat(seconds: number, command: () => void): Promise<void> {
    const { sensors } = this;
    const end = sensors.timeSeconds + seconds;
    do {
      this.checkMayGoOn();
      this.send(STILL);
      command();
      const next = sensors.timeSeconds + STEP_SECONDS;
      await this.until(() => sensors.timeSeconds >= next);
    } while (sensors.timeSeconds < end);
  }

  private async until(isDone: () => boolean): Promise<void> {
    for (this.checkMayGoOn(); !(this.mayMove && isDone()); this.checkMayGoOn()) {
      await new Promise<void>((resolve) => {
        this.wake = resolve;
      });
    }
  }

  private checkMayGoOn(): void {
    if (this.ending !== undefined) throw this.ending;
  }

  private check(): void {
    const stale = this.sensors.inputs.filter(({ isStale }) => isStale);
    this.wake();
    if (stale.length === 0 || this.ending !== undefined) {
      this.heldSince = undefined;
      return;
    }
    if (this.sent.isMoving || wallSeconds() - this.sent.atSeconds > STEP_SECONDS) this.send(STILL);
    const topics = stale.map(({ need }) => need.topic).join(", ");
    if (this.heldSince === undefined) this.options.onHold?.(`nothing new on ${topics}`, this.seconds);
    this.heldSince ??= wallSeconds();
    if (wallSeconds() - this.heldSince > HOLD_SECONDS)
      this.halt(stale[0].need.failure, `${stale[0].need.topic} ${stale[0].trouble}`);
  }

  private halt(outcome: Failure, cause: string): void {
    const isNews = this.ending === undefined;
    this.end(new Halt(outcome));
    if (isNews) this.options.onHold?.(cause, this.seconds);
  }

  private end(cause: unknown): void {
    this.ending ??= cause;
    this.send(STILL);
    this.wake();
  }

  private send({ metresPerSecond, radiansPerSecond }: Speeds): void {
    const { topMetresPerSecond: fastest, topDegreesPerSecond } = this.settings.body;
    const sharpest = topDegreesPerSecond * DEGREE;
    const twist = {
      linear: { x: clamp(metresPerSecond, -fastest, fastest) },
      angular: { z: clamp(radiansPerSecond, -sharpest, sharpest) },
    };
    // The link keeps the fields that the topic's type has. A base ignores a stamped command that is old by its own clock.
    this.outputs.speeds?.({ ...twist, twist, header: headerAt(this.sensors.nowSeconds, this.sensors.baseFrame) });
    this.sent = { isMoving: metresPerSecond !== 0 || radiansPerSecond !== 0, atSeconds: wallSeconds() };
  }
}
