export const PRESETS = ["default", "paper"] as const;
export type Preset = (typeof PRESETS)[number];

/** The shapes of Castellani et al., figure 2, or states with durations for each place that the labels show. */
export const TOPOLOGIES = ["learned", "left-right", "parallel", "ergodic"] as const;
export type Topology = (typeof TOPOLOGIES)[number];

/** A preset is one choice of these. Both run through the same code. */
export interface Settings {
  /** Frames in a typical sub-task. Never more than one for each sample. */
  framesPerSubTask: number;
  /** Each channel alone, or with its trends and speeds. Context comes with warped copies and weighted features. */
  features: "raw" | "context";
  /** The most frames that the SVMs train on. */
  examples: number;
  gamma: number;
  cost: number;
  tolerance: number;
  removesDependentVectors: boolean;
  /** From margins to probabilities: each on its own as in equation 3, or against each other. */
  link: "sigmoid" | "softmax";
  /** k in equation 3. */
  slope: number;
  /** The power of P(j) that Bayes' rule divides by. */
  priorPower: number;
  /** How many frames of a typical sub-task count as independent. With context, frames repeat each other's evidence. */
  independentFrames: number;
  /** Folds of the training recordings, for calibration. 0 for none. */
  folds: number;
  /** "plainest" is the first of left-right, parallel and ergodic that suits the label sequences. */
  topology: Topology | "plainest";
  decoder: "viterbi" | "posterior";
  guard: "likelihood" | "envelope";
}

export const SETTINGS: Record<Preset, Settings> = {
  paper: {
    framesPerSubTask: Infinity,
    features: "raw",
    examples: 1500,
    gamma: 1 / (2 * 2 ** 2), // Sigma is 2 (equation 5), here in standard deviations.
    cost: 10,
    tolerance: 1e-3,
    removesDependentVectors: true,
    link: "sigmoid",
    slope: 2,
    priorPower: 1,
    independentFrames: Infinity,
    folds: 0,
    topology: "plainest",
    decoder: "viterbi",
    guard: "likelihood",
  },
  default: {
    framesPerSubTask: 32,
    features: "context",
    examples: 3500,
    gamma: 1.3,
    cost: 1,
    tolerance: 0.03,
    removesDependentVectors: false,
    link: "softmax",
    slope: 3,
    priorPower: 0.6,
    independentFrames: 3.8,
    folds: 3,
    topology: "learned",
    decoder: "posterior",
    guard: "envelope",
  },
};
