// Where the robot is, and where the station is. One Kalman filter holds the landmark's pose in the robot's frame, how
// far each wheel really carries the robot, the object's place beside the landmark, and how far askew the forward camera is.
// A frame is older than the odometry, so the filter stays at the time of the last frame, and the wheels carry it on
// from there to the present.
import { clamp, range } from "../numeric/statistics.ts";
import type { Vector } from "../vision/camera.ts";
import {
  bearingOf,
  DEGREE,
  distanceBetween,
  fromFrame,
  intoFrame,
  lengthOf,
  ORIGIN,
  type Point,
  type Pose,
  wrapAngle,
} from "./geometry.ts";
import { createBelief, observe, predict, restart } from "./kalman.ts";
import type { Senses } from "./robot.ts";
import type { RobotSettings } from "./settings.ts";
import { roll, toWheels, type Wheels } from "./wheels.ts";

const [X, Y, HEADING, LEFT, RIGHT, OBJECT_X, OBJECT_Y, ROLL, PITCH, YAW] = range(10);
/** The share by which a wheel may slip in one step, and by which its lasting gain may differ from 1. */
const SLIP = { step: 0.06, lasting: 0.06, drift: 0.0005 };
/** How far out each angle of a calibrated camera may still be. It shows as the robot drives in. */
const ASKEW = 0.2 * DEGREE;
const HISTORY_SECONDS = 3;
const GATE = 4;
/** A sighting beyond the gate, but out by less than this, still counts for a little: real lenses are not as modelled. */
const PLAUSIBLE = 0.04;
/** In metres, and in radians. */
const DOUBT = 0.03;
/** Two outlines are compared when they were seen about this far apart. */
const OUTLINE_SECONDS = 0.35;

const landmarkOf = (state: number[]): Pose => ({ x: state[X], y: state[Y], heading: state[HEADING] });
const gainsOf = (state: number[]): Wheels => [state[LEFT], state[RIGHT]];

export class Reckoner {
  /** Odometry, corrected by the wheels' gains. */
  pose: Pose = ORIGIN;
  private readonly settings: RobotSettings;
  private readonly belief = createBelief(
    [0, 0, 0, 1, 1, 0, 0, 0, 0, 0],
    [0, 0, 0, SLIP.lasting, SLIP.lasting, 0, 0, ASKEW, ASKEW, ASKEW],
  );
  private readonly history: { from: number; to: number; wheels: Wheels }[] = [];
  private senses: Senses;
  /** The moment that the belief is of. */
  private beliefSeconds: number;
  private outline?: { points: Point[]; timeSeconds: number };

  constructor(settings: RobotSettings, senses: Senses) {
    this.settings = settings;
    this.senses = senses;
    this.beliefSeconds = senses.timeSeconds;
  }

  get gains(): Wheels {
    return [clamp(this.belief.mean[LEFT], 0.7, 1.3), clamp(this.belief.mean[RIGHT], 0.7, 1.3)];
  }

  /** In the robot's frame. It means nothing before `placeLandmark`. */
  get landmark(): Pose {
    return this.landmarkAt(this.senses.timeSeconds);
  }

  /** In the landmark's frame. */
  get object(): Point {
    return { x: this.belief.mean[OBJECT_X], y: this.belief.mean[OBJECT_Y] };
  }

  advance(senses: Senses): void {
    const track = this.settings.body.widthMetres;
    const moved = intoFrame(this.senses.odometry, senses.odometry);
    const wheels = toWheels(Math.sign(moved.x) * lengthOf(moved), moved.heading, track);
    this.history.push({ from: this.senses.timeSeconds, to: senses.timeSeconds, wheels });
    this.catchUp(senses.timeSeconds - HISTORY_SECONDS / 2);
    while (this.history[0].to < senses.timeSeconds - HISTORY_SECONDS) this.history.shift();
    this.senses = senses;
    this.pose = roll(this.pose, wheels, this.gains, track);
  }

  /** Brings the belief forward, by whole steps, to a frame's time. Call it before taking in that frame's sightings. */
  catchUp(timeSeconds: number): void {
    for (const { to, wheels } of this.history) {
      if (to <= this.beliefSeconds || to > timeSeconds + 1e-6) continue;
      this.predict(wheels);
      this.beliefSeconds = to;
    }
  }

  private predict(wheels: Wheels): void {
    const track = this.settings.body.widthMetres;
    const only = (i: number, size: number) => this.belief.mean.map((_, k) => (k === i ? size : 0));
    predict(
      this.belief,
      (state) => {
        const step = roll(ORIGIN, wheels, gainsOf(state), track);
        const { x, y } = intoFrame(step, landmarkOf(state));
        return [x, y, state[HEADING] - step.heading, ...state.slice(LEFT)];
      },
      (slopes) => [
        ...[LEFT, RIGHT].map((wheel) => slopes[wheel].map((slope, k) => (k < LEFT ? SLIP.step * slope : 0))),
        ...[LEFT, RIGHT].map((wheel) => only(wheel, SLIP.drift)),
        ...[X, Y, HEADING].map((i) => only(i, 0.00002)),
      ],
    );
  }

  /** Where the robot was at an earlier time, in the frame of `pose`. */
  poseAt(timeSeconds: number): Pose {
    return fromFrame(this.pose, intoFrame(this.motion(timeSeconds, Infinity, this.gains), ORIGIN));
  }

  /** Where the landmark was to be seen at a given time. */
  landmarkAt(timeSeconds: number, state = this.belief.mean): Pose {
    return intoFrame(this.motion(this.beliefSeconds, timeSeconds, gainsOf(state)), landmarkOf(state));
  }

