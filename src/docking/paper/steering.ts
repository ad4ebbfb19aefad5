import { DEGREE, type Point } from "../geometry.ts";
import { type RobotSettings, swingMetres } from "../settings.ts";

/** Room to spare around the circle that the body sweeps. */
const MARGIN_METRES = 0.06;
/** A heading is safe if the robot can drive this far along it. */
const SAFE_METRES = 0.4;
const TURN_STEP = 5 * DEGREE;

/** How far the robot can drive along a bearing and still have room to turn on the spot. */
export function clearance(settings: RobotSettings, obstacles: Point[], bearing: number): number {
  const radius = swingMetres(settings) + MARGIN_METRES;
  const [cos, sin] = [Math.cos(bearing), Math.sin(bearing)];
  let metres = Infinity;
  for (const { x, y } of obstacles) {
    const along = cos * x + sin * y;
    const across = cos * y - sin * x;
    if (along <= 0 || Math.abs(across) >= radius) continue;
    metres = Math.min(metres, along - Math.sqrt(radius * radius - across * across));
  }
  return metres;
}

/** How far the body can go straight, forward (1) or back (-1), before it touches something. */
export function gap({ body }: RobotSettings, obstacles: Point[], direction: number): number {
  const inTheWay = obstacles.filter(({ x, y }) => direction * x > 0 && Math.abs(y) < body.widthMetres / 2 + 0.03);
  return Math.min(...inTheWay.map(({ x }) => Math.abs(x))) - body.lengthMetres / 2;
}

/**
 * The smallest safe turn (Muse et al., section 2.1), counted from `wanted`; positive is to the left.
 * Undefined if no heading is safe.
 */
export function safeTurn(
  settings: RobotSettings,
  obstacles: Point[],
  wanted = 0,
  safeMetres = SAFE_METRES,
): number | undefined {
  for (let away = 0; away <= Math.PI + 1e-9; away += TURN_STEP) {
    const [left, right] = [wanted + away, wanted - away].map((turn) => clearance(settings, obstacles, turn));
    if (Math.max(left, right) >= safeMetres) return left >= right ? wanted + away : wanted - away;
  }
  return undefined;
}
