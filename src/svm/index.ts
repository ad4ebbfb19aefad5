export { type Matrix, matrixOf } from "../numeric/matrix.ts";
export { createDecider, type Machines } from "./machines.ts";
export { type Reduction, removeDependentVectors } from "./reduce.ts";
export { type Problem, type SvmOptions, type TrainedMachines, trainMachines, trainOneVsAll } from "./train.ts";
