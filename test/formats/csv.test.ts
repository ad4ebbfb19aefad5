import fc from "fast-check";
import { expect, test } from "vitest";
import { parseCsv } from "../../src/formats/csv/read.ts";
import { formatRecording, formatRows } from "../../src/formats/csv/write.ts";
import { formatSpans, parseSpans } from "../../src/formats/labels/spans.ts";
import { createRecording } from "../../src/index.ts";
import { range } from "../../src/numeric/statistics.ts";

const readAll = (text, options) => parseCsv(text, { name: "run", path: "run.csv" }, options).map((part) => part.read());
const read = (text, options) => readAll(text, options)[0];
const essence = ({ channels, spans }) => ({ channels, spans });
const CLEAN = "time,fx,fy,label\n0,1.5,-2,move\n0.5,2.25,0,move\n1,1200.5,1e-3,tap\n1.5,4,,\n";
const [header, ...body] = CLEAN.trimEnd().split("\n");
const lines = (...rows) => rows.flat().join("\n");

test.each(
  Object.entries({
    "semicolons and decimal commas": CLEAN.replaceAll(",", ";").replaceAll(".", ","),
    "quoted decimal commas": CLEAN.replace(/(\d+)\.(\d+)/g, '"$1,$2"'),
    tabs: CLEAN.replaceAll(",", "\t"),
    "aligned with spaces": CLEAN.replace("4,,", "4,NaN").replaceAll(",", "   "),
    "spaces after commas": CLEAN.replaceAll(",", ", "),
    "Windows line ends": CLEAN.replaceAll("\n", "\r\n"),
    "a title": lines("Run 7,,,", "Rate,100,,", "", header, body),
    "units below": lines(header, "s,N,N,", body),
    "units above": lines("s,N,N,", header, body),
    "empty rows and comments": lines("# by the logger", header, body[0], ",,,", "", "# a remark", body.slice(1)),
    "a commented header": `# ${CLEAN}`,
    "other letter case": CLEAN.replace("time", "Time (s)").replace("label", "Label"),
    "thousands separators": CLEAN.replace("1200.5", '"1,200.5"'),
    "a misread byte-order mark": CLEAN.replace("fx", "ï»¿fx"),
    "rows out of order": lines(header, body.toReversed()),
    "a last row cut short": `${CLEAN}2,7`,
    milliseconds: lines(
      "time_ms,fx,fy,label",
      body.map((row) => row.replace(/^[\d.]+/, (time) => 1000 * time)),
    ),
    "nanoseconds since 1970": lines(
      header,
      body.map((row) => row.replace(/^[\d.]+/, (time) => 1700000000000000000n + BigInt(1e9 * time))),
    ),
    dates: lines(
      header,
      body.map((row) => row.replace(/^[\d.]+/, (time) => new Date(1.7e12 + 1000 * time).toISOString())),
    ),
  }),
)("F6: a file with %s reads as the clean one", (_, text) => {
  expect(essence(read(text))).toEqual(essence(read(CLEAN)));
});

test("an empty cell is no sample, not a zero", () => {
  const { channels, spans, repairs } = read(CLEAN);
  expect([...channels[1].values]).toEqual([-2, 0, 0.001]);
  expect(spans).toEqual([
    { start: 0, end: 1, label: "move" },
    { start: 1, end: 1.5, label: "tap" },
  ]);
  expect(repairs).toEqual(["missing values in fy: 1"]);
});

test("without a header or a time, it says what it assumed", () => {
  expect(read(lines(body))).toMatchObject({
    spans: read(CLEAN).spans,
    repairs: expect.arrayContaining([expect.stringMatching(/no header/)]),
  });
  expect(read("fx\n5\n3\n").repairs[0]).toMatch(/no time column/);
  expect([...read("fx\n5\n3\n", { rate: 10 }).rowTimes]).toEqual([0, 0.1]);
  expect([...read("tick,fx\n0,5\n20,3\n", { time: "tick:ms" }).rowTimes]).toEqual([0, 0.02]);
});

test.each([
  ["time;fx\n0;1,234\n1;2,345\n", /row 2: "1,234" could be 1234 or 1.234/],
  ["time,fx\n0,1\n1,oops\n2,3\n", /row 3: "oops" in column fx/],
  ["time,fx,fy,fz\n0,1,1,1\n1,2\n2,3,3,3\n3,1,1,1\n", /row 3 has 2 cells, not 4/],
  ["time,fx\n0,1\n1,(2.5)\n2,(3.5)\n", /row 3: "\(2.5\)" in column fx/],
  ["time,fx,FX\n0,1,2\n", /two columns named "FX"/],
  ['time,fx,label\n0,1,"open\n1,2,a\n', /quotation mark/],
])("what is ambiguous or broken is named: %#", (text, message) => {
  expect(() => read(text)).toThrow(message);
});

