import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { TextStream } from "../../src/formats/live/stream.ts";
import { createRecording, Monitor, readRecordings, segment, train, writeModel } from "../../src/node.ts";
import { Feed } from "../../src/segmentation/feed.ts";
import { demonstrations, ORDER, table } from "../segmentation/task.ts";
import { dockhand, root, scratchFolders } from "../support.ts";

const folder = scratchFolders()();
const { model } = train(demonstrations(6));
const modelPath = join(folder, "task.json");
await writeModel(modelPath, model);
const command = [join(root, "dist/cli/main.js"), "monitor", "-m", modelPath];

const rowsOf = ({ times, channels }) => times.map((time, i) => [time, channels.force[i], channels.speed[i]]);
const csv = (rows) => `time,force,speed\n${rows.map((row) => `${row}\n`.replaceAll("NaN", "")).join("")}`;
const parse = (text) => text.split("\n").filter(Boolean).map(JSON.parse);
const brief = (events) => events.map(({ event, label }) => (event === "subtask" ? label : event));

function monitor(input, ...args) {
  const { stdout, stderr, status } = spawnSync(process.execPath, [...command, ...args], { input, encoding: "utf8" });
  return { events: parse(stdout), stderr, status };
}

function eventsOf(rows, options) {
  const events = [];
  const feed = new Feed(new Monitor(model, { ...options, onEvent: (event) => events.push(event) }));
  for (const [time, ...values] of rows) feed.take(time, values);
  feed.flush();
  return Object.assign(events, { feed });
}

/** A knock, a drop-out in one channel, and a few empty rows. */
const troubled = rowsOf(table(11)).map(([time, force, speed], i) => [
  time,
  i > 40 && i < 48 ? 45 : i % 37 === 5 ? Number.NaN : force,
  (i > 250 && i < 290) || i % 37 === 5 ? Number.NaN : speed,
]);

test("its events are the changes in what `segment --live` writes, from CSV and from JSON Lines", () => {
  writeFileSync(join(folder, "run.csv"), csv(troubled));
  const { stdout } = dockhand("segment", join(folder, "run.csv"), "-m", modelPath, "--live", "--format", "samples");
  const samples = stdout
    .trim()
    .split("\n")
    .slice(1)
    .map((line) => line.split(","));
  const expected = samples.flatMap(([time, label, confidence, guard, alarm], i) => {
    const [, lastLabel, , , lastAlarm = "0"] = samples[i - 1] ?? [];
    const changes = [alarm > lastAlarm && "alarm", alarm < lastAlarm && "clear", label !== lastLabel && "subtask"];
    return changes
      .filter(Boolean)
      .map((event) => ({ time: +time, event, label, confidence: +confidence, guard: +guard }));
  });
  expect(brief(expected).filter((event) => event === "alarm").length).toBe(2);
  const lines = troubled.map(([time, force, speed]) => JSON.stringify({ time, arm: { force, speed }, note: "x" }));
  for (const input of [csv(troubled), lines.join("\n")])
    expect(monitor(input)).toMatchObject({ events: expected, status: 0 });
});

test("any chunking of a stream gives the same rows, titles, decimal commas and resets included", async () => {
  const text = "Rate;50\r\nZeit (ms);Force;speed;größe\r\n0;0;0;a\r\n20;1,250;2;b\r\n\r\n40;0,5;;c\r\nreset\r\n7;3;4;d";
  const holds = async (sizes) => {
    const bytes = Buffer.from(text);
    async function* chunks() {
      for (let [at, i] = [0, 0]; at < bytes.length; at += sizes[i++ % sizes.length])
        yield bytes.subarray(at, at + sizes[i % sizes.length]);
    }
    const rows = [];
    const feed = new Feed(new Monitor(model), (time, row) => rows.push([time, ...row]));
    for await (const repairs of new TextStream(feed, "stdin", { time: "Zeit (ms)" }).follow(chunks()))
      expect(repairs).toEqual([]);
    expect(rows).toEqual([
      [0, 0, 0],
      [0.02, 1.25, 2],
      [0.04, 0.5, Number.NaN],
      [0.007, 3, 4],
    ]);
  };
  await fc.assert(fc.asyncProperty(fc.array(fc.integer({ min: 1, max: 120 }), { minLength: 1 }), holds), {
    numRuns: 60,
    examples: [[[1]]],
  });
});

