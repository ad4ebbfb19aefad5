import type { Hmm } from "../hmm/model.ts";
import type { Machines } from "../svm/machines.ts";
import type { Calibration } from "./confidence.ts";
import type { FeatureSet } from "./features.ts";
import type { GuardModel } from "./guard/guard.ts";
import type { Scaling } from "./scaling.ts";
import type { Preset, Settings } from "./settings.ts";
import type { Inputs } from "./signals.ts";

/** A learned task. Sub-tasks go by their index in `labels` throughout. */
export interface TaskModel {
  preset: Preset;
  labels: string[];
  inputs: Inputs;
  frameSeconds: number;
  places: Place[];
  /** From the past alone. */
  live: Labeller;
  /** From the whole recording. Absent if `live` serves for both. */
  offline?: Labeller;
  guard: GuardModel;
}

export type LabellingModel = Omit<TaskModel, "guard">;

/** A sub-task at one point of the task. */
export interface Place {
  label: number;
  /** The median duration. */
  seconds: number;
  /** How many demonstrations began and ended here, and how often each other place came next. */
  starts: number;
  ends: number;
  next: { place: number; count: number }[];
}

/** One hybrid of SVMs and an HMM. */
export interface Labeller {
  emissions: Emissions;
  /** `labels` gives each state's sub-task. */
  hmm: Hmm & { emits: number[]; labels: number[] };
  decoder: Settings["decoder"];
  /** How well the signal told sub-tasks apart on held-out recordings. It is 1 usually, and `evidence` includes it. */
  trust: number;
  calibration: Calibration;
}

export interface Emissions extends Pick<Settings, "link" | "slope"> {
  /** Multiplies the log scores. */
  evidence: number;
  features: FeatureSet;
  /** Absent for raw features, which are in standard deviations already. */
  scaling?: Scaling;
  machines: Machines;
  /** What Bayes' rule divides by. */
  logPriors: number[];
}
