import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { formatRecording } from "../../src/formats/csv/write.ts";
import { formatSpans } from "../../src/formats/labels/spans.ts";
import { demonstrations, run } from "../segmentation/task.ts";
import { dockhand, scratchFolders } from "../support.ts";

const scratch = scratchFolders();
const [data, model] = [scratch(), join(scratch(), "task.json")];
const text = (...path) => readFileSync(join(...path), "utf8");
const save = (folder, recording) => {
  writeFileSync(join(folder, `${recording.name}.csv`), formatRecording(recording));
  return join(folder, `${recording.name}.csv`);
};
const HOSTILE = "=1+<script>alert(1)</script>";
const withHostileLabel = (columns) => {
  columns.labels = columns.labels.map((label) => (label === "pull" ? HOSTILE : label));
};

for (const recording of demonstrations(6, withHostileLabel)) save(data, recording);
writeFileSync(join(data, "license.txt"), "Version 1.0 of a licence, from 2019\n");
const training = dockhand("train", data, "-o", model);

test("train prints the structure that it found", () => {
  expect(training.status).toBe(0);
  expect(training.stdout).toContain("5 sub-tasks at 5 places, in a fixed order");
  expect(JSON.parse(text(model))).toMatchObject({ format: "dockhand-task", version: 1 });
});

test("inspect --json follows the contract, and skips what is no recording", () => {
  const { recordings } = JSON.parse(dockhand("inspect", data, "--json").stdout);
  const { values, times } = run(0).channels[0];
  expect(recordings).toHaveLength(6);
  expect(recordings[0]).toMatchObject({ name: "run_0", seconds: times.at(-1), repairs: [] });
  expect(recordings[0].channels[0]).toMatchObject({
    name: "force",
    samples: values.length,
    first: values[0],
    last: values.at(-1),
  });
});

test("segment writes a row for each sample, ranks the faulty run first, and keeps text as text", () => {
  const [input, output] = [scratch(), scratch()];
  save(input, run(10));
  save(
    input,
    run(11, {}, ({ channels }) => channels.force.fill(70, 200, 230)),
  );
  const { stdout, status } = dockhand(
    "segment",
    input,
    "-m",
    model,
    "--format",
    "samples",
    "-o",
    output,
    "--report",
    join(output, "r.html"),
  );
  expect(status).toBe(0);
  expect(stdout.split("\n")[1]).toMatch(/^run_11 .*Alarm .*force/);
  const rows = text(output, "run_11.csv").trimEnd().split("\n");
  expect(rows[0]).toBe("time,label,confidence,guard,alarm");
  expect(rows).toHaveLength(run(11).rowTimes.length + 1);
  expect(rows[215]).toMatch(/,1$/);
  expect(text(output, "run_10.csv")).toContain(`,'${HOSTILE},`);
  expect(text(output, "r.html")).not.toContain("<script");
});

test("span files are labels, and suggestions never are", () => {
  const [folder, recording] = [scratch(), run(12)];
  save(folder, { ...recording, spans: [] });
  expect(dockhand("segment", folder, "-m", model, "-o", folder).status).toBe(0);
  expect(text(folder, "run_12.suggested.csv")).toMatch(/^start,end,label\n0,[\d.]+,reach\n/);
  const retrain = () => dockhand("train", folder, "--preset", "paper", "-o", join(folder, "m.json"));
  expect(retrain().stderr).toContain("no labels");
  writeFileSync(join(folder, "run_12.labels.csv"), formatSpans(recording.spans, recording.clock));
  expect(retrain().stdout).toMatch(/N\. Example +Time \(s\) +N\. SV +Min\./);
});

test("evaluate --json follows the contract", () => {
  const report = join(scratch(), "scores.html");
  const { offline, live } = JSON.parse(dockhand("evaluate", data, "--demos", 2, "--json", "--report", report).stdout);
  for (const scores of [offline, live])
    for (const key of ["accuracy", "edit", "f1"]) expect(scores[key]).toBeGreaterThan(85);
  expect(text(report)).not.toContain("<script");
});

test("one unreadable recording costs the others nothing, with exit status 1", () => {
  const [input, output] = [scratch(), scratch()];
  save(input, run(13));
  writeFileSync(join(input, "broken.csv"), "time,force,speed\n0,1,1\n1,oops,1\n2,1,1\n");
  const { status, stderr } = dockhand("segment", input, "-m", model, "-o", output);
  expect([status, readdirSync(output)]).toEqual([1, ["run_13.suggested.csv"]]);
  expect(stderr).toContain("broken.csv, row 3");
});

test("a channel under another name is named, and --rename maps it", () => {
  const file = join(scratch(), "renamed.csv");
  writeFileSync(file, formatRecording(run(14)).replace("force", "Force_raw"));
  expect(dockhand("segment", file, "-m", model).stderr).toContain("--rename Force_raw=force");
  expect(dockhand("segment", file, "-m", model, "--rename", "Force_raw=force").stdout).toContain("slide");
});

test("bad input gets one message and exit status 2, and nothing is written or lost", () => {
  const [folder, output] = [scratch(), scratch()];
  const [single, damaged, good] = [
    save(folder, run(1, { steps: ["reach"] })),
    join(folder, "damaged.json"),
    join(folder, "good.csv"),
  ];
  writeFileSync(damaged, text(model).slice(0, 5000));
  copyFileSync(join(data, "run_0.csv"), good);
  for (const [args, message] of [
    [["train", join(folder, "absent.csv"), "-o", join(output, "m.json")], /absent\.csv: no such file/],
    [["train", single, "-o", join(output, "m.json")], /only one label/],
    [["train", good, "--channels", "torque", "-o", join(output, "m.json")], /No channel matches "torque"/],
    [["segment", good, "-m", damaged, "-o", output], /damaged\.json is damaged/],
    [["segment", good, "-m", model, "--lag", 1e6, "-o", output], /lag must be/],
    [["inspect", output], /No recordings/],
    [["train", good, "-o", good], /left alone/],
    [["segment", good, "-m", model, "--format", "samples", "-o", folder], /left alone/],
    [["segment", good, "-m", model, "--report", good], /left alone/],
  ]) {
    expect(dockhand(...args)).toMatchObject({
      status: 2,
      stdout: "",
      stderr: expect.stringMatching(new RegExp(`^[^\\n]*${message.source}[^\\n]*\\n$`)),
    });
  }
  expect(readdirSync(output)).toEqual([]);
  expect(text(good)).toBe(text(data, "run_0.csv"));
});

test("simulate writes labelled CSV", () => {
  const folder = scratch();
  expect(dockhand("simulate", "peg-in-hole", "-o", folder, "--runs", 2, "--fault", "jam").status).toBe(0);
  expect(readdirSync(folder).map((file) => text(folder, file).split("\n", 1)[0])).toEqual(
    Array(2).fill("time,fx,fy,fz,tx,ty,tz,jaw,grip,label"),
  );
});
