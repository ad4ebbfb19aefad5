import fc from "fast-check";
import { expect, test } from "vitest";
import { parseCsv } from "../../src/formats/csv/read.ts";
import { formatSpans, parseSpans } from "../../src/formats/csv/spans.ts";
import { formatRecording, formatRows } from "../../src/formats/csv/write.ts";
import { createRecording } from "../../src/index.ts";
import { range } from "../../src/numeric/statistics.ts";

const read = (text, options) => parseCsv(text, "run", "run.csv", options);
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
)("a file with %s reads as the clean one", (_, text) => {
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
  ["time,joint,effort\n0,a,1\n0,b,2\n1,a,3\n1,b,4\n", /a row for each "joint"/],
  ["time,fx,FX\n0,1,2\n", /two columns named "FX"/],
  ['time,fx,label\n0,1,"open\n1,2,a\n', /quotation mark/],
  [
    lines(
      "time,fx",
      range(60).map((i) => `${i % 30},${i}.5`),
    ),
    /row 32: the clock goes back from 29 to 0/,
  ],
])("what is ambiguous or broken is named: %#", (text, message) => {
  expect(() => read(text)).toThrow(message);
});

test.each([
  ["1700000000123456789", "1700000000133456791"],
  ["1700000000.123456789", "1700000001"],
  ["2023-11-14T22:13:20.5Z", "2023-11-14T22:13:21Z"],
  ["12.3", "12.35"],
])("exported times equal the source's: %s", (...stamps) => {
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

test("stamps of zero before the clock starts are left out", () => {
  const { channels, repairs } = read("time,fx\n0,9\n1700000000,1\n1700000001,2\n");
  expect([...channels[0].values]).toEqual([1, 2]);
  expect(repairs).toEqual(["rows without a time, left out: 1"]);
});

test("whatever is written reads back the same, and no label is a formula", () => {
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
  ["start,end,label\n0,1,a\n0.5,1.5,b\n", /rows 2 and 3 overlap/],
  ["start,end,label\n0,1,a\n500,900,b\n", /row 3: the span lies outside run/],
  ["start,stop,label\n0,1,a\n", /no column "end"/],
])("a span file that cannot be right is refused: %#", (text, message) => {
  expect(() => parseSpans(text, "run.labels.csv", read(CLEAN))).toThrow(message);
});

test.each(["0,1", "1700000000000,1700000001000"])("a span on an epoch clock may be written as %s", (span) => {
  const recording = read("time,fx\n1700000000000,1\n1700000002000,2\n");
  expect(parseSpans(`start,end,label\n${span},a\n`, "run.labels.csv", recording)).toEqual([
    { start: 0, end: 1, label: "a" },
  ]);
});
