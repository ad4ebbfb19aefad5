// A mission as a recording: a sample of these channels at each step, labelled by phase.
// The first four tell the phases apart. The rest stay near zero in a good mission and jump in a fault, for the guard.

import type { Driver } from "./driver.ts";
import { intoFrame } from "./geometry.ts";
import type { Phase } from "./pilot.ts";
import type { Senses, Speeds } from "./robot.ts";
import type { RobotSettings } from "./settings.ts";
import { toWheels } from "./wheels.ts";

export const CHANNELS = [
  "speed",
  "station_seen",
  "policy_steers",
  "gripper_closed",
  "wheel_stall",
  "sighting_jump",
  "grip_empty",
] as const;

export interface Sample {
  seconds: number;
  phase: Phase;
  /** How many phases have begun, this one included. */
  phaseCount: number;
  /** In the order of CHANNELS. */
  values: number[];
}

export interface VitalsOptions {
  settings: RobotSettings;
  onSample?: (sample: Sample) => void;
  /** Asked at each step. True raises an alarm: the robot stops, and tries again if it has retries left. */
  guard?: (sample: Sample) => boolean;
}

/** Unwinds the phase that the guard objected to. */
export class Alarm extends Error {}

/** A wheel may stand this long as it starts or turns round. */
const STARTING_SECONDS = 0.25;

export class Vitals {
  isGripping = false;
  hasHeld = false;
  /** While set, the guard is not asked: the robot is already standing still because of an alarm. */
  isMuted = false;
  private readonly options: VitalsOptions;
  private readonly startSeconds: number;
  private before: Senses;
  private stalledSeconds = [0, 0];

  constructor(options: VitalsOptions, senses: Senses) {
    this.options = options;
    this.before = senses;
    this.startSeconds = senses.timeSeconds;
  }

  take({ phase, phaseCount, senses, perception }: Driver, command: Speeds): void {
    const { settings, onSample, guard } = this.options;
    const { widthMetres: track, slowestMetresPerSecond } = settings.body;
    const elapsed = senses.timeSeconds - this.before.timeSeconds;
    const moved = intoFrame(this.before.odometry, senses.odometry);
    const turned = toWheels(moved.x, moved.heading, track);
    this.before = senses;
    this.stalledSeconds = toWheels(command.metresPerSecond, command.radiansPerSecond, track).map((asked, i) =>
      Math.abs(asked) >= 0.8 * slowestMetresPerSecond && Math.abs(turned[i]) < 0.05 * Math.abs(asked) * elapsed
        ? this.stalledSeconds[i] + elapsed
        : 0,
    );

    const values = [
      moved.x / elapsed,
      Number(perception.hasStation),
      Number(phase === "dock"),
      Number(this.isGripping),
      Math.max(Math.max(...this.stalledSeconds) - STARTING_SECONDS, 0),
      perception.jumpMetres,
      Number(this.isGripping && !senses.holding),
    ];
    const sample = {
      seconds: Math.round(1e6 * (senses.timeSeconds - this.startSeconds)) / 1e6,
      phase,
      phaseCount,
      values,
    };
    onSample?.(sample);
    if (!this.isMuted && guard?.(sample)) throw new Alarm();
  }
}
