import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { root } from "../support.ts";

test("the example inserts the peg on the detected sub-tasks, and the guard stops each jam", () => {
  const output = execFileSync(process.execPath, ["examples/switch-controllers.js", "1", "2"], {
    cwd: root,
    encoding: "utf8",
  });
  const runs = output.trim().split("\n\n");
  const subtasks = (run) => [...run.matchAll(/ s {2}(\w+)$/gm)].map(([, label]) => label);
  expect(runs.length).toBe(4);
  for (const [i, run] of runs.entries()) {
    const jams = i % 2 === 1;
    expect(subtasks(run)).toEqual(["move", "tap", "move", "insert", ...(jams ? [] : ["move"])]);
    expect(run).toMatch(jams ? /Stopped by the guard at a depth of [12]\d mm/ : /Finished at a depth of 3[4-7] mm/);
  }
});
