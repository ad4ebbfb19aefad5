// A user's code on the exports that need nothing from Node.
import { createRecording, DockhandError, Monitor, modelFromJson, modelToJson, segment, train } from "dockhand";
import { learnPolicy, type Policy, robotSettings } from "dockhand/docking";
import { leftRight, viterbi } from "dockhand/hmm";
import { createDecider, matrixOf, trainOneVsAll } from "dockhand/svm";

export interface Table {
  name: string;
  times: number[];
  channels: { force: number[]; speed: number[] };
  labels: string[];
}

export function label(demonstrations: Table[], { times, channels, name }: Table) {
  const text: string = modelToJson(train(demonstrations.map(createRecording)).model);
  const model = modelFromJson(JSON.parse(text));
  const offline: string[] = segment(model, createRecording({ name, times, channels })).spans.map((span) => span.label);
  const live: string[] = [];
  const monitor = new Monitor(model, { onSubtask: (event) => live.push(event.label) });
  for (const [i, time] of times.entries()) monitor.push(time, { force: channels.force[i], speed: channels.speed[i] });
  return { offline, live };
}

export function decode(): number[] {
  const points = matrixOf([[-2], [-1], [1], [2]]);
  const margins = createDecider(trainOneVsAll(points, [0, 0, 1, 1], { gamma: 0.5, cost: 10 }))(points);
  return [...viterbi(leftRight([0, 1]), margins).path];
}

export function learn(): Policy["preset"] {
  return learnPolicy(robotSettings({ station: { task: "charge" } })).policy.preset;
}

export function refusal(): string | undefined {
  try {
    // @ts-expect-error The types must be real ones, and not `any`.
    trainOneVsAll(matrixOf([[0]]), [0], { gamma: "wide", cost: 1 });
  } catch (error) {
    if (error instanceof DockhandError) return error.code;
  }
}
