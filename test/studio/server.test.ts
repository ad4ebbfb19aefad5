import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { readRecordings } from "../../src/node.ts";
import { writeDataset } from "../formats/datasets.ts";
import { table } from "../segmentation/task.ts";
import { dockhand, root, scratchFolders } from "../support.ts";
import { serve, soon, writeRuns } from "./serve.ts";

const scratch = scratchFolders();
const span = (start, end, label) => ({ start, end, label });

test("it listens on loopback, and answers no other host, origin or folder", async () => {
  const folder = scratch();
  writeRuns(folder, 1);
  const { url, address } = await serve(folder);
  const statusFor = (headers, path = "/api/state") =>
    new Promise((resolve) => get(url, { headers, path }, (response) => resolve(response.resume().statusCode)));
  expect(url.hostname).toBe("127.0.0.1");
  expect(await statusFor({ host: `localhost:${url.port}` })).toBe(200);
  expect(await statusFor({ origin: url.origin }, "/")).toBe(200);
  for (const headers of [
    { host: `other.test:${url.port}` },
    { host: "127.0.0.1.other.test" },
    { origin: "http://other.test" },
    { origin: "http://127.0.0.1:1" },
    { origin: "null" },
    { "sec-fetch-site": "cross-site" },
  ])
    expect(await statusFor(headers)).toBe(403);
  expect(await statusFor({}, "/../../../package.json")).toBe(404);
  const body = JSON.stringify({ name: "run_0", before: [], after: [span(0, 1, "a")] });
  expect((await fetch(address("labels"), { method: "POST", body })).status).toBe(409);
  expect(readdirSync(folder)).toEqual(["run_0.csv"]);
  expect(dockhand("studio", folder, "--port", url.port)).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/in use/),
  });
});

test("nothing outside the folder is read or written, by name or by link", async () => {
  const [folder, outside] = [scratch(), scratch()];
  writeRuns(folder, 2, 1);
  writeRuns(outside, 1);
  symlinkSync(join(outside, "run_0.csv"), join(folder, "linked.csv"));
  symlinkSync(join(outside, "made.csv"), join(folder, "run_1.labels.csv"));
  for (const name of ["dockhand-exports", "pictures"]) symlinkSync(outside, join(folder, name));
  const { post, send, settled } = await serve(folder);
  const refusal = { error: expect.stringMatching(/leads out of the opened folder/) };
  expect((await settled()).recordings.linked).toMatchObject(refusal);
  expect(await post("labels", { name: "run_1", before: [], after: [span(0, 1, "a")] })).toEqual(refusal);
  expect(await post("export", { format: "spans", withSuggestions: false })).toEqual(refusal);
  expect(await post("look", { picture: "../a.png", camera: { tilt: 0 } })).toEqual(refusal);
  expect(await (await send("pictures", "bytes", { name: "a.png" })).json()).toEqual(refusal);
  expect((await post("labels", { name: "../run_0", before: [], after: [] })).error).toMatch(/no recording/);
  expect(readdirSync(outside)).toEqual(["run_0.csv"]);
});

test("F10: labels read back the same on the command line, whatever they say and whatever the clock", async () => {
  const folder = scratch();
  const clocks = {
    seconds: ["time", (i) => i / 10],
    milliseconds: ["time_ms", (i) => 100 * i],
    nanoseconds: ["time", (i) => 1_700_000_000_123_456_789n + 100_000_000n * BigInt(i)],
    dates: ["time", (i) => new Date(1.7e12 + 100 * i).toISOString()],
  };
  for (const [name, [column, stamp]] of Object.entries(clocks)) {
    const rows = Array.from({ length: 3000 }, (_, i) => `${stamp(i)},${Math.sin(i)}\n`);
    writeFileSync(join(folder, `${name}.csv`), `${column},fz\n${rows.join("")}`);
  }
  const { post } = await serve(folder);
  const labels = ["=SUM(A1)", "<b>", 'a,"b";c', "12", "握る", "NaN", "1,5", "# x"];
  // A single early span is the one that could be taken for seconds.
  const steps = [
    [],
    ...labels.map((label) => [span(0, 0.1, label)]),
    labels.map((label, i) => span(i, i + 1, label)),
    [],
  ];
  for (const [i, after] of steps.slice(1).entries()) {
    for (const name of Object.keys(clocks))
      expect(await post("labels", { name, before: steps[i], after })).toMatchObject({ summary: { spans: after } });
    for (const { spans } of await readRecordings(folder)) expect(spans).toEqual(after);
  }
});

