import { explain } from "../../formats/files.ts";
import type { Footage } from "./tasks/cameras.ts";

interface Frame {
  camera: string;
  /** Which of its camera's frames it is. */
  count: number;
  time: number;
  size: number;
  isKept: boolean;
  bytes: Promise<Uint8Array | undefined>;
}

const MOST_BYTES = 300e6;

/** Gathers the frames of several cameras in bounded memory: whenever it is full, it lets every second frame go. */
export class Reel {
  private readonly counts = new Map<string, number>();
  private readonly refusals = new Map<string, string>();
  private readonly mostBytes: number;
  private frames: Frame[] = [];
  private size = 0;
  private stride = 1;

  constructor(mostBytes = MOST_BYTES) {
    this.mostBytes = mostBytes;
  }

  /** Call once for each frame, and `add` it if so. */
  wants(camera: string): boolean {
    const count = (this.counts.get(camera) ?? -1) + 1;
    this.counts.set(camera, count);
    return count % this.stride === 0;
  }

  /** The frame counts as `size` until `encode` has made it smaller. */
  add(camera: string, time: number, size: number, encode: () => Promise<Uint8Array>): void {
    const settle = (bytes?: Uint8Array) => {
      if (frame.isKept) this.resize(frame, bytes?.length ?? 0);
      return bytes;
    };
    const bytes = encode()
      .catch((error) => this.refuse(camera, explain(error)))
      .then(settle);
    const frame: Frame = { camera, count: this.counts.get(camera) ?? 0, time, size: 0, isKept: true, bytes };
    this.frames.push(frame);
    this.resize(frame, size);
    if (this.size <= this.mostBytes) return;
    this.stride *= 2;
    for (const each of this.frames.filter(({ count }) => count % this.stride !== 0)) {
      each.isKept = false;
      this.resize(each, 0);
    }
    this.frames = this.frames.filter(({ isKept }) => isKept);
  }

  /** The reason shows if the camera is left with no frame at all. */
  refuse(camera: string, reason: string): undefined {
    this.refusals.set(camera, reason);
  }

  async finish(): Promise<Footage[]> {
    const all = await Promise.all(this.frames.map(async (frame) => ({ ...frame, bytes: await frame.bytes })));
    all.sort((a, b) => a.time - b.time);
    return [...new Set([...this.counts.keys(), ...this.refusals.keys()])].map((name) => {
      const own = all.flatMap(({ camera, time, bytes }) => (camera === name && bytes ? { time, bytes } : []));
      if (own.length === 0) return { name, kind: "missing", reason: this.refusals.get(name) ?? "It has no frames." };
      return { name, kind: "frames", times: own.map(({ time }) => time), frames: own.map(({ bytes }) => bytes) };
    });
  }

  private resize(frame: Frame, size: number): void {
    this.size += size - frame.size;
    frame.size = size;
  }
}
