import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const scratch = mkdtempSync(join(tmpdir(), "dockhand-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

const ONE_THREAD = {
  OMP_NUM_THREADS: "1",
  MKL_NUM_THREADS: "1",
  OPENBLAS_NUM_THREADS: "1",
  PYTHONDONTWRITEBYTECODE: "1",
};
const run = (program, args) =>
  execFileSync(program, args, {
    env: { ...process.env, ...ONE_THREAD },
    maxBuffer: 2 ** 30,
    encoding: "utf8",
    stdio: "pipe",
  });

export const python = (...args) => run(process.env.PEER_PYTHON ?? "python3", args);
export const dockhand = (...args) =>
  run(process.execPath, [join(import.meta.dirname, "../../dist/cli/main.js"), ...args]);

/** Runs a script in bench/peers. An array is given as `{ data, shape }`. */
export function peer(name, input) {
  const asFile = (key, value) => {
    if (!ArrayBuffer.isView(value?.data)) return value;
    writeFileSync(join(scratch, key), value.data);
    return { path: join(scratch, key), shape: value.shape ?? [value.rows, value.columns] };
  };
  return JSON.parse(python(join(import.meta.dirname, `../peers/${name}.py`), JSON.stringify(input, asFile)));
}

/** The shortest of as many runs as begin within `budgetSeconds`, and the last result. */
export function bestTime(work, budgetSeconds = 3) {
  let [best, total, result] = [Infinity, 0];
  for (let runs = 0; total < budgetSeconds && runs < 200; runs++) {
    const started = performance.now();
    result = work();
    const seconds = (performance.now() - started) / 1000;
    [best, total] = [Math.min(best, seconds), total + seconds];
  }
  return [best, result];
}

/** The percentage of the places at which `truth` is not empty and `found` equals it. */
export function agreement(found, truth) {
  const scored = [...truth.keys()].filter((i) => truth[i] !== "");
  return (100 * scored.filter((i) => found[i] === truth[i]).length) / scored.length;
}