test("an edit made without sight of another's keeps it, or keeps a copy of it", async () => {
  const folder = scratch();
  writeRuns(folder, 1);
  const { post } = await serve(folder);
  const save = (...after) => post("labels", { name: "run_0", before: [], after });
  writeFileSync(join(folder, "run_0.labels.csv"), "start,end,label\n0,1,typed\n");
  await Promise.all([save(span(1, 2, "first")), save(span(2, 3, "second"))]);
  const { backup } = await save(span(2, 4, "third"));
  expect(readFileSync(join(folder, "run_0.labels.csv"), "utf8")).toBe(
    "start,end,label\n0,1,typed\n1,2,first\n2,4,third\n",
  );
  expect(readFileSync(join(folder, backup), "utf8")).toContain("2,3,second");

  writeFileSync(join(folder, "run_0.labels.csv"), "start,end,label\n5,1,broken\n");
  expect((await save(span(4, 5, "fourth"))).error).toMatch(/row 2/);
  expect(readFileSync(join(folder, "run_0.labels.csv"), "utf8")).toContain("broken");
});

test("a span file with a person's remarks is copied before it is rewritten, and the studio's own is not", async () => {
  const folder = scratch();
  writeRuns(folder, 1);
  const text = "start,end,label,remark\n0,1,typed,slipped here\n";
  writeFileSync(join(folder, "run_0.labels.csv"), text);
  const { post } = await serve(folder);
  for (const start of [1, 2])
    await post("labels", { name: "run_0", before: [], after: [span(start, start + 1, "new")] });
  const replaced = join(folder, ".dockhand/replaced");
  const copies = readdirSync(replaced).map((moment) =>
    readFileSync(join(replaced, moment, "run_0.labels.csv"), "utf8"),
  );
  expect(copies).toEqual([text]);
});

test("training gives the command line's model, writes no labels, can be cancelled, and outlives a restart", async () => {
  const folder = scratch();
  writeRuns(folder, 4, 3);
  writeFileSync(join(folder, "other.csv"), "time,torque\n0,1\n1,5\n2,2\n");
  const studio = await serve(folder);
  await studio.post("train");
  await studio.post("cancel");
  expect((await studio.settled()).status.task).toBeUndefined();

  await studio.post("preferences", { untrusted: ["run_2"] });
  await studio.post("train");
  const { status, recordings } = await studio.settled();
  expect(status.scores.recordings).toBe(2);
  expect(recordings.run_3.suggestion.spans.map(({ label }) => label)).toEqual(status.task.labels);
  expect(recordings.run_3.spans).toEqual([]);
  expect(recordings.other.misfit).toMatch(/no channel "force"/);
  expect(readdirSync(folder).filter((name) => name.includes("labels"))).toEqual([]);
  const model = join(scratch(), "task.json");
  dockhand("train", join(folder, "run_0.csv"), join(folder, "run_1.csv"), "-o", model);
  expect(readFileSync(join(folder, ".dockhand/task.json"), "utf8")).toBe(readFileSync(model, "utf8"));

  await studio.stop("SIGKILL");
  const again = await (await serve(folder)).settled();
  expect(again.recordings.run_3.suggestion.spans).toEqual(recordings.run_3.suggestion.spans);
  expect(again.status.scores).toEqual(status.scores);
});

