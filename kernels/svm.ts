// The hot loops of src/svm.
export { decide, kernelRows } from "./svm/gaussian";
export { gatherKernel, optimise, setBars, steepest, subtractRows } from "./svm/smo";
