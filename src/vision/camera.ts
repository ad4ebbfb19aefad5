import type { Pixel } from "./image.ts";

export interface Vector {
  x: number;
  y: number;
  z: number;
}

/** A camera model. Its directions have x to the right, y down and z along the optical axis, and any length. */
export interface Lens {
  width: number;
  height: number;
  direction(x: number, y: number): Vector;
  /** Undefined where the model has no picture of that direction. The pixel may lie outside the frame. */
  pixel(direction: Vector): Pixel | undefined;
}

/** Where a camera sits on the robot. Positive pan is to the left, and positive tilt is down. */
export interface Mount {
  forwardMetres: number;
  heightMetres: number;
  panRadians: number;
  tiltRadians: number;
}

/** A lens in the robot's frame: x forward, y left, z up from the floor, in metres. */
export interface Camera {
  lens: Lens;
  origin: Vector;
  /** The lens's x, y and z. */
  axes: [right: Vector, down: Vector, ahead: Vector];
}

export function pinholeLens(width: number, height: number, horizontalFieldRadians: number): Lens {
  const focal = width / 2 / Math.tan(horizontalFieldRadians / 2);
  const [cx, cy] = [(width - 1) / 2, (height - 1) / 2];
  return {
    width,
    height,
    direction: (x, y) => ({ x: (x - cx) / focal, y: (y - cy) / focal, z: 1 }),
    pixel: ({ x, y, z }) => (z > 0 ? { x: cx + (focal * x) / z, y: cy + (focal * y) / z } : undefined),
  };
}

/** A mirror's disc in a picture of the given size, in pixels. */
export interface MirrorDisc {
  width: number;
  height: number;
  centreX: number;
  centreY: number;
  radius: number;
}

/** A parabolic mirror, which is a stereographic projection. Its rim looks `rimRadians` away from its axis. */
export function mirrorLens(disc: MirrorDisc, rimRadians: number, isMirrored: boolean): Lens {
  const { width, height, centreX, centreY, radius } = disc;
  const focalY = radius / Math.tan(rimRadians / 2);
  const focalX = isMirrored ? -focalY : focalY;
  return {
    width,
    height,
    direction(x, y) {
      const u = (x - centreX) / focalX;
      const v = (y - centreY) / focalY;
      return { x: 2 * u, y: 2 * v, z: 1 - u * u - v * v };
    },
    pixel({ x, y, z }) {
      const depth = z + Math.hypot(x, y, z);
      return depth > 0 ? { x: centreX + (focalX * x) / depth, y: centreY + (focalY * y) / depth } : undefined;
    },
  };
}

export function mountCamera(lens: Lens, { forwardMetres, heightMetres, panRadians, tiltRadians }: Mount): Camera {
  const [cosPan, sinPan] = [Math.cos(panRadians), Math.sin(panRadians)];
  const [cosTilt, sinTilt] = [Math.cos(tiltRadians), Math.sin(tiltRadians)];
  return {
    lens,
    origin: { x: forwardMetres, y: 0, z: heightMetres },
    axes: [
      { x: sinPan, y: -cosPan, z: 0 },
      { x: -sinTilt * cosPan, y: -sinTilt * sinPan, z: -cosTilt },
      { x: cosTilt * cosPan, y: cosTilt * sinPan, z: -sinTilt },
    ],
  };
}

/** Where a pixel's ray meets the level plane at `heightMetres`, if it does. */
export function pixelToPlane({ lens, origin, axes }: Camera, pixel: Pixel, heightMetres = 0): Vector | undefined {
  const { x, y, z } = lens.direction(pixel.x, pixel.y);
  const reach = (heightMetres - origin.z) / (x * axes[0].z + y * axes[1].z + z * axes[2].z);
  if (!(reach > 0 && reach < Infinity)) return undefined;
  return {
    x: origin.x + reach * (x * axes[0].x + y * axes[1].x + z * axes[2].x),
    y: origin.y + reach * (x * axes[0].y + y * axes[1].y + z * axes[2].y),
    z: heightMetres,
  };
}

export function pointToPixel({ lens, origin, axes }: Camera, point: Vector): Pixel | undefined {
  const [x, y, z] = axes.map(
    (axis) => axis.x * (point.x - origin.x) + axis.y * (point.y - origin.y) + axis.z * (point.z - origin.z),
  );
  return lens.pixel({ x, y, z });
}

/** The camera turned about the robot's x, y and z axes, in that order, through its own centre. */
export function turnCamera(camera: Camera, [roll, pitch, yaw]: number[]): Camera {
  const spin = (a: number, b: number, angle: number) => [
    a * Math.cos(angle) - b * Math.sin(angle),
    a * Math.sin(angle) + b * Math.cos(angle),
  ];
  const axes = camera.axes.map(({ x, y, z }) => {
    [y, z] = spin(y, z, roll);
    [z, x] = spin(z, x, pitch);
    [x, y] = spin(x, y, yaw);
    return { x, y, z };
  });
  return { ...camera, axes: axes as Camera["axes"] };
}