  /** Starts afresh from one sighting. */
  placeLandmark(seen: Pose, timeSeconds: number): void {
    const { landmark, object } = this.settings;
    const now = fromFrame(this.motion(this.beliefSeconds, timeSeconds, this.gains), seen);
    restart(this.belief, X, now.x, 0.3);
    restart(this.belief, Y, now.y, 0.3);
    restart(this.belief, HEADING, now.heading, 0.5);
    restart(this.belief, OBJECT_X, object.insetMetres - landmark.setbackMetres, 0.1);
    restart(this.belief, OBJECT_Y, 0, 0.3);
  }

  /** Widens what the filter will accept of the landmark's pose. */
  doubt(): void {
    for (const i of [X, Y, HEADING]) this.belief.covariance[i][i] += DOUBT ** 2;
  }

  /** Like the other sightings, this is false if it was too unlike what the filter expected to be taken in. */
  seeLandmark(seen: Pose, timeSeconds: number, deviationMetres: number, deviationRadians: number): boolean {
    const miss = (state: number[]) => intoFrame(seen, this.landmarkAt(timeSeconds, state));
    if (!this.seePlace(miss, deviationMetres)) return false;
    this.weigh((state) => miss(state).heading, deviationRadians);
    return true;
  }

  seeObject(seen: Vector, timeSeconds: number, deviationMetres: number): boolean {
    return this.seePlace((state) => {
      const expected = fromFrame(this.landmarkAt(timeSeconds, state), { x: state[OBJECT_X], y: state[OBJECT_Y] });
      const { x, y } = this.straighten(seen, state);
      return { x: expected.x - x, y: expected.y - y };
    }, deviationMetres);
  }

  /** Two points of the table's edge, which is parallel to the landmark. */
  seeEdge(ends: Vector[], timeSeconds: number, deviationRadians: number): boolean {
    const error = (state: number[]) => {
      const [a, b] = ends.map((end) => this.straighten(end, state));
      const normal = bearingOf({ x: b.x - a.x, y: b.y - a.y }) + Math.PI / 2;
      return wrapAngle(2 * (this.landmarkAt(timeSeconds, state).heading - normal)) / 2;
    };
    return this.weigh(error, deviationRadians);
  }

  /** Walls stand still, so the way that their feet move between frames shows how much each wheel slips. */
  seeOutline(points: Point[], timeSeconds: number): void {
    const earlier = this.outline;
    if (earlier && timeSeconds - earlier.timeSeconds < OUTLINE_SECONDS) return;
    this.outline = { points, timeSeconds };
    if (!earlier || earlier.points.length < 5 || timeSeconds - earlier.timeSeconds > 1) return;
    const motion = (state: number[]) => this.motion(earlier.timeSeconds, timeSeconds, gainsOf(state));
    const moved = motion(this.belief.mean);
    for (let i = 0, every = Math.ceil(points.length / 20); i < points.length; i += every) {
      const place = fromFrame(moved, points[i]);
      const distances = earlier.points.map((point) => distanceBetween(point, place));
      const nearest = distances.indexOf(Math.min(...distances));
      const wall = wallAround(earlier.points, nearest);
      if (!wall || distances[nearest] > 0.15) continue;
      const error = (state: number[]) => intoFrame(wall, fromFrame(motion(state), points[i])).y;
      observe(this.belief, error, 0.015 + 0.012 * lengthOf(points[i]), 2.5);
    }
  }

  private weigh(error: (state: number[]) => number, deviation: number): boolean {
    if (observe(this.belief, error, deviation, GATE)) return true;
    const size = Math.abs(error(this.belief.mean));
    return size < PLAUSIBLE && observe(this.belief, error, size / GATE);
  }

  private seePlace(miss: (state: number[]) => Point, deviationMetres: number): boolean {
    return (["y", "x"] as const).every((axis) => this.weigh((state) => miss(state)[axis], deviationMetres));
  }

  /** Where a point that the forward camera placed really is, at the same height, once its ray is turned a little. */
  private straighten(seen: Vector, state: number[]): Point {
    const { forwardMetres, heightMetres } = this.settings.panTilt;
    const [x, y, z] = [seen.x - forwardMetres, seen.y, seen.z - heightMetres];
    const reach = z / (z + state[ROLL] * y - state[PITCH] * x);
    return {
      x: forwardMetres + reach * (x + state[PITCH] * z - state[YAW] * y),
      y: reach * (y + state[YAW] * x - state[ROLL] * z),
    };
  }

  /** The pose at one time in the frame of that at another. */
  private motion(fromSeconds: number, toSeconds: number, [left, right]: Wheels): Pose {
    if (toSeconds < fromSeconds) return intoFrame(this.motion(toSeconds, fromSeconds, [left, right]), ORIGIN);
    let pose = ORIGIN;
    for (const { from, to, wheels } of this.history) {
      const share = (Math.min(to, toSeconds) - Math.max(from, fromSeconds)) / (to - from);
      if (share > 1e-6) pose = roll(pose, wheels, [share * left, share * right], this.settings.body.widthMetres);
    }
    return pose;
  }
}

/** A point of an outline with the direction that it runs in, if it is straight and unbroken there. */
function wallAround(points: Point[], i: number): Pose | undefined {
  const [before, here, after] = [points[i - 3], points[i], points[i + 3]];
  if (!before || !after || Math.max(distanceBetween(before, here), distanceBetween(here, after)) > 0.35)
    return undefined;
  const heading = Math.atan2(after.y - before.y, after.x - before.x);
  return Math.abs(intoFrame({ ...before, heading }, here).y) < 0.025 ? { ...here, heading } : undefined;
}
