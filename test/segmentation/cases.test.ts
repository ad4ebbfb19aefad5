import { describe, expect, test } from "vitest";
import { createRecording, Monitor, review, segment, train } from "../../src/index.ts";
import { Random } from "../../src/numeric/random.ts";
import { mean, range } from "../../src/numeric/statistics.ts";
import { calibrate, fitCalibration } from "../../src/segmentation/confidence.ts";
import { accuracy, demonstrations, ORDER, run, sequence, table } from "./task.ts";

const { model } = train(demonstrations(8));
const modes = [{}, { live: true }];

test("M1: nothing follows the last sub-task, and a label without samples is named", () => {
  const recordings = demonstrations(2);
  recordings[0].spans.push({ start: 100, end: 101, label: "ghost" });
  const training = train(recordings);
  expect(training.notes.join()).toContain('"ghost"');
  expect(training.model.labels).toEqual(ORDER);
  const lingering = run(20, { steps: [...ORDER.slice(0, -1), ["leave", 8]] });
  expect(sequence(segment(training.model, lingering))).toEqual(ORDER);
});

describe.each(modes)("M2, %o", (mode) => {
  test("one wild sample raises an alarm, and the labels recover", () => {
    const recording = run(21, {}, ({ channels }) => channels.force.splice(40, 1, 1e9));
    const result = segment(model, recording, mode);
    expect(accuracy(recording, result)).toBeGreaterThan(0.85);
    expect(result.alarms).toMatchObject([{ channel: "force", start: expect.closeTo(0.8, 0.8) }]);
    expect(result.alarm.at(-1)).toBe(0);
  });

  test("an order never seen is labelled, and the guard says so", () => {
    const recording = run(22, { steps: ["reach", "pull", "slide", "press", "leave"] });
    const result = segment(model, recording, mode);
    expect(accuracy(recording, result)).toBeGreaterThan(0.7);
    expect(result.alarms[0].kind).toBe("order");
  });
});

test("M3: a million samples are labelled, and a live stream's memory stays flat", () => {
  const cycle = table(23, { hertz: 1000 });
  const repeated = (values) => range(1e6).map((i) => values[i % values.length]);
  const { force, speed } = cycle.channels;
  const channels = { force: repeated(force), speed: repeated(speed) };
  const recording = createRecording({
    name: "long",
    times: range(1e6).map((i) => i / 1000),
    channels,
    labels: repeated(cycle.labels),
  });
  const result = segment(model, recording);
  expect(accuracy(recording, result)).toBeGreaterThan(0.9);
  expect(result.confidence.every((value) => value > 0 && value <= 1)).toBe(true);

  const monitor = new Monitor(model);
  const heldAfter = (from, to) => {
    for (let i = from; i < to; i++) monitor.push(i / 1000, [channels.force[i], channels.speed[i]]);
    globalThis.gc();
    const { heapUsed, arrayBuffers } = process.memoryUsage();
    return heapUsed + arrayBuffers;
  };
  const early = heldAfter(0, 1e5);
  expect(heldAfter(1e5, 1e6) - early).toBeLessThan(5e5);
});

describe("M5: drop-outs", () => {
  const dropping = (from, to) => run(24, {}, ({ channels }) => channels.force.fill(Number.NaN, from, to));

  test("a short gap is bridged, not read as zero", () => {
    const [whole, holed] = [run(24), dropping(125, 130)].map((recording) => segment(model, recording));
    expect(holed.labels[127]).toBe("press");
    expect(holed.labels).toEqual(whole.labels);
    expect(holed.alarms).toEqual([]);
  });

  test("a long gap is lost signal, and the labels hold around it", () => {
    const recording = dropping(190, 240);
    const result = segment(model, recording);
    expect(sequence(result)).toEqual(ORDER);
    expect(result.alarms).toMatchObject([{ kind: "lost", channel: "force", label: "slide" }]);
  });

  test("so are rows that are missing altogether, and a sensor that freezes", () => {
    const silent = run(24, {}, ({ times, labels, channels }) =>
      [times, labels, channels.force, channels.speed].map((column) => column.splice(190, 50)),
    );
    expect(segment(model, silent).alarm[190]).toBe(1);
    const frozen = run(24, {}, ({ channels }) => channels.speed.fill(0.5, 180, 250));
    expect(segment(model, frozen).alarms[0]).toMatchObject({ kind: "lost", channel: "speed" });
  });

  test("training takes them too", () => {
    const holed = demonstrations(4, ({ channels, name }) =>
      channels.force.fill(Number.NaN, 60 * name.at(-1), 60 * name.at(-1) + 30),
    );
    expect(accuracy(run(25), segment(train(holed).model, run(25)))).toBeGreaterThan(0.93);
  });
});

test("M6: unlabelled samples are neither a class nor negative examples", () => {
  const recordings = range(6).map((seed) =>
    run(seed, {}, (columns) => {
      if (seed > 0) columns.labels = columns.labels.map((label) => (label === "slide" ? "" : label));
    }),
  );
  const partial = train(recordings).model;
  expect(partial.labels).toEqual(ORDER);
  expect(accuracy(run(26), segment(partial, run(26)))).toBeGreaterThan(0.9);
});

