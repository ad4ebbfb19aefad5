/** A detector's PoseStamped as a pose on the floor. There is no tf here, so it must be in a frame that a mission knows. */
import { bearingOf, type Pose } from "../../docking/geometry.ts";
import type { Camera, Vector } from "../../vision/camera.ts";
import { axesOf, type RosPose } from "../messages.ts";

export function onFloor(pose: RosPose): Pose {
  return { x: pose.position.x, y: pose.position.y, heading: bearingOf(axesOf(pose).x) };
}

/**
 * The marker's pose, heading into its face. Detectors disagree on which way its axes point, so the face's normal is
 * taken to be z if that is level, or else x, and to point away from `viewer`. With `camera`, the pose is in its optical frame.
 */
export function markerPose(pose: RosPose, viewer: Pose, camera?: Pick<Camera, "origin" | "axes">): Pose {
  const turned = (vector: Vector): Vector => {
    if (!camera) return vector;
    const [right, down, ahead] = camera.axes;
    const along = (axis: keyof Vector) => vector.x * right[axis] + vector.y * down[axis] + vector.z * ahead[axis];
    return { x: along("x"), y: along("y"), z: along("z") };
  };
  const offset = turned(pose.position);
  const [x, y] = [offset.x + (camera?.origin.x ?? 0), offset.y + (camera?.origin.y ?? 0)];
  const axes = axesOf(pose);
  const normal = turned(Math.abs(turned(axes.z).z) < Math.SQRT1_2 ? axes.z : axes.x);
  const away = Math.sign(normal.x * (x - viewer.x) + normal.y * (y - viewer.y));
  return { x, y, heading: Math.atan2(away * normal.y, away * normal.x) };
}
