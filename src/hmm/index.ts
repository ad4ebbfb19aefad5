export { type Matrix, matrixOf } from "../numeric/matrix.ts";
export { type BaumWelchOptions, type BaumWelchResult, baumWelch } from "./baum-welch.ts";
export { forwardBackward, viterbi } from "./decode.ts";
export { OnlineDecoder } from "./filter.ts";
export { denseHmm, type Hmm, type Transition } from "./model.ts";
export { ergodic, leftRight, parallelPaths } from "./topologies.ts";
