import { join } from "node:path";
import { formatRecording } from "../../formats/csv/write.ts";
import { writeAtomically } from "../../formats/files.ts";
import type { PegFault } from "../../simulation/peg/faults.ts";
import { simulatePegInHole } from "../../simulation/peg/simulate.ts";
import { formatTable, print, showProgress } from "../terminal.ts";

export async function simulateCommand({
  output,
  runs,
  seed,
  fault,
}: {
  output: string;
  runs: number;
  seed: number;
  fault?: PegFault;
}): Promise<void> {
  const rows = [["file", "seconds", fault ? `${fault} at (s)` : ""]];
  for (let run = 0; run < runs; run++) {
    showProgress("Simulating", run, runs);
    const { recording, faultSeconds } = await simulatePegInHole({ seed, run, fault });
    const path = join(output, `${recording.name}.csv`);
    await writeAtomically(path, formatRecording(recording));
    rows.push([path, recording.rowTimes[recording.rowTimes.length - 1].toFixed(2), faultSeconds?.toFixed(2) ?? ""]);
  }
  print(formatTable(rows));
}
