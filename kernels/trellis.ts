// The recursions of src/hmm (Rabiner 1989, equations 20, 25 and 33), four states at a time.
export { carryBest, forwardBest, observeBest, trace } from "./trellis/best";
export { configure, failure } from "./trellis/layout";
export { carrySums, forwardSums, lastTotal, observeSums, share, smooth } from "./trellis/sums";
