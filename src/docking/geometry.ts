/** In metres. In the robot's frame, x is forward and y is left. */
export interface Point {
  x: number;
  y: number;
}

/** The heading is in radians, anticlockwise from x. */
export interface Pose extends Point {
  heading: number;
}

export const ORIGIN: Pose = Object.freeze({ x: 0, y: 0, heading: 0 });
export const DEGREE = Math.PI / 180;

/** The same angle, between -pi and pi. */
export function wrapAngle(radians: number): number {
  return radians - 2 * Math.PI * Math.round(radians / (2 * Math.PI));
}

export function bearingOf({ x, y }: Point): number {
  return Math.atan2(y, x);
}

export function lengthOf({ x, y }: Point): number {
  return Math.sqrt(x * x + y * y);
}

export function distanceBetween(a: Point, b: Point): number {
  return lengthOf({ x: a.x - b.x, y: a.y - b.y });
}

export function polar(metres: number, bearing: number): Point {
  return { x: metres * Math.cos(bearing), y: metres * Math.sin(bearing) };
}

/** `local`, which is given relative to `frame`, in the coordinates that `frame` is given in. */
export function fromFrame(frame: Pose, { x, y, heading = 0 }: Point & Partial<Pose>): Pose {
  const [cos, sin] = [Math.cos(frame.heading), Math.sin(frame.heading)];
  return {
    x: frame.x + cos * x - sin * y,
    y: frame.y + sin * x + cos * y,
    heading: wrapAngle(frame.heading + heading),
  };
}

/** The reverse of `fromFrame`. */
export function intoFrame(frame: Pose, { x, y, heading = 0 }: Point & Partial<Pose>): Pose {
  return fromFrame({ x: 0, y: 0, heading: -frame.heading }, { x: x - frame.x, y: y - frame.y, heading });
}

/** The pose after driving `metres` while turning evenly through `radians`. */
export function travel({ x, y, heading }: Pose, metres: number, radians: number): Pose {
  const course = heading + radians / 2;
  return { x: x + metres * Math.cos(course), y: y + metres * Math.sin(course), heading: wrapAngle(heading + radians) };
}
