/** Reading and writing the parts that standard messages share, in whichever spelling the peer has. */
import type { Pose } from "../docking/geometry.ts";
import type { Vector } from "../vision/camera.ts";
import type { Message } from "./transport/session.ts";

export interface RosPose {
  position: Vector;
  orientation: Vector & { w: number };
}

/** The header's stamp in nanoseconds. Nothing if there is none, or it is zero. */
export function stampOf(message: Message): bigint | undefined {
  const { sec, secs, nanosec, nsec, nsecs } = Object(Object(message.header).stamp);
  const [seconds, nanoseconds] = [sec ?? secs, nanosec ?? nsec ?? nsecs];
  if (!Number.isInteger(seconds) || !Number.isInteger(nanoseconds)) return undefined;
  return BigInt(seconds) * 1_000_000_000n + BigInt(nanoseconds) || undefined;
}

export function frameOf(message: Message): string {
  return String(Object(message.header).frame_id ?? "").replace(/^\//, "");
}

export function headerAt(seconds: number, frame = ""): Message {
  const sec = Math.floor(seconds);
  return { stamp: { sec, nanosec: Math.floor(1e9 * (seconds - sec)) }, frame_id: frame };
}

/** Nothing if a part is missing or NaN, or the quaternion is not one. */
export function checkedPose(pose: unknown): RosPose | undefined {
  const [position, orientation] = [Object(Object(pose).position), Object(Object(pose).orientation)];
  const parts = [orientation.x, orientation.y, orientation.z, orientation.w];
  const isSound = [position.x, position.y, position.z, ...parts].every(Number.isFinite);
  return isSound && Math.abs(Math.hypot(...parts) - 1) < 0.01 ? { position, orientation } : undefined;
}

/** Where a pose's own x and z axes point. */
export function axesOf({ orientation: { x, y, z, w } }: RosPose): Record<"x" | "z", Vector> {
  return {
    x: { x: 1 - 2 * (y * y + z * z), y: 2 * (x * y + w * z), z: 2 * (x * z - w * y) },
    z: { x: 2 * (x * z + w * y), y: 2 * (y * z - w * x), z: 1 - 2 * (x * x + y * y) },
  };
}

export function toRosPose({ x, y, heading }: Pose): RosPose {
  return { position: { x, y, z: 0 }, orientation: { x: 0, y: 0, z: Math.sin(heading / 2), w: Math.cos(heading / 2) } };
}

/** A clock for timeouts, which no one can set. */
export function wallSeconds(): number {
  return performance.now() / 1000;
}