test.each([
  ["1700000000123456789", "1700000000133456791"],
  ["1700000000.123456789", "1700000001"],
  ["2023-11-14T22:13:20.5Z", "2023-11-14T22:13:21Z"],
  ["12.3", "12.35"],
])("F2: exported times equal the source's: %s", (...stamps) => {
  const recording = read(
    lines(
      "time,fx",
      stamps.map((stamp) => `${stamp},1`),
    ),
  );
  expect(formatRows(recording, { fx: [1, 1] })).toBe(
    `${lines(
      "time,fx",
      stamps.map((stamp) => `${stamp},1`),
    )}\n`,
  );
});

test("F3: stamps of zero before the clock starts are left out", () => {
  const { channels, repairs } = read("time,fx\n0,9\n1700000000,1\n1700000001,2\n");
  expect([...channels[0].values]).toEqual([1, 2]);
  expect(repairs).toEqual(["rows without a time, left out: 1"]);
});

test("F10: whatever is written reads back the same, and no label is a formula", () => {
  const label = fc.oneof(
    fc.constantFrom("=SUM(A1)", "'=1", "<b>", 'a,"b"', "-x", "a;b", "7", "drück"),
    fc.string({ minLength: 1 }).map((text) => `a${text}z`),
  );
  const value = fc.double({ noNaN: true, noDefaultInfinity: true }).map((each) => each + 0);
  const roundTrips = (rows) => {
    const [labels, x] = [0, 1].map((k) => rows.map((row) => row[k]));
    const recording = createRecording({ name: "run", times: rows.map((_, i) => i / 8), channels: { x }, labels });
    const [table, spans] = [formatRecording(recording), formatSpans(recording.spans, recording.clock)];
    expect(essence(read(table))).toEqual(essence(recording));
    expect(parseSpans(spans, "run.labels.csv", recording)).toEqual(recording.spans);
    expect(spans).not.toMatch(/^[\d.]+,[\d.]+,"?[=+@-]/m);
  };
  fc.assert(fc.property(fc.array(fc.tuple(label, value), { minLength: 2, maxLength: 12 }), roundTrips), {
    numRuns: 300,
  });
});

test.each([
  ["start,end,label\n0,1,a\n0.5,1.5,b\n", /row 2 and row 3 overlap/],
  ["start,end,label\n0,1,a\n500,900,b\n", /row 3: the span lies outside run/],
  ["start,length,label\n0,1,a\n", /no column "end"/],
])("a span file that cannot be right is refused: %#", (text, message) => {
  expect(() => parseSpans(text, "run.labels.csv", read(CLEAN))).toThrow(message);
});

test.each(["0,1", "1700000000000,1700000001000"])("a span on an epoch clock may be written as %s", (span) => {
  const recording = read("time,fx\n1700000000000,1\n1700000002000,2\n");
  expect(parseSpans(`start,end,label\n${span},a\n`, "run.labels.csv", recording)).toEqual([
    { start: 0, end: 1, label: "a" },
  ]);
});

const valuesOf = ({ channels }) => Object.fromEntries(channels.map(({ name, values }) => [name, [...values]]));

test("F1: repeated and unsorted times are sorted stably, and counted", () => {
  const recording = read("time,fx\n0,1\n2,2\n1,3\n1,4\n3,5\n");
  expect(valuesOf(recording)).toEqual({ fx: [1, 3, 4, 2, 5] });
  expect(recording.repairs).toEqual(["rows out of time order, sorted: 1", "repeated times, kept: 1"]);
});

test("F2: seconds and nanoseconds in two columns are one time", () => {
  const recording = read("header.stamp.sec,header.stamp.nanosec,fx\n1700000000,5,1\n1700000000,500000005,2\n");
  expect([...recording.rowTimes]).toEqual([0, 0.5]);
  expect(formatRows(recording, {})).toContain("1700000000.500000005");
});

test("F3: a clock that is reset gives two recordings, and says so", () => {
  const runs = readAll(
    lines(
      "time,fx",
      range(60).map((i) => `${i % 30},${i}.5`),
    ),
  );
  expect(runs.map(({ name, channels }) => [name, channels[0].values[0], channels[0].values.length])).toEqual([
    ["run_run_1", 0.5, 30],
    ["run_run_2", 30.5, 30],
  ]);
  expect(runs[1].repairs).toEqual(["the clock is reset: this run is rows 32 to 61"]);
});

test("an episode column gives a recording for each", () => {
  const runs = readAll("episode,time,fx\n0,0,1\n0,1,2\n7,0,3\n7,1,4\n");
  expect(runs.map((run) => [run.name, valuesOf(run).fx])).toEqual([
    ["run_episode_0", [1, 2]],
    ["run_episode_7", [3, 4]],
  ]);
});

test("F4: in sparse rows, each channel keeps its own times", () => {
  const { channels } = read("__time,/a/x,/b/y\n0,1,\n0.1,,5\n0.2,2,\n0.4,3,\n");
  expect(channels.map(({ times }) => [...times])).toEqual([[0, 0.2, 0.4], [0.1]]);
});

test("F5: rostopic's joints go by the names in each row", () => {
  const text =
    "%time,field.name0,field.name1,field.position0,field.position1\n1000,hip,knee,1,2\n2000,knee,hip,20,10\n";
  expect(valuesOf(read(text))).toEqual({ "field.hip.position": [1, 10], "field.knee.position": [2, 20] });
  expect([...read(text).rowTimes]).toEqual([1e-6, 2e-6]);
});

const ramp = (from) => range(20).map((i) => from + i);
test.each([
  [
    "joint,effort",
    range(40).map((i) => `${i >> 1},${"ab"[i % 2]},${100 * (i % 2) + (i >> 1)}`),
    ["a.effort", "b.effort"],
  ],
  ["joint_id,effort", range(40).map((i) => `${i >> 1},${i % 2},${100 * (i % 2) + (i >> 1)}`), ["0.effort", "1.effort"]],
  ["sensor,value", range(40).map((i) => `${i},${"ab"[i % 2]},${100 * (i % 2) + (i >> 1)}`), ["a", "b"]],
  ["variable,value", range(40).map((i) => `${i % 20},${i < 20 ? "a" : "b"},${i < 20 ? i : 80 + i}`), ["a", "b"]],
])("a long table of %s gives channels for each key", (columns, rows, [first, second]) => {
  expect(readAll(lines(`time,${columns}`, rows)).map(valuesOf)).toEqual([{ [first]: ramp(0), [second]: ramp(100) }]);
});

const TEN_SECONDS = createRecording({
  name: "run",
  times: range(100).map((i) => i / 10),
  channels: { fx: range(100) },
});
test.each([
  "0,3,pick up\n3,10,place\n",
  "0 3 pick up\n3 10 place\n",
  "pick up\t0\t3\nplace\t3\t10\n",
  "Gesture;Begin;Stop\npick up;0,0;3,0\nplace;3,0;10,0\n",
  "start_ms,end_ms,label\n0,3000,pick up\n3000,10000,place\n",
  "start_frame,end_frame,label\n0,30,pick up\n30,100,place\n",
  "0,29,pick up\n30,99,place\n",
  "1 30 pick up \n31 100 place \n",
])("spans may be written as %j", (text) => {
  expect(parseSpans(text, "run.labels.csv", TEN_SECONDS)).toEqual([
    { start: 0, end: 3, label: "pick up" },
    { start: 3, end: expect.closeTo(10), label: "place" },
  ]);
});

test("spans that could be frames or milliseconds are refused", () => {
  const recording = read(
    lines(
      "time_ms,fx",
      range(100).map((i) => `${10 * i},1`),
    ),
  );
  expect(() => parseSpans("0,30,a\n30,100,b\n", "run.labels.csv", recording)).toThrow(/in frames or in ms/);
});

const jitter = (i) => 20 + ((7 * i) % 3) - (i % 2);
test.each([
  ["T,timestamp,fx", (i) => `${jitter(i)},${i / 4},1`, 0.25],
  ["cycle_time,fx", (i) => `${20 + (i % 2)},1`, 1],
  ["time_step,fx", () => "0.01,1", 1],
  ["", (i) => `${1700000000 + (i >> 2)},${(i % 4) * 25e7},tool,1.5`, 0.25],
  ["time,fx", (i) => `0 days 00:00:${10 + i},1`, 1],
])("the time is the column that runs like one: %#", (names, rowAt, step) => {
  const { rowTimes } = read(lines(names, range(40).map(rowAt)));
  expect([...rowTimes].map((time) => time - rowTimes[0])).toEqual(range(40).map((i) => i * step));
});

test("a time of day runs on past midnight, and so do its spans", () => {
  const recording = read("time,fx,label\n23:59:58,1,a\n23:59:59,2,a\n00:00:00,3,a\n00:00:01,4,b\n");
  expect(valuesOf(recording).fx).toEqual([1, 2, 3, 4]);
  expect(parseSpans(formatSpans(recording.spans, recording.clock), "", recording)).toEqual(recording.spans);
});

test.each(['"[1.5, -2, 3, 4, 5]"', "[ 1.5 -2.   3.   4.   5. ]", '"(np.float64(1.5), -2, 3, 4, 5)"'])(
  "a cell that holds %s gives a channel for each number",
  (cell) => {
    const values = valuesOf(read(`time,q\n0,${cell}\n1,${cell}\n2,\n`));
    expect(values).toMatchObject({ "q.0": [1.5, 1.5], "q.1": [-2, -2], "q.4": [5, 5] });
  },
);

test("classes that pandas wrote as floats, under the name subtask, are the same labels", () => {
  expect(essence(read("t,fx,Subtask\n0,1,\n1,2,0.0\n2,3,10.0\n"))).toEqual(
    essence(read("t,fx,label\n0,1,\n1,2,0\n2,3,10\n")),
  );
});

test("rostopic's rows that hold other joints than the first are refused", () => {
  const text =
    "%time,field.name0,field.position0,field.velocity0,field.effort0\n1,grip,1,2,3\n2,grip,1,2,3\n3,hip,knee,4,5\n";
  expect(() => read(text)).toThrow(/row 4.*Read the bag/);
});
