type Between = [least: number, most: number];

/** How large and how rough the simulated world is. */
export interface Conditions {
  roomMetres: Between;
  pieces: Between;
  /**
   * "out-of-range": the landmark is beyond the omnidirectional camera's range.
   * "mixed": it is out of sight in 60% of starts, and the rest are anywhere.
   * "awkward": the same, but a quarter of all starts are right beside the dock.
   */
  starts: "out-of-range" | "mixed" | "awkward";
  /** The standard deviation of each channel of each pixel, in levels of 255. */
  noiseLevels: number;
  /** The share by which the light differs across the room. */
  lightVariation: number;
  /** Each mission draws a gain for the cameras from this range, and moves each channel's by up to `cast` of it. */
  exposure: Between;
  cast: number;
  /** The standard deviation of the share by which each wheel slips, for each mission and again for each step. */
  slip: number;
  /** A wheel that is asked for less does not turn. */
  deadBandMetresPerSecond: number;
  /** How old a frame is when it arrives. */
  delaySeconds: number;
  lostFrames: number;
  /** Each camera is turned by this much, about an axis drawn at random, from where the robot believes it to be. */
  mountErrorDegrees: number;
  /** A board of the landmark's colour, 1.5 to 2.5 times as wide and as high, stands by a wall. */
  hasLookAlike: boolean;
  hasPerson: boolean;
  /** The robot has a laser scanner, which sees every solid up to a table's height. */
  hasLaser: boolean;
}

const paper: Conditions = {
  roomMetres: [4, 6],
  pieces: [4, 7],
  starts: "out-of-range",
  noiseLevels: 4,
  lightVariation: 0.3,
  exposure: [1, 1],
  cast: 0,
  slip: 0.02,
  deadBandMetresPerSecond: 0,
  delaySeconds: 0,
  lostFrames: 0,
  mountErrorDegrees: 0,
  hasLookAlike: false,
  hasPerson: false,
  hasLaser: false,
};

const nominal: Conditions = {
  ...paper,
  roomMetres: [4, 8],
  pieces: [4, 10],
  starts: "mixed",
  delaySeconds: 0.1,
  mountErrorDegrees: 0.3,
};

const harsh: Conditions = {
  ...nominal,
  starts: "awkward",
  exposure: [0.5, 1.6],
  cast: 0.15,
  slip: 0.08,
  deadBandMetresPerSecond: 0.03,
  delaySeconds: 0.3,
  lostFrames: 0.2,
  hasLookAlike: true,
  hasPerson: true,
};

export const CONDITIONS = { nominal, harsh, paper };
