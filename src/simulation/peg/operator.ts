/**
 * A scripted teleoperator who does the paper's task: tap the board with the peg, insert it and let go, tap with the
 * bare fingers, take the peg and extract it, tap again. Speed, aim and force differ from run to run and step to step.
 * As in the paper's figure 6, a contact sub-task lasts for as long as the operator feels the contact.
 */
import type { Random } from "../../numeric/random.ts";
import { RATE_HZ, type Reading } from "./rig.ts";
import { type Controls, FINGERS_TOUCH, HOLE_DEPTH, JAW_TRAVEL, PEG_TOUCHES } from "./scene.ts";

export type SubTask = "move" | "tap" | "insert" | "extract";
export type Mishap = "jam" | "missed-hole";

/** Yields once for each sample, and gets that sample's reading back. */
type Action = Generator<void, void, Reading>;

const TAP_Y = 0.06;
const SEATED = PEG_TOUCHES + HOLE_DEPTH;
const FELT_NEWTONS = 1.5;

export const JAM_NEWTONS = 150;

/** Clear of the board, with the peg in hand. */
export function drawStart(random: Random): Controls {
  const jaw = -random.uniform(0.007, 0.009);
  return { x: 0, y: random.uniform(0.08, 0.12), z: 0, twist: 0, jaw, clamp: 0 };
}

/** The hand's x at which the hole seizes the peg. */
export function drawJamDepth(random: Random): number {
  return PEG_TOUCHES + random.uniform(0.014, 0.022);
}

export class Operator {
  readonly controls: Controls;
  subTask: SubTask = "move";
  /** Set once a mishap has begun. */
  isInTrouble = false;
  private readonly random: Random;
  private readonly pace: number;
  private readonly vigour: number;
  private readonly squeeze: number;

  constructor(random: Random) {
    this.random = random;
    this.pace = random.uniform(0.7, 1.4);
    this.vigour = random.uniform(0.8, 1.25);
    this.controls = drawStart(random);
    this.squeeze = this.controls.jaw;
  }

  /** After a mishap the operator pushes harder, gives up, and the run ends. */
  *perform(mishap?: Mishap): Action {
    const aim = () => this.random.normal(0, 0.0003);
    const miss = this.random.uniform(0.011, 0.016);
    const hole = { y: aim() + (mishap === "missed-hole" ? miss : 0), z: aim() };
    yield* this.tap(PEG_TOUCHES);
    yield* this.reach({ x: PEG_TOUCHES - 0.008, ...hole }, 1.3);
    yield* this.insert(mishap);
    if (mishap) return;
    yield* this.reach({ jaw: JAW_TRAVEL }, 0.5);
    yield* this.reach({ x: PEG_TOUCHES }, 0.8);
    yield* this.tap(FINGERS_TOUCH);
    yield* this.reach({ x: PEG_TOUCHES }, 0.7);
    yield* this.reach(hole, 1);
    yield* this.reach({ x: SEATED }, 0.8);
    yield* this.reach({ jaw: this.squeeze }, 0.5);
    yield* this.extract();
    yield* this.tap(PEG_TOUCHES);
    yield* this.reach({ x: 0, y: this.random.uniform(0.08, 0.12) }, 1.1);
  }

  private *tap(surface: number): Action {
    yield* this.reach({ y: TAP_Y + this.random.normal(0, 0.004), z: this.random.normal(0, 0.003) }, 1);
    yield* this.reach({ x: surface - 0.008 }, 0.6);
    const [speed, force] = [this.vary(0.04), this.vigour * this.random.uniform(24, 34)];
    yield* this.push(speed, ({ fx }) => fx > FELT_NEWTONS);
    this.subTask = "tap";
    yield* this.push(speed, ({ fx }) => fx > force);
    yield* this.reach({}, 0.15);
    yield* this.push(-speed, ({ fx }) => fx < FELT_NEWTONS);
    this.subTask = "move";
    yield* this.reach({ x: surface - 0.012 }, 0.4);
  }

  private *insert(mishap?: Mishap): Action {
    const [speed, force] = [this.vary(0.018), this.vigour * this.random.uniform(14, 18)];
    const [twisting, jamsAt] = [this.vary(0.25), drawJamDepth(this.random)];
    yield* this.push(speed, ({ fx }) => fx > FELT_NEWTONS);
    this.subTask = "insert";
    if (mishap === "jam") {
      yield* this.push(speed, () => this.controls.x > jamsAt, twisting);
      this.controls.clamp = JAM_NEWTONS;
    }
    if (mishap) {
      this.isInTrouble = true;
      yield* this.push(speed, ({ fx }) => fx > 3 * force);
      yield* this.reach({ twist: this.controls.twist + 0.1 }, 1.5);
    } else yield* this.push(speed, ({ fx }) => this.controls.x > SEATED && fx > force, twisting);
    yield* this.push(-speed, ({ fx }) => fx < FELT_NEWTONS);
    this.subTask = "move";
    if (mishap) yield* this.reach({}, 1);
  }

  private *extract(): Action {
    const [speed, twisting] = [-this.vary(0.018), -this.vary(0.25)];
    yield* this.push(speed, ({ fx }) => fx < -FELT_NEWTONS, twisting);
    this.subTask = "extract";
    yield* this.push(speed, ({ fx }) => this.controls.x < PEG_TOUCHES + 0.015 && fx > -FELT_NEWTONS, twisting);
    this.subTask = "move";
    yield* this.reach({ x: PEG_TOUCHES - 0.015 }, 0.6);
  }

  /** A minimum-jerk move of the given controls, which takes about `seconds`. */
  private *reach(target: Partial<Controls>, seconds: number): Action {
    const samples = Math.ceil(RATE_HZ / this.vary(1 / seconds));
    const from = { ...this.controls };
    for (let i = 1; i <= samples; i++) {
      const t = i / samples;
      const share = t ** 3 * (10 - 15 * t + 6 * t * t);
      for (const [name, to] of Object.entries(target) as [keyof Controls, number][]) {
        this.controls[name] = from[name] + share * (to - from[name]);
      }
      yield;
    }
  }

  /** Advances along x, unsteadily as a hand does, until the operator feels what they wait for or tires of waiting. */
  private *push(metresPerSecond: number, isDone: (felt: Reading) => boolean, radiansPerSecond = 0): Action {
    const [phase, hertz] = [this.random.uniform(0, 2 * Math.PI), this.random.uniform(1.5, 3)];
    for (let i = 0; i < 8 * RATE_HZ; i++) {
      const waver = 0.4 * Math.sin(phase + (2 * Math.PI * hertz * i) / RATE_HZ);
      this.controls.x += (metresPerSecond * (1 + waver)) / RATE_HZ;
      this.controls.twist += (radiansPerSecond * (1 - waver)) / RATE_HZ;
      if (isDone(yield)) return;
    }
  }

  private vary(speed: number): number {
    return speed * this.pace * this.random.uniform(0.8, 1.25);
  }
}
