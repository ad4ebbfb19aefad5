/** Labels and the guard as an MCAP file on the source's own clock, so that Foxglove can show the two together. */
import { DockhandError } from "../../errors.ts";
import { rowsByTime } from "../../recording/order.ts";
import type { Recording } from "../../recording/recording.ts";
import type { Segmentation } from "../../segmentation/segment.ts";
import { nanosecondsAt } from "../stamps.ts";
import { writeMcap } from "./write.ts";

export function writeLabels(path: string, { name, rowTimes, clock }: Recording, result: Segmentation): Promise<void> {
  const rows = rowsByTime(rowTimes);
  if (nanosecondsAt(rowTimes[rows[0]], clock) < 0n)
    throw new DockhandError(
      "bad-recording",
      `${name} has times below 0, which MCAP cannot hold. Choose another format.`,
    );
  return writeMcap(path, async (addTopic) => {
    const subtask = await addTopic("/dockhand/subtask", "dockhand.Subtask", { data: "string" });
    const status = await addTopic("/dockhand/status", "dockhand.Status", {
      label: "string",
      confidence: "number",
      guard: "number",
      alarm: "boolean",
    });
    for (const [i, row] of rows.entries()) {
      const [time, label] = [nanosecondsAt(rowTimes[row], clock), result.labels[row]];
      if (label !== result.labels[rows[i - 1]]) await subtask(time, { data: label });
      await status(time, {
        label,
        confidence: result.confidence[row],
        guard: result.guard[row],
        alarm: result.alarm[row] === 1,
      });
    }
  });
}
