// A differential drive's two wheels. The track is taken to be the body's width.
import { type Pose, travel } from "./geometry.ts";

export type Wheels = [left: number, right: number];

/** For distances and for speeds alike. */
export function toWheels(forward: number, turn: number, trackMetres: number): Wheels {
  return [forward - (turn * trackMetres) / 2, forward + (turn * trackMetres) / 2];
}

export function fromWheels([left, right]: Wheels, trackMetres: number): [forward: number, turn: number] {
  return [(left + right) / 2, (right - left) / trackMetres];
}

/** The pose after each wheel has turned so far, and carried the robot by its gain times that. */
export function roll(pose: Pose, wheels: Wheels, gains: Wheels, trackMetres: number): Pose {
  const left = wheels[0] * gains[0];
  const right = wheels[1] * gains[1];
  return travel(pose, (left + right) / 2, (right - left) / trackMetres);
}

/** A motor that is asked for less than the dead band does not turn. */
export function pastDeadBand([left, right]: Wheels, deadBand: number): Wheels {
  return [Math.abs(left) < deadBand ? 0 : left, Math.abs(right) < deadBand ? 0 : right];
}
