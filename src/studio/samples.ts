/** Simulated data to try the studio on. */
import { join } from "node:path";
import { fromFrame } from "../docking/geometry.ts";
import { robotSettings } from "../docking/settings.ts";
import { formatRecording } from "../formats/csv/write.ts";
import { writeAtomically } from "../formats/files.ts";
import { encodePng } from "../formats/picture.ts";
import { Random } from "../numeric/random.ts";
import { range } from "../numeric/statistics.ts";
import type { OnProgress } from "../progress.ts";
import { randomOffice } from "../simulation/office/office.ts";
import { buildRig } from "../simulation/office/rig.ts";
import { SimulatedRobot } from "../simulation/office/robot.ts";
import { PEG_FAULTS } from "../simulation/peg/faults.ts";
import { type PegOptions, simulatePegInHole } from "../simulation/peg/simulate.ts";

const RUNS = { labelled: 6, unlabelled: 3 };
const VIEWPOINTS = { near: { x: -0.5, y: 0.2, heading: 0.6 }, far: { x: -0.85, y: -0.4, heading: -2 } };

/** Peg-in-hole runs, some labelled and some gone wrong, and two pictures from the docking robot's mirror. */
export async function writeSamples(folder: string, onProgress?: OnProgress): Promise<void> {
  const good = RUNS.labelled + RUNS.unlabelled;
  const wanted: PegOptions[] = [
    ...range(good).map((run) => ({ seed: 1, run })),
    ...PEG_FAULTS.map((fault, i) => ({ seed: 1, run: good + i, fault })),
  ];
  for (const [i, options] of wanted.entries()) {
    onProgress?.("Simulating", i, wanted.length);
    const { recording } = await simulatePegInHole(options);
    const name = `run_${String(i + 1).padStart(2, "0")}.csv`;
    const spans = i < RUNS.labelled ? recording.spans : [];
    await writeAtomically(join(folder, name), formatRecording({ ...recording, spans }));
  }

  const rig = buildRig(robotSettings());
  const office = randomOffice(rig.settings, new Random(1));
  for (const [name, viewpoint] of Object.entries(VIEWPOINTS)) {
    const robot = new SimulatedRobot(rig, { ...office, start: fromFrame(office.dock, viewpoint) }, new Random(1));
    const { image } = await robot.capture("omni");
    await writeAtomically(join(folder, "pictures", `${name}.png`), await encodePng(image));
  }
}
