// A user's program for Node, on every export. It prints what it found.
import { DockhandError, readModel, readRecordings, segment, simulatePegInHole } from "dockhand";
import { Link } from "dockhand/ros";
import { decode, refusal } from "./core.js";

const [recording] = await readRecordings("formats/csv.csv");
const { spans } = segment(await readModel("task.json"), recording);
const peg = await simulatePegInHole({ seed: 1, run: 0 });
const link = await Link.open("no address").catch((error: unknown) => error instanceof DockhandError && error.code);

console.log(
  JSON.stringify({
    labels: spans.map(({ label }) => label),
    pegSubTasks: peg.recording.spans.length,
    path: decode(),
    codes: [refusal(), link],
  }),
);
