import { checkReplaceable } from "../../formats/files.ts";
import { writeModel } from "../../formats/model.ts";
import type { ReadOptions } from "../../formats/recordings.ts";
import { machineTable, structureTable } from "../../report/segmentation/tables.ts";
import { type TrainOptions, train } from "../../segmentation/train.ts";
import { hasCycles } from "../../segmentation/training/structure.ts";
import { formatTable, note, print, showProgress } from "../terminal.ts";
import { readAll } from "./input.ts";

export async function trainCommand(
  paths: string[],
  options: ReadOptions & TrainOptions & { output: string },
): Promise<void> {
  await checkReplaceable(
    options.output,
    "a model",
    (text) => text.trimStart().startsWith("{") || options.output.endsWith(".json"),
  );
  const recordings = await readAll(paths, options);
  const training = train(recordings, { ...options, onProgress: showProgress });
  const { labels, places, inputs } = training.model;
  await writeModel(options.output, training.model);

  const hasBranches =
    places.some(({ next }) => next.length > 1) || places.filter(({ starts }) => starts > 0).length > 1;
  const shape = [hasBranches && "branches", hasCycles(places) && "cycles"].filter(Boolean).join(" and ");
  print(`Channels: ${inputs.signals.map(({ name }) => name).join(", ")}`);
  print(
    `Task: ${labels.length} sub-tasks at ${places.length} places, ${shape ? `with ${shape}` : "in a fixed order"}\n`,
  );
  print(`${formatTable(structureTable(training.model))}\n`);
  if (training.topology !== "learned")
    print(`HMM: ${training.topology}, ${training.model.live.hmm.start.length} states\n`);
  print(formatTable(machineTable(training)));
  for (const line of training.notes) note(line);
  note(`Wrote ${options.output}. Label other recordings with: dockhand segment PATH -m ${options.output}`);
}
