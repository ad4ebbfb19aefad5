export { DockhandError, type ErrorCode } from "./errors.ts";
export type { OnProgress } from "./progress.ts";
export {
  type Channel,
  type Clock,
  type Columns,
  createRecording,
  labelsAt,
  type Recording,
  type Span,
} from "./recording/recording.ts";
export type { Diagnosis } from "./segmentation/diagnostics.ts";
export { type EvaluatedRun, type EvaluateOptions, type Evaluation, evaluate } from "./segmentation/evaluate.ts";
export type { Alarm } from "./segmentation/guard/guard.ts";
export type { Scores } from "./segmentation/metrics.ts";
export type { Place, TaskModel } from "./segmentation/model.ts";
export { Monitor, type MonitorEvent, type MonitorOptions, type MonitorStatus } from "./segmentation/monitor.ts";
export { type Review, review } from "./segmentation/review.ts";
export { type Segmentation, type SegmentOptions, segment } from "./segmentation/segment.ts";
export type { Preset, Topology } from "./segmentation/settings.ts";
export { modelFromJson, modelToJson } from "./segmentation/stored.ts";
export { type Training, type TrainOptions, train } from "./segmentation/train.ts";
