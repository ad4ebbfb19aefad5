/** From a whole recording's log scores to a label for each frame. */
import { forwardBackward, viterbi } from "../hmm/decode.ts";
import { ergodic } from "../hmm/topologies.ts";
import type { Matrix } from "../numeric/matrix.ts";
import { range } from "../numeric/statistics.ts";
import { Follower } from "./follower.ts";
import type { Labeller, Place } from "./model.ts";

export interface Decoded {
  labels: Int32Array;
  /** Of each frame's label, before calibration. */
  probabilities: Float64Array;
}

type Decoding = Pick<Labeller, "hmm" | "decoder" | "trust">;

/** A change of label must win this many frames' worth of probability, so that no sliver appears at a near tie. */
const CHANGE_COST = 0.5;

/** The paper's VS, or else the labels that are expected to get the most frames right. */
export function decodeOffline({ hmm, decoder }: Decoding, logScores: Matrix): Decoded & { posteriors: Matrix } {
  const { posteriors } = forwardBackward(hmm, logScores, hmm.labels);
  const free = ergodic(range(logScores.columns));
  const transitions = free.transitions.map((move) => ({
    ...move,
    probability: move.from === move.to ? 1 : Math.exp(-CHANGE_COST),
  }));
  const labels =
    decoder === "viterbi"
      ? viterbi(hmm, logScores).path.map((state) => hmm.labels[state])
      : viterbi({ ...free, transitions }, posteriors).path;
  return {
    labels,
    posteriors,
    probabilities: Float64Array.from(labels, (label, t) => posteriors.data[t * posteriors.columns + label]),
  };
}

/** `gains` holds each frame's share of the log likelihood. */
export function decodeLive(
  labeller: Decoding,
  places: Place[],
  logScores: Matrix<Float64Array>,
  lag?: { seconds: number; times: Float64Array },
): Decoded & { gains: Float64Array } {
  const [labels, probabilities] = [new Int32Array(logScores.rows), new Float64Array(logScores.rows)];
  let decided = 0;
  const follower = new Follower(labeller, places, lag?.seconds ?? 0, ({ label, probability }) => {
    labels[decided] = label;
    probabilities[decided++] = probability;
  });
  const gains = new Float64Array(logScores.rows).map((_, t) => follower.step(lag?.times[t] ?? 0, logScores, t));
  follower.finish();
  return { labels, probabilities, gains };
}
