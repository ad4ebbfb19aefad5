/** Training, as in Castellani et al., figure 1: first the SVMs, then the HMM on their scores, then the guard. */
import { DockhandError } from "../errors.ts";
import { baumWelch } from "../hmm/baum-welch.ts";
import { Random } from "../numeric/random.ts";
import { range } from "../numeric/statistics.ts";
import type { OnProgress } from "../progress.ts";
import type { Recording } from "../recording/recording.ts";
import { UNCALIBRATED } from "./confidence.ts";
import { decodeLive, decodeOffline } from "./decode.ts";
import { logScoresOf } from "./emissions.ts";
import type { FeatureSet } from "./features.ts";
import type { Labeller, LabellingModel, TaskModel } from "./model.ts";
import { type Preset, SETTINGS, type Settings, type Topology } from "./settings.ts";
import { type Course, prepareCourse } from "./training/demonstrations.ts";
import { fitEmissions, type MachineSummary } from "./training/emissions.ts";
import { withVirtualTakes } from "./training/examples.ts";
import { learnGuard } from "./training/guard.ts";
import { describePlaces, findRoutes, hasCycles, learnedHmm, paperHmm } from "./training/structure.ts";
import { assignFolds, validate } from "./training/validation.ts";

export interface TrainOptions {
  preset?: Preset;
  /** Names, or patterns with * and ?. By default, every channel that is not a stamp or a counter. */
  channels?: string[];
  topology?: Topology;
  /** The share of good runs on which the guard may raise an alarm. 0.05 by default. */
  falseAlarmRate?: number;
  onProgress?: OnProgress;
}

export interface Training {
  model: TaskModel;
  topology: Topology;
  /** For each label, of the SVMs that label off-line. */
  machines: MachineSummary[];
  /** What the user should know about how it went. */
  notes: string[];
}

/** The live labeller, the off-line one, and the guard. */
const STAGES = 3;

/** Learns a task from labelled recordings of good runs. The same input always gives the same model. */
export function train(recordings: Recording[], options: TrainOptions = {}): Training {
  const { falseAlarmRate = 0.05, onProgress } = options;
  if (!(falseAlarmRate > 0 && falseAlarmRate < 1))
    throw new DockhandError("bad-option", "The false-alarm rate must lie between 0 and 1.");
  const { course, model, notes, ...rest } = trainLabellers(recordings, options);
  onProgress?.("Training", STAGES - 1, STAGES);
  const guard = learnGuard(course, model, SETTINGS[model.preset].guard, falseAlarmRate);
  const isBlind =
    course.demonstrations.length < 5
      ? ["With fewer than five recordings the guard knows little of what is normal, and catches only gross faults."]
      : [];
  return { ...rest, model: { ...model, guard }, notes: [...notes, ...isBlind] };
}

/** All of training but the guard. */
export function trainLabellers(
  recordings: Recording[],
  { preset = "default", topology: shape, channels, onProgress }: TrainOptions,
) {
  if (!Object.hasOwn(SETTINGS, preset)) throw new DockhandError("bad-option", `There is no preset "${preset}".`);
  const settings = { ...SETTINGS[preset], topology: shape ?? SETTINGS[preset].topology };
  const course = prepareCourse(recordings, settings.framesPerSubTask, channels);
  const contexts = settings.features === "raw" ? (["none"] as const) : (["past", "both"] as const);
  const fits = contexts.map((context, i) => {
    onProgress?.("Training", i, STAGES);
    return fitLabeller(course, context, settings);
  });

  const { labels, inputs, frameSeconds } = course;
  const [live, offline] = fits.map(({ labeller }) => labeller);
  const { places, topology, summaries } = fits[fits.length - 1];
  const notes = [
    ...course.notes,
    ...fits
      .filter(({ gap }) => gap > 10 * settings.tolerance)
      .map(({ gap }) => `An SVM stopped ${gap.toPrecision(2)} short of its optimum.`),
    ...(live.trust < 1 || offline?.trust < 1
      ? ["On held-out recordings the signals told the sub-tasks apart poorly, so labels lean on order and timing."]
      : []),
  ];
  const model: LabellingModel = { preset, labels, inputs, frameSeconds, places, live, offline };
  return { course, model, topology, machines: summaries, notes };
}

function fitLabeller(course: Course, context: FeatureSet["context"], settings: Settings) {
  const { labels, demonstrations, frameSeconds, typicalSeconds } = course;
  const takes = assignFolds(demonstrations, settings.folds);
  const pool = context === "none" ? takes : withVirtualTakes(takes, context, settings.examples, new Random(1));
  const fitted = fitEmissions(pool, { context, typicalFrames: typicalSeconds / frameSeconds }, labels.length, settings);
  const routes = findRoutes(takes.map((take) => take.labels));
  const places = describePlaces(routes, frameSeconds);
  const { decoder } = settings;
  // Live, a cyclic task gains nothing from tempos.
  const hasTempos = context === "both" || !hasCycles(places);

  const shape = settings.topology === "learned" ? undefined : paperHmm(routes, labels.length, settings.topology);
  const scores = shape ? takes.map(({ frames }) => logScoresOf(fitted.emissions, frames)) : [];
  const hmm = shape
    ? {
        ...baumWelch(shape.hmm, scores, { tolerance: 1e-4, pseudocount: 0.01 }).hmm,
        emits: shape.hmm.emits,
        labels: shape.hmm.emits,
      }
    : learnedHmm(routes, labels.length, hasTempos);

  const foldHmms = range(settings.folds).map((fold) => {
    const others = takes.filter(({ folds }) => folds[0] !== fold).map((take) => take.labels);
    return shape || others.length === 0 ? hmm : learnedHmm(findRoutes(others), labels.length, hasTempos);
  });
  const { trust, calibration } =
    settings.folds === 0
      ? { trust: 1, calibration: UNCALIBRATED }
      : validate(takes, fitted, hasCycles(places), (logScores, fold, trust) => {
          const decoding = { hmm: foldHmms[fold], decoder, trust };
          return context === "both" ? decodeOffline(decoding, logScores) : decodeLive(decoding, places, logScores);
        });
  const labeller: Labeller = {
    emissions: { ...fitted.emissions, evidence: trust * fitted.emissions.evidence },
    hmm,
    decoder,
    trust,
    calibration,
  };
  return {
    labeller,
    places,
    topology: shape?.topology ?? "learned",
    summaries: fitted.summaries,
    gap: fitted.gap,
  } as const;
}