test("stamps in nanoseconds come out digit for digit", () => {
  const stamps = rowsOf(table(3)).map(([time, ...values]) => [
    1_800_000_000_000_000_001n + BigInt(Math.round(1e9 * time)),
    ...values,
  ]);
  const { stdout } = spawnSync(process.execPath, command, { input: csv(stamps), encoding: "utf8" });
  expect(stdout.match(/"time":18\d{16}1,/g).length).toBe(ORDER.length);
});

test("a task that begins again is a new run, but a fault after its end is an alarm", () => {
  const [first, second] = [20, 21].map((seed) => rowsOf(table(seed)));
  const after = (rows) => [...first, ...rows.map(([time, ...values]) => [time + first.length / 50, ...values])];
  const again = brief(eventsOf(after(second), { repeats: true }));
  expect(again.slice(again.indexOf("restart"))).toEqual(["restart", ...ORDER]);
  expect(again).not.toContain("alarm");
  expect(brief(eventsOf(after(second)))).toContain("alarm");

  const knock = after(second.slice(0, 60).map(([time], i) => [time, i > 40 ? 60 : Math.sin(i) / 4, Math.cos(i) / 40]));
  expect([...eventsOf(knock, { repeats: true })]).toEqual([...eventsOf(knock)]);
  expect(brief(eventsOf(knock))).toContain("alarm");
});

test("a clock that starts again is a new run; one stray stamp is not, and its row is kept", () => {
  const rows = rowsOf(table(20));
  expect(brief(eventsOf([...rows.slice(0, 150), ...rows]))).toEqual(["reach", "press", "restart", ...ORDER]);
  const stray = eventsOf(rows.map((row, i) => (i === 200 ? [0, ...row.slice(1)] : row)));
  expect([brief(stray), stray.feed.lateRows]).toEqual([ORDER, 1]);
});

test("M3: memory stays flat over many runs", () => {
  const rows = rowsOf(table(20));
  const monitor = new Monitor(model, { repeats: true });
  const heapAfter = (from, to) => {
    for (let i = from; i < to; i++) monitor.push(i / 50, rows[i % rows.length].slice(1));
    globalThis.gc();
    return process.memoryUsage().heapUsed;
  };
  const early = heapAfter(0, 5000);
  expect(heapAfter(5000, 25_000) - early).toBeLessThan(500_000);
});

test("events come while the pipe is open, silence is an alarm if asked for, and Ctrl-C keeps the recording", async () => {
  const path = join(folder, "seen.mcap");
  const child = spawn(process.execPath, [...command, "--silence", "0.3", "--record", path]);
  let output = "";
  child.stdout.on("data", (text) => {
    output += text;
  });
  child.stdin.write(csv(troubled.slice(0, 240)));
  await vi.waitFor(() => expect(output).toMatch(/"slide".*Nothing on stdin/s), { timeout: 30_000 });
  child.kill("SIGINT");
  expect((await once(child, "close"))[0]).toBe(0);

  const [recorded] = await readRecordings([path]);
  const columns = (c) =>
    troubled
      .slice(0, 240)
      .filter(([, force]) => !Number.isNaN(force))
      .map((row) => row[c]);
  const given = createRecording({ name: "", times: columns(0), channels: { force: columns(1), speed: columns(2) } });
  expect(recorded.channels.map(({ values }) => values)).toEqual(given.channels.map(({ values }) => values));
  const [replayed, expected] = [recorded, given].map((each) => segment(model, each, { live: true }));
  expect([replayed.labels, replayed.alarm]).toEqual([expected.labels, expected.alarm]);
  expect(monitor(csv(troubled), "--record", path).stderr).toMatch(/exists/);
});

test("bad input gets its cause and status 2, after the events before it", () => {
  const good = csv(troubled.slice(0, 20));
  const never = join(folder, "never.mcap");
  for (const [input, cause, events, ...args] of [
    [good.replace("speed", "pace"), /no channel "speed".*time, force, pace/, 0, "--record", never],
    [`${good}1,oops,3\n`, /row 22: "oops" in column force/, 1],
    [`${good}1\n2,3,4\n`, /row 22 has 1 cells/, 1],
    ['{"time":0,"force":0,"speed":0}\n{"time\n', /line 2 is not JSON/, 1],
    ["x".repeat(2 ** 21), /line of over/, 0],
    ["", /empty/, 0],
    [good, /need --ros/, 0, "--topics", "/ft"],
  ]) {
    expect(monitor(input, ...args)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(cause),
      events: { length: events },
    });
  }
  expect(existsSync(never)).toBe(false);
});
