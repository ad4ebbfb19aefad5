/** A task model as a versioned JSON document. Large matrices are base64 of little-endian float32. */
import { fromByteArray, toByteArray } from "base64-js";
import * as z from "zod";
import { checkDocument, type DocumentKind } from "../document.ts";
import type { Matrix } from "../numeric/matrix.ts";
import { sum } from "../numeric/statistics.ts";
import { featureKinds } from "./features.ts";
import { MEASURES } from "./guard/measures.ts";
import type { Labeller, TaskModel } from "./model.ts";
import { PRESETS } from "./settings.ts";

const index = z.int().nonnegative();
const positive = z.number().positive();
const share = z.number().min(0).max(1);
const numbers = z.array(z.number());
const frames = positive.max(1e6);

const matrix = z
  .object({ rows: index, columns: index, float32: z.string() })
  .transform(({ rows, columns, float32 }, context): Matrix => {
    const bytes = float32.length % 4 === 0 && !/[^A-Za-z0-9+/=]/.test(float32) ? toByteArray(float32) : undefined;
    const data = bytes?.length === 4 * rows * columns ? new Float32Array(bytes.buffer) : undefined;
    if (data && Number.isFinite(sum(data))) return { rows, columns, data };
    context.addIssue(`expected ${rows} by ${columns} numbers`);
    return z.NEVER;
  });

const machines = z
  .object({ gamma: positive, vectors: matrix, coefficients: matrix, biases: numbers })
  .refine(
    ({ vectors, coefficients, biases }) => coefficients.columns === vectors.rows && coefficients.rows === biases.length,
    "its sizes do not agree",
  );

const labeller = z.object({
  emissions: z.object({
    features: z.object({ context: z.enum(["none", "past", "both"]), typicalFrames: frames }),
    scaling: z.object({ centres: numbers, spreads: z.array(positive), weights: numbers }).optional(),
    machines,
    link: z.enum(["sigmoid", "softmax"]),
    slope: positive,
    evidence: positive,
    logPriors: numbers,
  }),
  hmm: z.object({
    start: z.array(share).min(1),
    end: z.array(positive).optional(),
    transitions: z.array(z.object({ from: index, to: index, probability: share })),
    emits: z.array(index),
    labels: z.array(index),
    jump: share.optional(),
  }),
  decoder: z.enum(["viterbi", "posterior"]),
  trust: positive,
  calibration: z.object({ slope: positive, intercept: z.number() }),
});

const guard = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("likelihood"),
    density: machines,
    rate: share,
    usualGain: z.number(),
    threshold: positive,
  }),
  z.object({
    kind: z.literal("envelope"),
    frameSeconds: positive,
    typicalFrames: frames,
    rests: z.array(z.object({ median: z.number(), spread: positive })),
    steps: z.array(
      z.object({
        label: index,
        isFirst: z.boolean(),
        next: z.array(index),
        frames: z.object({ least: z.number(), most: positive, scale: positive, longest: positive }).optional(),
      }),
    ),
    stages: z.array(index).min(1),
    limits: matrix,
    scales: matrix,
    threshold: positive,
    stuckFrames: z.array(index),
  }),
]);

const schema = z
  .object({
    preset: z.enum(PRESETS),
    labels: z.array(z.string().min(1)).min(2),
    inputs: z.object({
      signals: z
        .array(
          z.object({
            name: z.string(),
            centre: z.number(),
            scale: positive,
            isConstant: z.boolean(),
            bridgeSeconds: positive,
          }),
        )
        .min(1),
      angles: z.array(z.object({ channel: index, turn: positive, near: z.number() })),
      quaternions: z.array(z.object({ channels: z.array(index).length(4), near: numbers.length(4) })),
    }),
    frameSeconds: positive,
    places: z.array(
      z.object({
        label: index,
        seconds: positive,
        starts: index,
        ends: index,
        next: z.array(z.object({ place: index, count: index })),
      }),
    ),
    live: labeller,
    offline: labeller.optional(),
    guard,
  })
  .superRefine(
    (model, context) => {
      for (const [part, fits] of Object.entries(agreements(model))) {
        if (!fits) context.addIssue({ code: "custom", path: [part], message: "does not fit the rest of the model" });
      }
    },
    { when: ({ issues }) => issues.length === 0 },
  );

const below = (count: number, indices: number[]) => indices.every((i) => i < count);
const allEqual = (...sizes: number[]) => sizes.every((size) => size === sizes[0]);

/** Whether each part's sizes and indices agree with the others'. */
function agreements({ labels, inputs, places, live, offline, guard }: TaskModel): Record<string, boolean> {
  const channels = inputs.signals.length;
  const fits = ({ emissions: { features, scaling, machines, logPriors }, hmm }: Labeller) =>
    allEqual(
      channels * featureKinds(features).length,
      machines.vectors.columns,
      ...Object.values(scaling ?? {}).map(({ length }) => length),
    ) &&
    (features.context === "none") === !scaling &&
    allEqual(labels.length, machines.biases.length, logPriors.length) &&
    allEqual(
      hmm.start.length,
      hmm.emits.length,
      hmm.labels.length,
      (hmm.end ?? hmm.start).length,
      new Set(hmm.transitions.map(({ from }) => from)).size,
    ) &&
    hmm.start.some((probability) => probability > 0) &&
    below(labels.length + 1, hmm.emits) &&
    below(labels.length, hmm.labels) &&
    below(
      hmm.start.length,
      hmm.transitions.flatMap(({ from, to }) => [from, to]),
    );
  return {
    inputs: below(channels, [
      ...inputs.angles.map(({ channel }) => channel),
      ...inputs.quaternions.flatMap((each) => each.channels),
    ]),
    places: places.every(
      ({ label, next }) => label < labels.length && next.every(({ place }) => place < places.length),
    ),
    live: fits(live) && live.emissions.features.context !== "both",
    offline: !offline || fits(offline),
    guard:
      guard.kind === "likelihood"
        ? guard.density.vectors.columns === channels &&
          guard.density.biases.join() === "0" &&
          guard.density.coefficients.data.every((weight) => weight > 0)
        : allEqual(
            channels,
            guard.rests.length,
            guard.stuckFrames.length,
            guard.limits.columns / MEASURES,
            guard.scales.columns / MEASURES,
          ) &&
          allEqual(guard.stages.length, guard.limits.rows, guard.scales.rows) &&
          guard.scales.data.every((scale) => scale > 0) &&
          below(guard.steps.length, guard.stages) &&
          guard.steps.some(({ isFirst }) => isFirst) &&
          guard.steps.every(
            ({ label, next, frames }, step) =>
              label < labels.length &&
              below(guard.steps.length, next) &&
              guard.stages.includes(step) &&
              !frames === (next.length === 0),
          ),
  };
}

const TASK_MODEL: DocumentKind<TaskModel> = { format: "dockhand-task", version: 1, title: "task model", schema };

/** Validates a parsed model file. `source` names it in messages. */
export function modelFromJson(data: unknown, source = "The model"): TaskModel {
  return checkDocument(TASK_MODEL, data, source);
}

/** The text of a model file. */
export function modelToJson(model: TaskModel): string {
  const pack = (_: string, value: unknown) => {
    const { rows, columns, data } = Object(value) as Matrix;
    return ArrayBuffer.isView(data)
      ? { rows, columns, float32: fromByteArray(new Uint8Array(new Float32Array(data).buffer)) }
      : value;
  };
  return `${JSON.stringify({ format: TASK_MODEL.format, version: TASK_MODEL.version, ...model }, pack)}\n`;
}
