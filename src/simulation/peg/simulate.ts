import { Random } from "../../numeric/random.ts";
import { createRecording, type Recording } from "../../recording/recording.ts";
import type { PegFault } from "./faults.ts";
import { Operator } from "./operator.ts";
import { CHANNELS, RATE_HZ, type Reading, Rig } from "./rig.ts";

export interface PegRun {
  recording: Recording;
  /** When the fault began, if there is one. */
  faultSeconds?: number;
}

export interface PegOptions {
  seed: number;
  /** Which of that seed's runs. With a fault, it is the same run up to the fault. */
  run: number;
  fault?: PegFault;
}

/** One labelled peg-in-hole run at 100 Hz. */
export async function simulatePegInHole({ seed, run, fault }: PegOptions): Promise<PegRun> {
  const random = new Random(run * 2 ** 32 + seed);
  const operator = new Operator(random.fork());
  const rig = await Rig.create(operator.controls, random.fork());
  const readings: Reading[] = [];
  const labels: string[] = [];
  let faultSample: number | undefined;
  try {
    const script = operator.perform(fault === "noise" ? undefined : fault);
    for (let step = script.next(); !step.done; step = script.next(readings[readings.length - 1])) {
      if (operator.isInTrouble) faultSample ??= readings.length;
      readings.push(rig.step(operator.controls));
      labels.push(operator.subTask);
    }
  } finally {
    rig.dispose();
  }
  if (fault === "noise") faultSample = replaceWithNoise(readings, random);

  const recording = createRecording({
    name: `${fault ?? "peg"}_s${seed}_${String(run + 1).padStart(3, "0")}`,
    times: readings.map((_, i) => i / RATE_HZ),
    channels: CHANNELS.map((name) => [name, readings.map((reading) => Math.round(1e4 * reading[name]) / 1e4)]),
    labels,
  });
  return { recording, faultSeconds: faultSample && faultSample / RATE_HZ };
}

/** As in the paper's figure 8: 100 samples near the middle become noise, here of the size of the task's own forces. */
function replaceWithNoise(readings: Reading[], random: Random): number {
  const first = Math.floor(readings.length * random.uniform(0.35, 0.65));
  for (const reading of readings.slice(first, first + 100)) {
    for (const name of ["fx", "fy", "fz"] as const) reading[name] = random.normal(0, 15);
    for (const name of ["tx", "ty", "tz"] as const) reading[name] = random.normal(0, 0.15);
  }
  return first;
}
