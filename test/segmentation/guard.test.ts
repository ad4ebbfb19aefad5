import { expect, test } from "vitest";
import { review, segment, train } from "../../src/index.ts";
import { Random } from "../../src/numeric/random.ts";
import { range } from "../../src/numeric/statistics.ts";
import { thresholdFor } from "../../src/segmentation/training/threshold.ts";
import { demonstrations, run } from "./task.ts";

const { model } = train(demonstrations(12));
const firstAlarm = (recording) => segment(model, recording, { live: true }).alarms[0];

test("good runs rarely raise an alarm", () => {
  expect(range(60).filter((i) => firstAlarm(run(100 + i))).length).toBeLessThanOrEqual(3);
});

test("a force that is normal elsewhere is caught, and the alarm says what was expected", () => {
  const alarm = firstAlarm(
    run(60, {}, ({ channels, labels }) =>
      channels.force.fill(20, labels.indexOf("slide") + 40, labels.indexOf("slide") + 55),
    ),
  );
  expect(alarm).toMatchObject({ channel: "force", label: "slide" });
  expect(alarm.message).toMatch(/^force is 20 in "slide"; expected about \d[\d.]* to 1?\d\b/);
});

test("a step that lasts too long is caught while it lasts", () => {
  const recording = run(61, { steps: ["reach", "press", ["slide", 4], "pull", "leave"] });
  const alarm = firstAlarm(recording);
  expect(alarm).toMatchObject({ kind: "duration", label: "slide" });
  expect(alarm.message).toContain('Expected "pull"');
  expect(alarm.start).toBeLessThan(recording.spans[2].end);
});

test("a contact that never comes is caught", () => {
  const noContact = ({ channels, labels }) => {
    const random = new Random(1);
    channels.force = channels.force.map((value, i) => (labels[i] === "reach" ? value : random.normal(0, 0.3)));
  };
  expect(firstAlarm(run(62, { steps: ["reach", ["press", 4]] }, noContact))).toMatchObject({ channel: "force" });
});

test("a skipped step is caught", () => {
  expect(firstAlarm(run(63, { steps: ["reach", "press", "slide", "leave"] }))).toBeDefined();
});

test.each([
  [200, 0.05],
  [200, 0.2],
  [8, 0.05],
])("from %i runs, a threshold for a rate of %d gives about that rate", (runs, rate) => {
  const random = new Random(1);
  const peak = () => 5 * Math.exp(random.normal(0, 0.5));
  const alarms = range(2000).filter(() => peak() > thresholdFor(range(runs).map(peak), rate, 0.1));
  expect(alarms.length / 2000).toBeGreaterThan(rate / 2);
  expect(alarms.length / 2000).toBeLessThan(1.5 * rate);
});

test("a faulty run scores lower and ranks higher, with the reason", () => {
  const [good, bad] = [run(64), run(64, {}, ({ channels }) => channels.force.fill(60, 200, 260))].map((each) =>
    review(model, each, segment(model, each)),
  );
  expect(good.reasons).toEqual([]);
  expect(bad.score).toBeLessThan(good.score - 10);
  expect(bad.priority).toBeGreaterThan(good.priority);
  expect(bad.reasons[0]).toMatch(/^Alarm at 4\.\d\d s: force/);
});
