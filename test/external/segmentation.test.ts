import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readRecordings, segment, train } from "../../src/node.ts";
import { dockhand, scratchFolders, sharedData } from "../support.ts";

const scratch = scratchFolders();
const sets = join(sharedData, "segmentation");
const json = (path) => JSON.parse(readFileSync(path, "utf8"));
const evaluated = (set, ...options) => JSON.parse(dockhand("evaluate", join(sets, set), "--json", ...options).stdout);

test.each(readdirSync(sets))("the paper preset runs on %s", (set) => {
  const { offline, live } = evaluated(set, "--preset", "paper");
  for (const { accuracy } of [offline, live]) expect(accuracy).toBeGreaterThanOrEqual(set === "snap_assembly" ? 98 : 5);
});

test("evaluate agrees with the reference scorer on what train and segment write", () => {
  const folder = join(sets, "screwdriving");
  const { folds } = json(join(folder, "splits.json"));
  const files = (names) => names.toSorted().map((name) => join(folder, `${name}.csv`));
  const [model, outputs] = [join(scratch(), "task.json"), { offline: scratch(), live: scratch() }];
  for (const fold of folds) {
    dockhand("train", ...files(folds.flat().filter((name) => !fold.includes(name))), "--preset", "paper", "-o", model);
    dockhand("segment", ...files(fold), "-m", model, "--format", "samples", "-o", outputs.offline);
    dockhand("segment", ...files(fold), "-m", model, "--format", "samples", "-o", outputs.live, "--live");
  }
  const own = evaluated("screwdriving", "--preset", "paper");
  for (const [mode, output] of Object.entries(outputs)) {
    expect(own[mode]).toMatchObject(
      JSON.parse(execFileSync("python3", [join(sharedData, "../tools/score.py"), folder, output])),
    );
  }
});

test.each(
  Object.entries({ gesture_phases: 28.8, milling: 24.1, peeling: 64.8, peg_transfer: 80.1, screwdriving: 71.3 }),
)("off-line F1 on %s is at least the best peer's %d", (set, peer) => {
  expect(evaluated(set).offline.f1).toBeGreaterThanOrEqual(peer);
});

test("the guard catches at least 28 of the real faults, with at most 2 false", async () => {
  const folder = join(sharedData, "faults");
  const [{ model }, faults] = [train(await readRecordings(join(folder, "train"))), json(join(folder, "faults.json"))];
  const leads = (await readRecordings(join(folder, "test"))).map(
    (recording) => (faults[`${recording.name}.csv`]?.time ?? Infinity) - segment(model, recording).alarms[0]?.start,
  );
  expect(leads.filter((lead) => lead <= 2).length).toBeGreaterThanOrEqual(28);
  expect(leads.filter((lead) => lead > 2).length).toBeLessThanOrEqual(2);
});