test("a data set exports in each format, with suggestions kept apart from labels", async () => {
  const folder = writeDataset(scratch(), [table(0), { ...table(1), labels: undefined }], 2);
  const { post, settled } = await serve(folder);
  const own = (await settled()).recordings.episode_000000.spans;
  await post("labels", { name: "episode_000000", before: own, after: own.with(0, { ...own[0], label: "begin" }) });
  const exported = async (format, withSuggestions) =>
    join(folder, (await post("export", { format, withSuggestions })).path);
  expect(readFileSync(join(await exported("samples", false), "episode_000000.csv"), "utf8")).toMatch(
    /^time.*\n0,begin,1,,0\n/,
  );
  await post("train");
  await settled();
  const files = {
    spans: ["episode_000000.labels.csv", "episode_000001.suggested.csv"],
    json: ["episode_000000.confirmed.json", "episode_000001.suggested.json"],
    mcap: ["episode_000000.labels.mcap", "episode_000001.suggested.mcap"],
    "label-studio": ["episode_000000.label-studio.json", "episode_000001.label-studio.json", "label-studio.xml"],
  };
  for (const [format, names] of Object.entries(files)) expect(readdirSync(await exported(format, true))).toEqual(names);
  expect(readdirSync(await exported("spans", false))).toEqual(["episode_000000.labels.csv"]);
  expect(existsSync(await exported("model", false))).toBe(true);
  const copy = await exported("lerobot", true);
  expect(readdirSync(copy)).toEqual(["data", "meta", "videos"]);
  expect((await readRecordings(copy)).map(({ spans }) => spans[0].label)).toEqual(["begin", "begin"]);
  expect(await readRecordings(folder)).toHaveLength(2);
});

test("a broken file costs the others nothing, and files that come later are found", async () => {
  const folder = scratch();
  mkdirSync(join(folder, "day_1"));
  writeRuns(join(folder, "day_1"), 1, 1);
  writeFileSync(join(folder, "day_1/cut.parquet"), "PAR1");
  const { post, settled } = await serve(folder);
  await post("export", { format: "samples", withSuggestions: false });
  writeRuns(join(folder, "day_1"), 2);
  await post("scan");
  const { recordings } = await settled();
  expect(Object.keys(recordings).sort()).toEqual(["cut", "run_0", "run_1"]);
  expect(recordings.cut.error).toMatch(/^day_1.cut.parquet has no Parquet footer/);
  expect(recordings.run_0.spans).toEqual([]);
});

test("a monitor's lines are followed in seconds, whatever its clock, and across a fresh start", async () => {
  const folder = scratch();
  writeRuns(folder, 3, 3);
  const model = join(folder, "task.json");
  dockhand("train", folder, "-o", model);
  const { times, channels } = table(7);
  const rows = times
    .map((time, i) => `${Math.round(1000 * time)},${channels.force[i]},${channels.speed[i]}\n`)
    .join("");
  const main = join(root, "dist/cli/main.js");
  const { stdout } = spawnSync(process.execPath, [main, "monitor", "-m", model, "--every", "0.1"], {
    input: `time_ms,force,speed\n${rows}${rows}`,
  });
  const { child, get } = await serve(folder, "--watch");
  child.stdin.end(`${stdout}not an event\n`);
  await soon(() => get("stream")).toMatchObject({ hasEnded: true, skipped: 1 });
  const { events } = await get("stream");
  expect(events.length).toBeGreaterThan(100);
  expect(events.at(-1).time).toBeCloseTo(2 * times.at(-1), 0);
});

test("with no folder it opens on simulated data, and removes that when it stops", async () => {
  const temporary = scratch();
  vi.stubEnv("TMPDIR", temporary);
  onTestFinished(() => void vi.unstubAllEnvs());
  const { get, settled, stop } = await serve();
  const labelled = Object.values((await settled()).recordings).map(({ spans }) => spans.length > 0);
  expect(new Set(labelled)).toEqual(new Set([true, false]));
  expect(await get("pictures")).toHaveLength(2);
  expect(readdirSync(temporary)).toHaveLength(1);
  await stop("SIGINT");
  expect(readdirSync(temporary)).toEqual([]);
});

test("bad usage is refused before anything is served", () => {
  const folder = scratch();
  writeRuns(folder, 1);
  for (const [args, cause] of [
    [[join(folder, "none")], /no such file/],
    [[join(folder, "run_0.csv")], /Name the folder/],
    [[folder, "--labels", folder], /would be hidden/],
  ])
    expect(dockhand("studio", ...args)).toMatchObject({ status: 2, stderr: expect.stringMatching(cause) });
});
