// The default mission's pilot. After every step it looks, and before every move it checks the way.
import { clamp } from "../numeric/statistics.ts";
import { checkSize, type Eye, openEye } from "./eye.ts";
import { distanceBetween, fromFrame, type Pose } from "./geometry.ts";
import { Perception, type View } from "./perception.ts";
import { type Phase, Pilot, type PilotOptions } from "./pilot.ts";
import { type Aim, type CameraName, type Frame, type Robot, type Senses, STILL } from "./robot.ts";
import { gapAround, hasSeenBehind, keepsClear } from "./safety.ts";
import { Vitals, type VitalsOptions } from "./vitals.ts";
import { fromWheels, toWheels } from "./wheels.ts";

export interface DriverOptions extends PilotOptions, VitalsOptions {
  onView?: (phase: Phase, view: View) => void;
}

/** The room is read at most this often. */
const ROOM_SECONDS = 0.19;
/** With no new frame for this long, the robot holds still. */
const BLIND_SECONDS = 0.35;
const NEAR_METRES = 1.2;

export class Driver extends Pilot<DriverOptions> {
  readonly perception: Perception;
  readonly vitals: Vitals;
  /** While set, the forward camera reads the object and the table's edge. */
  watchesTable = false;
  hasLookedRound = false;
  private aimed: Aim = { panRadians: 0, tiltRadians: 0 };
  private readonly eyes = new Map<number | "omni", Eye>();
  private readonly readSeconds = { room: -Infinity, table: -Infinity };
  private newest = { frameSeconds: -Infinity, arrivalSeconds: -Infinity };
  private lastDirection = 1;

  constructor(robot: Robot, senses: Senses, options: DriverOptions) {
    super(robot, senses, options);
    this.perception = new Perception(options.settings, senses);
    this.vitals = new Vitals(options, senses);
  }

  get pose(): Pose {
    return this.perception.reckoner.pose;
  }

  /** From the body to the nearest obstacle. */
  get gapMetres(): number {
    return gapAround(this.settings, this.pose, this.perception.obstacles);
  }

  override async step(metresPerSecond: number, radiansPerSecond: number): Promise<void> {
    await super.step(metresPerSecond, radiansPerSecond);
    this.perception.feel(this.senses);
    if (this.senses.bumped) this.noteBump();
    await this.look();
    this.vitals.take(this, { metresPerSecond, radiansPerSecond });
  }

  override async grip(closed: boolean): Promise<boolean> {
    const isHolding = await super.grip(closed);
    this.vitals.isGripping = closed;
    this.vitals.hasHeld ||= isHolding;
    return isHolding;
  }

  /** Drives for one step, more slowly if that is safe. If nothing is, it stands still and returns false. */
  async move(metresPerSecond: number, radiansPerSecond: number): Promise<boolean> {
    const { settings, pose, perception, senses } = this;
    const { widthMetres: track, slowestMetresPerSecond } = settings.body;
    const near = perception.obstacles.filter(
      (point) => distanceBetween(point, pose) < NEAR_METRES + Math.abs(metresPerSecond),
    );
    const mayMove =
      senses.timeSeconds - this.newest.arrivalSeconds < BLIND_SECONDS &&
      !(metresPerSecond > 0 && senses.beamsBroken) &&
      (metresPerSecond >= 0 || hasSeenBehind(settings, pose, perception.surroundings));
    const wheels = toWheels(metresPerSecond, radiansPerSecond, track);
    const least = slowestMetresPerSecond / Math.max(...wheels.map(Math.abs));
    const shares = mayMove && least < Infinity ? [1, 0.5, 0].map((share) => Math.max(share, least)) : [];
    const share = shares.find((share) =>
      keepsClear(
        settings,
        pose,
        { metresPerSecond: share * metresPerSecond, radiansPerSecond: share * radiansPerSecond },
        near,
      ),
    );
    if (share === undefined) {
      await this.step(0, 0);
      return false;
    }
    const [left, right] = perception.reckoner.gains;
    this.lastDirection = Math.sign(metresPerSecond) || this.lastDirection;
    await this.step(...fromWheels([(share * wheels[0]) / left, (share * wheels[1]) / right], track));
    return !this.senses.bumped;
  }

  /** One step of a turn on the spot, towards a bearing. */
  turnTowards(radians: number): Promise<boolean> {
    const top = (this.settings.body.topDegreesPerSecond * Math.PI) / 180;
    return this.move(0, clamp(4 * radians, -top, top));
  }

  async wait(seconds: number): Promise<void> {
    for (const until = this.seconds + seconds; this.seconds < until; ) await this.step(0, 0);
  }

  /** Stops, then tilts the forward camera, if that can be done. */
  async tilt(tiltRadians: number): Promise<void> {
    if (this.settings.panTilt.fixed) return;
    await this.robot.drive(STILL);
    this.aimed = { panRadians: 0, tiltRadians };
    await this.robot.aim(this.aimed);
    await this.step(0, 0);
  }

  /** The forward camera's frames tell its field of view. */
  forwardFrame(): Promise<Frame> {
    return this.freshFrame("panTilt");
  }

  private async look(): Promise<void> {
    const { perception, readSeconds, phase } = this;
    const searcher = this.settings.camera === "omni" ? "omni" : "panTilt";
    const frame = await this.freshFrame(searcher);
    if (frame.timeSeconds > this.newest.frameSeconds) {
      this.newest = { frameSeconds: frame.timeSeconds, arrivalSeconds: this.senses.timeSeconds };
    }
    if (frame.timeSeconds - readSeconds.room >= ROOM_SECONDS) {
      readSeconds.room = frame.timeSeconds;
      const eye = this.eyeFor(searcher, frame);
      const seen = perception.seeRoom(eye, frame);
      this.options.onView?.(phase, { eye, image: frame.image, ...seen });
    }
    if (!this.watchesTable || !perception.hasStation) return;
    const forward = searcher === "omni" ? await this.forwardFrame() : frame;
    if (forward.timeSeconds <= readSeconds.table) return;
    readSeconds.table = forward.timeSeconds;
    const eye = this.eyeFor("panTilt", forward);
    const seen = perception.seeTable(eye, forward);
    this.options.onView?.(phase, { eye, image: forward.image, ...seen });
  }

  private eyeFor(camera: CameraName, { image }: Frame): Eye {
    const key = camera === "omni" ? camera : this.aimed.tiltRadians;
    const eye = this.eyes.get(key) ?? openEye(this.settings, image, camera === "omni" ? undefined : this.aimed);
    this.eyes.set(key, eye);
    checkSize(eye, image);
    return eye;
  }

  /** Whatever was felt was not seen, so it is put where the robot was heading. */
  private noteBump(): void {
    const { lengthMetres, widthMetres } = this.settings.body;
    for (const side of [-0.5, 0, 0.5]) {
      const point = { x: this.lastDirection * (lengthMetres / 2 + 0.02), y: side * widthMetres };
      this.perception.surroundings.add(fromFrame(this.pose, point), "felt");
    }
  }
}
