export { readModel, writeModel } from "./formats/model.ts";
export { type ReadOptions, readRecordings } from "./formats/recordings.ts";
export * from "./index.ts";
export { openPegInHole, type PegInHole } from "./simulation/peg/drive.ts";
export type { PegFault } from "./simulation/peg/faults.ts";
export { type PegOptions, type PegRun, simulatePegInHole } from "./simulation/peg/simulate.ts";
