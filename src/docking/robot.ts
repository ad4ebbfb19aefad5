import type { Image } from "../vision/image.ts";
import type { Point, Pose } from "./geometry.ts";

/** Positive is forward, and to the left. */
export interface Speeds {
  metresPerSecond: number;
  radiansPerSecond: number;
}

export const STILL: Speeds = Object.freeze({ metresPerSecond: 0, radiansPerSecond: 0 });

/** Positive is to the left, and down. */
export interface Aim {
  panRadians: number;
  tiltRadians: number;
}

export type CameraName = "omni" | "panTilt";

export interface Frame {
  /** The robot may reuse these pixels for that camera's next frame. */
  image: Image;
  /** When it was taken, on the clock of `Senses`. */
  timeSeconds: number;
}

/** Where a detector saw the middle of the landmark's face, in the robot's frame. The heading points into the face. */
export interface Detection extends Pose {
  timeSeconds: number;
}

export interface Senses {
  timeSeconds: number;
  /** From the wheels, relative to any fixed origin. It drifts. */
  odometry: Pose;
  /** Something at a table's height is just ahead. */
  beamsBroken: boolean;
  bumped: boolean;
  holding: boolean;
  /** The returns of a laser scanner, in the robot's frame, if it has one. It sees glass and overhangs that cameras miss. */
  laser?: Point[];
  /** What a marker detector has seen since the last step, if the robot has one. The landmark's colour is then not sought. */
  detections?: Detection[];
}

/** All that a mission knows of the world, and all that it can do to it. A rejected promise ends the mission. */
export interface Robot {
  /** Waits for the next control step, about a tenth of a second. */
  sense(): Promise<Senses>;
  /** The camera's newest frame, without waiting for another. It is asked for at every step, and its pixels less often. */
  capture(camera: CameraName): Promise<Frame>;
  /** The speeds hold until the next call. The base should stop by itself if calls stop coming. */
  drive(speeds: Speeds): Promise<void>;
  /** Points the pan-tilt camera, and resolves once its frames show that direction. */
  aim(aim: Aim): Promise<void>;
  /** Closes the gripper and lifts, or opens it. Resolves when that is done. */
  grip(closed: boolean): Promise<void>;
}
