import { fromFrame, intoFrame, type Pose } from "../../docking/geometry.ts";
import { binary } from "../../numeric/compiled/render.ts";
import { Random } from "../../numeric/random.ts";
import { createWorkspace, type KernelModule } from "../../numeric/workspace.ts";
import type { Camera, Lens } from "../../vision/camera.ts";
import type { Colour, Image } from "../../vision/image.ts";
import type { Shape } from "./shapes.ts";

type Kernel = (...addressesAndSizes: number[]) => void;
const kernel: KernelModule<{ cull: Kernel; draw: Kernel; develop: Kernel }> = { binary };

// These mirror kernels/render.ts.
export const TILE = 16;
const VIEW_WORDS = 20;
const SHAPE_WORDS = 12;
const MOST_SHAPES = 63;
export const FLOOR_TEXELS = 512;

/** Each frame reads the table of noise from a random place within this many bytes. */
const NOISE_SLACK = 2 ** 16;
const FACE_SHADES = [0.84, 0.7, 1];

export interface Scene {
  /** FLOOR_TEXELS squared packed colours, from the origin. The pattern repeats. */
  floor: Int32Array;
  texelsPerMetre: number;
  shapes: Shape[];
  /** The light at the origin, and how much it grows with each metre along x and y. */
  light: [level: number, perX: number, perY: number];
  /** The camera's gain on each channel. */
  gains: Colour;
}

export function packColour(red: number, green: number, blue: number, fourth = 0): number {
  return red | (green << 8) | (blue << 16) | (fourth << 24);
}

function allocate({ width, height }: Lens) {
  const [pixels, tiles] = [width * height, (width * height) / TILE ** 2];
  if (width % TILE !== 0 || height % TILE !== 0) throw new RangeError(`A frame's sides must be multiples of ${TILE}.`);
  return createWorkspace(kernel, {
    view: [Float32Array, VIEW_WORDS + SHAPE_WORDS * MOST_SHAPES],
    floor: [Int32Array, FLOOR_TEXELS ** 2],
    rays: [Float32Array, 3 * pixels],
    cones: [Float32Array, 4 * tiles],
    visible: [Float64Array, tiles + 3],
    cover: [Int32Array, pixels],
    pixels: [Int32Array, pixels],
    noise: [Uint8Array, 4 * pixels + NOISE_SLACK],
    frame: [Uint8Array, 4 * pixels],
  });
}

/** Draws scenes through one lens. Making one takes far longer than a frame, so keep it. */
export class Renderer {
  private readonly workspace: ReturnType<typeof allocate>;
  private floor?: Int32Array;

  /** `cover` gives the colour of whatever is fixed in front of a pixel, such as a strut. */
  constructor(lens: Lens, noiseLevels: number, cover?: (x: number, y: number) => Colour | undefined) {
    this.workspace = allocate(lens);
    const { arrays } = this.workspace;
    const { width, height } = lens;
    const unit = (column: number, row: number) => {
      const { x, y, z } = lens.direction(column, row);
      const length = Math.sqrt(x * x + y * y + z * z);
      return length > 0 ? [x / length, y / length, z / length] : [0, 0, 1];
    };
    for (let i = 0; i < width * height; i++) {
      const [x, y] = [i % width, Math.floor(i / width)];
      const ray = unit(x, y);
      for (let k = 0; k < 3; k++) arrays.rays[k * width * height + i] = ray[k];
      const colour: Colour | undefined = Number.isNaN(lens.direction(x, y).z) ? [0, 0, 0] : cover?.(x, y);
      if (colour) arrays.cover[i] = packColour(...colour, 1);
    }

    const tiles = arrays.cones.length / 4;
    for (let tile = 0; tile < tiles; tile++) {
      const x = ((tile * TILE) % width) + TILE / 2 - 0.5;
      const y = Math.floor((tile * TILE) / width) * TILE + TILE / 2 - 0.5;
      const middle = unit(x, y);
      const corners = [-0.5, 0.5].flatMap((i) => [-0.5, 0.5].map((j) => unit(x + i * TILE, y + j * TILE)));
      const stray = Math.max(...corners.map((corner) => Math.hypot(...corner.map((value, k) => value - middle[k]))));
      for (const [k, value] of [...middle, 1.02 * stray].entries()) arrays.cones[k * tiles + tile] = value;
    }

    const random = new Random(1);
    const levels = Int8Array.from({ length: 4096 }, () => Math.round(random.normal(0, noiseLevels)));
    for (let i = 0; i < arrays.noise.length; i++) arrays.noise[i] = levels[random.integer(levels.length)];
  }

  /** What the camera of a robot at `pose` sees. The next frame overwrites the pixels. */
  render(scene: Scene, camera: Camera, pose: Pose, random: Random): Image {
    const { kernels, arrays } = this.workspace;
    const { width, height } = camera.lens;
    if (this.floor !== scene.floor) arrays.floor.set(scene.floor);
    this.floor = scene.floor;
    writeView(arrays.view, scene, camera, pose);
    const { view, floor, rays, cones, visible, cover, pixels, noise, frame } = arrays;
    kernels.cull(view.byteOffset, scene.shapes.length, cones.byteOffset, cones.length / 4, visible.byteOffset);
    kernels.draw(...[view, floor, rays, visible, cover, pixels].map((array) => array.byteOffset), width, height);
    const grain = noise.byteOffset + random.integer(NOISE_SLACK);
    kernels.develop(pixels.byteOffset, cover.byteOffset, grain, frame.byteOffset, frame.length);
    return { width, height, data: frame };
  }
}

function writeView(view: Float32Array, scene: Scene, { origin, axes }: Camera, pose: Pose): void {
  const { shapes, texelsPerMetre, light, gains } = scene;
  if (shapes.length > MOST_SHAPES) throw new RangeError(`A scene holds at most ${MOST_SHAPES} shapes.`);
  const words = new Int32Array(view.buffer, view.byteOffset, view.length);
  const eye = fromFrame(pose, origin);
  const worldAxes = axes.flatMap((axis) => {
    const { x, y } = fromFrame({ ...pose, x: 0, y: 0 }, axis);
    return [x, y, axis.z];
  });
  const floor = [eye.x * texelsPerMetre, eye.y * texelsPerMetre, texelsPerMetre];
  const lightHere = light[0] + light[1] * eye.x + light[2] * eye.y;
  view.set([...worldAxes, origin.z, ...floor, lightHere, light[1], light[2], ...gains]);

  shapes.forEach((shape, s) => {
    const { length, width, bottom, top, colour, isBall, glows } = shape;
    // The kernel meets a ball in the world's axes. A box is turned a hair, so that no ray runs exactly along a face.
    const heading = isBall ? 0 : shape.heading + 1e-6;
    const { x, y } = intoFrame({ ...eye, heading }, shape);
    const start = VIEW_WORDS + s * SHAPE_WORDS;
    const centre = [x, y, (bottom + top) / 2 - origin.z];
    view.set([Math.cos(heading), Math.sin(heading), ...centre, length / 2, width / 2, (top - bottom) / 2], start);
    FACE_SHADES.forEach((faceShade, face) => {
      const shade = isBall || glows ? 1 : faceShade;
      words[start + 8 + face] = packColour(colour[0] * shade, colour[1] * shade, colour[2] * shade, 4 * s + face + 1);
    });
    words[start + 11] = Number(isBall === true);
  });
}
