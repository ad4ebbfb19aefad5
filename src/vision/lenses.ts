// Calibrated camera models. Each is a Lens: a pixel's direction, and a direction's pixel.
import type { Lens } from "./camera.ts";

interface Intrinsics {
  width: number;
  height: number;
  centreX: number;
  centreY: number;
}

/** Mei and Rives (2007). With xi at 0 it is a pinhole. `distortion` is OpenCV's k1, k2, p1, p2, k3, k4, k5, k6. */
interface Unified extends Intrinsics {
  model: "unified";
  focalX: number;
  focalY: number;
  skew: number;
  xi: number;
  distortion: number[];
}

/** Kannala and Brandt (2006): the radius is an odd polynomial of the angle from the axis. */
interface Fisheye extends Intrinsics {
  model: "fisheye";
  focalX: number;
  focalY: number;
  distortion: number[];
}

/** Scaramuzza et al. (2006): a ray's depth is a polynomial of the radius. `affine` is OCamCalib's c, d and e. */
interface Polynomial extends Intrinsics {
  model: "polynomial";
  depth: number[];
  affine: number[];
}

export type Calibration = Unified | Fisheye | Polynomial;

const NOWHERE = { x: Number.NaN, y: Number.NaN, z: Number.NaN };

/** Pixels that the model gives no ray, such as the corners of a fisheye's frame, have a direction of NaN. */
export function calibratedLens(calibration: Calibration): Lens {
  if (calibration.model === "unified") return unifiedLens(calibration);
  return calibration.model === "fisheye" ? fisheyeLens(calibration) : polynomialLens(calibration);
}

/** The same lens for frames `scale` times as large, and seen in a mirror if need be. */
export function adaptLens(lens: Lens, scale: number, isMirrored: boolean): Lens {
  const side = isMirrored ? -1 : 1;
  return {
    width: Math.round(lens.width * scale),
    height: Math.round(lens.height * scale),
    direction(column, row) {
      const { x, y, z } = lens.direction((column + 0.5) / scale - 0.5, (row + 0.5) / scale - 0.5);
      return { x: side * x, y, z };
    },
    pixel({ x, y, z }) {
      const pixel = lens.pixel({ x: side * x, y, z });
      return pixel && { x: (pixel.x + 0.5) * scale - 0.5, y: (pixel.y + 0.5) * scale - 0.5 };
    },
  };
}

function unifiedLens({ width, height, centreX, centreY, focalX, focalY, skew, xi, distortion }: Unified): Lens {
  const [k1 = 0, k2 = 0, p1 = 0, p2 = 0, k3 = 0, k4 = 0, k5 = 0, k6 = 0] = distortion;
  const stretch = (r2: number) => (1 + r2 * (k1 + r2 * (k2 + r2 * k3))) / (1 + r2 * (k4 + r2 * (k5 + r2 * k6)));
  const radial = invertible((radius) => radius * stretch(radius * radius), 6);
  const shift = (u: number, v: number) => [
    2 * p1 * u * v + p2 * (3 * u * u + v * v),
    p1 * (u * u + 3 * v * v) + 2 * p2 * u * v,
  ];
  return {
    width,
    height,
    direction(x, y) {
      const seenV = (y - centreY) / focalY;
      const seenU = (x - centreX - skew * seenV) / focalX;
      let [u, v] = [0, 0];
      for (let round = 0; round < 6; round++) {
        const [du, dv] = shift(u, v);
        const radius = Math.hypot(seenU - du, seenV - dv);
        const share = radius > 0 ? radial.inverse(radius) / radius : 1;
        [u, v] = [share * (seenU - du), share * (seenV - dv)];
      }
      const r2 = u * u + v * v;
      const lift = (xi + Math.sqrt(1 + (1 - xi * xi) * r2)) / (1 + r2);
      return { x: lift * u, y: lift * v, z: lift - xi };
    },
    pixel({ x, y, z }) {
      const length = Math.hypot(x, y, z);
      if (z <= -Math.min(xi, 1 / xi) * length) return undefined;
      const [u, v] = [x / (z + xi * length), y / (z + xi * length)];
      if (Math.hypot(u, v) > radial.limit) return undefined;
      const [du, dv] = shift(u, v);
      const scale = stretch(u * u + v * v);
      return {
        x: centreX + focalX * (scale * u + du) + skew * (scale * v + dv),
        y: centreY + focalY * (scale * v + dv),
      };
    },
  };
}

function fisheyeLens({ width, height, centreX, centreY, focalX, focalY, distortion }: Fisheye): Lens {
  const radiusAt = (angle: number) => angle * evaluate([1, ...distortion], angle * angle);
  const { limit, inverse } = invertible(radiusAt, Math.PI);
  return {
    width,
    height,
    direction(x, y) {
      const [u, v] = [(x - centreX) / focalX, (y - centreY) / focalY];
      const radius = Math.hypot(u, v);
      const angle = inverse(radius);
      const share = radius > 0 ? Math.sin(angle) / radius : 0;
      return { x: share * u, y: share * v, z: Math.cos(angle) };
    },
    pixel({ x, y, z }) {
      const angle = Math.atan2(Math.hypot(x, y), z);
      if (angle > limit) return undefined;
      const share = radiusAt(angle) / (Math.hypot(x, y) || 1);
      return { x: centreX + focalX * share * x, y: centreY + focalY * share * y };
    },
  };
}

function polynomialLens({ width, height, centreX, centreY, depth, affine: [c, d, e] }: Polynomial): Lens {
  const angleAt = (radius: number) => Math.atan2(radius, evaluate(depth, radius));
  const { limit, inverse } = invertible(angleAt, Math.hypot(width, height));
  return {
    width,
    height,
    direction(column, row) {
      const y = (row - centreY - d * (column - centreX)) / (c - d * e);
      const x = column - centreX - e * y;
      const radius = Math.hypot(x, y);
      return radius > limit ? NOWHERE : { x, y, z: evaluate(depth, radius) };
    },
    pixel({ x, y, z }) {
      const share = inverse(Math.atan2(Math.hypot(x, y), z)) / (Math.hypot(x, y) || 1);
      return Number.isNaN(share)
        ? undefined
        : { x: centreX + share * (x + e * y), y: centreY + share * (c * y + d * x) };
    },
  };
}

/** Coefficients run from the constant up. */
function evaluate(coefficients: number[], at: number): number {
  return coefficients.reduceRight((total, coefficient) => total * at + coefficient, 0);
}

/** A fitted curve holds only until it turns back, at `limit`. Beyond its value there, the inverse is NaN. */
function invertible(curve: (at: number) => number, most: number) {
  const step = most / 4096;
  const values = [0];
  while (values.length <= 4096 && curve(values.length * step) > values[values.length - 1]) {
    values.push(curve(values.length * step));
  }
  return {
    limit: (values.length - 1) * step,
    inverse(value: number): number {
      let [low, high] = [0, values.length - 1];
      if (!(value <= values[high])) return Number.NaN;
      while (high - low > 1) {
        const middle = (low + high) >> 1;
        if (values[middle] > value) high = middle;
        else low = middle;
      }
      return step * (low + (value - values[low]) / (values[high] - values[low]));
    },
  };
}
