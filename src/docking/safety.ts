// The check that every move of the default mission passes. It knows nothing of phases or of where the robot is going.
import { range } from "../numeric/statistics.ts";
import { fromFrame, intoFrame, type Point, type Pose, travel } from "./geometry.ts";
import type { Speeds } from "./robot.ts";
import type { RobotSettings } from "./settings.ts";
import type { Surroundings } from "./surroundings.ts";

const MARGIN_METRES = 0.04;
/** A command is followed this far ahead: the time that it holds, and then some to brake in. */
const HORIZON_SECONDS = 0.2;
const BRAKING_METRES_PER_SECOND_SQUARED = 0.75;

/** From the body to the nearest of the points. It is negative for a point inside. */
export function gapAround({ body }: RobotSettings, pose: Pose, points: Point[]): number {
  let gap = Infinity;
  const [cos, sin] = [Math.cos(pose.heading), Math.sin(pose.heading)];
  for (const { x, y } of points) {
    const along = Math.abs(cos * (x - pose.x) + sin * (y - pose.y)) - body.lengthMetres / 2;
    const across = Math.abs(cos * (y - pose.y) - sin * (x - pose.x)) - body.widthMetres / 2;
    gap = Math.min(gap, along > 0 && across > 0 ? Math.sqrt(along * along + across * across) : Math.max(along, across));
  }
  return gap;
}

/** A move is safe if it keeps the margin. A robot that is already within the margin may only get no nearer. */
export function keepsClear(settings: RobotSettings, pose: Pose, speeds: Speeds, obstacles: Point[]): boolean {
  const { metresPerSecond, radiansPerSecond } = speeds;
  const seconds = HORIZON_SECONDS + Math.max(Math.abs(metresPerSecond) / (2 * BRAKING_METRES_PER_SECOND_SQUARED), 0.1);
  const poses = [1 / 3, 2 / 3, 1].map((share) =>
    travel(pose, share * seconds * metresPerSecond, share * seconds * radiansPerSecond),
  );
  return poses.every(
    (ahead) =>
      gapAround(settings, ahead, obstacles) >= MARGIN_METRES ||
      obstacles.every(
        (point) =>
          gapAround(settings, ahead, [point]) >= Math.min(MARGIN_METRES, gapAround(settings, pose, [point]) - 1e-4),
      ),
  );
}

export function hasSeenBehind({ body }: RobotSettings, pose: Pose, surroundings: Surroundings): boolean {
  return range(3).every((i) =>
    surroundings.isClear(fromFrame(pose, { x: -body.lengthMetres / 2 - 0.08, y: ((i - 1) * body.widthMetres) / 3 })),
  );
}

/** Whether a disc can go straight from one place to another. */
export function isLaneFree(from: Point, to: Point, radiusMetres: number, obstacles: Point[]): boolean {
  const lane = { ...from, heading: Math.atan2(to.y - from.y, to.x - from.x) };
  const length = intoFrame(lane, to).x;
  return obstacles.every((point) => {
    const { x, y } = intoFrame(lane, point);
    return x < 0 || Math.hypot(Math.max(x - length, 0), y) > radiusMetres;
  });
}
