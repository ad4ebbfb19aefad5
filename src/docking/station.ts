// The station's layout. In the landmark's frame, x points into its face and the table's edge is at minus the setback.
import { range } from "../numeric/statistics.ts";
import type { Point, Pose } from "./geometry.ts";
import type { RobotSettings } from "./settings.ts";

/** Where the robot should stand, in the landmark's frame. Its heading is the direction of arrival. */
export function dockBeside({ station, body }: RobotSettings, object: Point): Pose {
  if (station.task === "charge") return { x: -station.standoffMetres, y: 0, heading: 0 };
  return { x: object.x - body.reachMetres, y: object.y, heading: 0 };
}

/** From the centre of a docked robot to the table's edge. */
export function edgeMetres({ station, body, object, landmark }: RobotSettings): number {
  return station.task === "charge"
    ? station.standoffMetres - landmark.setbackMetres
    : body.reachMetres - object.insetMetres;
}

/** The room left between the table's edge and the beams' nearest corner, for a pose in the dock's frame. */
export function gapToTable(settings: RobotSettings, { x, heading }: Pose): number {
  const { lengthMetres, widthMetres, beamMetres } = settings.body;
  const front = (lengthMetres / 2 + beamMetres) * Math.abs(Math.cos(heading));
  return edgeMetres(settings) - x - front - (widthMetres / 2) * Math.abs(Math.sin(heading));
}

/** The table top's front and sides, in the landmark's frame. A camera cannot place them: they are off the floor. */
export function tableOutline({ table, landmark }: RobotSettings): Point[] {
  const along = (metres: number) => range(Math.ceil(metres / 0.05) + 1).map((i) => Math.min(0.05 * i, metres));
  const [edge, half] = [-landmark.setbackMetres, table.widthMetres / 2];
  return [
    ...along(table.widthMetres).map((metres) => ({ x: edge, y: metres - half })),
    ...along(table.depthMetres).flatMap((metres) => [half, -half].map((y) => ({ x: edge + metres, y }))),
  ];
}
