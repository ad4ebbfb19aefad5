// npm run bench -- [DATA_DIR] [--only NAME,...]
// Times dockhand and its peers on the same data and the same one core. PEER_PYTHON names the Python of
// bench/peers/environment.yml. Without DATA_DIR, which holds segmentation/SET/, the rows on real data are left out.
import { spawnSync } from "node:child_process";
import { availableParallelism } from "node:os";
import { parseArgs } from "node:util";
import { formatTable } from "../../dist/cli/terminal.js";
import { learning, vision } from "./docking.js";
import { hmm } from "./hmm.js";
import { job, live, start } from "./labelling.js";
import { svm } from "./svm.js";

if (availableParallelism() > 1) {
  const { status, error } = spawnSync(
    "taskset",
    ["-c", String(availableParallelism() - 1), process.execPath, ...process.argv.slice(1)],
    {
      stdio: "inherit",
    },
  );
  if (error) console.error("The benchmark needs Linux's taskset, to hold both sides to one core.");
  process.exit(status ?? 1);
}

const { values, positionals } = parseArgs({ allowPositionals: true, options: { only: { type: "string" } } });
const [data] = positionals;
const benchmarks = { svm, ...(data && { live }), hmm, ...(data && { job }), vision, learning, start };
const inUnits = (seconds) => {
  const [scale, unit] = seconds >= 1 ? [1, "s"] : seconds >= 1e-3 ? [1e3, "ms"] : [1e6, "µs"];
  return `${Number((scale * seconds).toPrecision(3))} ${unit}`;
};

const table = [["work", "peer", "dockhand", "peer's", "ratio", "target", "check"]];
for (const [name, benchmark] of Object.entries(benchmarks)) {
  if (values.only && !values.only.split(",").includes(name)) continue;
  for await (const { work, peer, ours, theirs, target, agrees, check } of benchmark(data)) {
    const ratio = theirs / ours;
    table.push([
      work,
      peer,
      inUnits(ours),
      inUnits(theirs),
      ratio.toFixed(1),
      `${target}${ratio < target ? " missed" : ""}`,
      agrees ? check : `FAILED: ${check}`,
    ]);
    console.error(table.at(-1).join(" | "));
    if (!agrees) process.exitCode = 1;
  }
}
console.log(formatTable(table));
