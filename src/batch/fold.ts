import type { Recording } from "../recording/recording.ts";
import { type EvaluateOptions, type Fold, testFold } from "../segmentation/evaluate.ts";

export function prepare({ recordings, options }: { recordings: Recording[]; options: EvaluateOptions }) {
  return (fold: Fold) => testFold(recordings, fold, options);
}