test("M7: confidence rises with the evidence, even if the held-out samples say otherwise", () => {
  const backwards = range(100).map((i) => ({ probability: i / 100, isRight: i < 50 }));
  const fitted = fitCalibration(backwards, 100);
  expect(calibrate(fitted, 0.9)).toBeGreaterThan(calibrate(fitted, 0.6));
});

test("M8: one demonstration is enough, and so is one demonstration of a sub-task", () => {
  expect(accuracy(run(27), segment(train([run(0)]).model, run(27)))).toBeGreaterThan(0.9);
  const without = range(5).map((seed) => run(seed, { steps: ORDER.filter((step) => step !== "pull") }));
  const result = segment(train([...without, run(5)]).model, run(28));
  expect(sequence(result)).toEqual(ORDER);
  expect(mean(result.confidence)).toBeGreaterThan(0.85);
});

test("M9: one label gets a one-line refusal", () => {
  expect(() => train([run(0, { steps: ["reach"] })])).toThrow(/^[^\n]*"reach"[^\n]*second[^\n]*$/);
});

test("two spellings of what may be one label are refused", () => {
  const slipped = run(1, {}, ({ labels }) => labels.fill("Reach", 0, 5));
  expect(() => train([run(0), slipped])).toThrow(/"reach" and "Reach"/);
});

test.each(["default", "paper"])(
  "M10: scale does not matter, and the guard notices a constant that moves (%s)",
  (preset) => {
    const odd =
      (moves) =>
      ({ channels }) => {
        channels.force = channels.force.map((value) => 1e9 + 1e6 * value);
        channels.speed = channels.speed.map((value) => 1e-9 * value);
        channels.supply = channels.force.map((_, i) => (moves && i > 200 ? 21 : 24));
      };
    const scaled = train(demonstrations(6, odd(false)), { preset }).model;
    const good = run(29, {}, odd(false));
    expect(accuracy(good, segment(scaled, good))).toBeGreaterThan(0.93);
    const [alarm] = segment(scaled, run(29, {}, odd(true))).alarms;
    expect(alarm.start).toBeCloseTo(4.1, 0);
    expect(alarm.channel).toBe(preset === "paper" ? undefined : "supply");
  },
);

test.each(modes)("M11: labels hold when the force's bias differs or drifts, %o", (mode) => {
  for (const bias of [() => 4, () => -4, (i) => i / 100]) {
    const recording = run(30, {}, ({ channels }) => {
      channels.force = channels.force.map((value, i) => value + bias(i));
    });
    const [biased, clean] = [recording, run(30)].map((each) => accuracy(each, segment(model, each, mode)));
    expect(biased).toBeGreaterThan(clean - 0.03);
  }
});

test("M12: an angle that wraps and a quaternion that flips make no jump", () => {
  const turning =
    (isAwkward) =>
    ({ channels, times }) => {
      const random = new Random(times.length);
      const yaw = times.map((time) => 170 + 2 * time + random.normal(0, 0.1));
      const sign = (i) => (isAwkward && i % 150 < 70 ? -1 : 1);
      channels.yaw = yaw.map((value) => (isAwkward && value > 180 ? value - 360 : value));
      const parts = { qx: (a) => 0.6 * Math.sin(a), qy: () => 0, qz: (a) => 0.8 * Math.sin(a), qw: Math.cos };
      for (const [name, part] of Object.entries(parts))
        channels[name] = yaw.map((value, i) => sign(i) * part((value * Math.PI) / 360));
    };
  for (const trainsOnAwkward of [false, true]) {
    const oriented = train(demonstrations(5, turning(trainsOnAwkward))).model;
    const [smooth, awkward] = [false, true].map((isAwkward) => segment(oriented, run(31, {}, turning(isAwkward))));
    expect(awkward.labels).toEqual(smooth.labels);
    expect([...awkward.guard]).toEqual(Array.from(smooth.guard, (value) => expect.closeTo(value, 4)));
    expect(oriented.inputs.signals.find(({ name }) => name === "yaw").scale).toBeLessThan(10);
  }
});

describe("M13", () => {
  test.each([10, 500])("a rate of %i Hz instead of 50 is handled", (hertz) => {
    const recording = run(32, { hertz });
    const result = segment(model, recording);
    expect(accuracy(recording, result)).toBeGreaterThan(0.93);
    expect(result.alarms).toEqual([]);
  });

  test.each([1000, 0.001])("a channel in other units (times %d) is named", (factor) => {
    const recording = run(33, {}, ({ channels }) => {
      channels.speed = channels.speed.map((value) => factor * value);
    });
    expect(review(model, recording, segment(model, recording)).reasons[0]).toMatch(/^speed .* other units/);
  });
});

test("M14: stamps and counters are learned from only when asked for", () => {
  const recordings = demonstrations(2, ({ channels, times, name }) => {
    const counted = times.map((_, i) => i);
    Object.assign(channels, {
      "header.seq": counted,
      frame_index: counted,
      k: counted,
      stamp_ns: times,
      episode: times.map(() => +name.at(-1)),
    });
    channels.index_finger = channels.force;
  });
  const names = (options) =>
    train(recordings, { preset: "paper", ...options }).model.inputs.signals.map(({ name }) => name);
  expect(names()).toEqual(["force", "speed", "index_finger"]);
  expect(names({ channels: ["f*"] })).toEqual(["force"]);
  expect(names({ channels: ["force", "frame*"] })).toEqual(["force", "frame_index"]);
});
