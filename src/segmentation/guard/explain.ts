/** Puts the default guard's alarms into words, in the channels' own units. */
import { rowOf } from "../../numeric/matrix.ts";
import { argmax, range } from "../../numeric/statistics.ts";
import type { TaskModel } from "../model.ts";
import type { Signal } from "../signals.ts";
import type { EnvelopeGuard } from "./envelope.ts";
import type { Alarm } from "./guard.ts";
import { LEVEL_MEASURES, MEASURES } from "./measures.ts";
import type { Moment } from "./tracker.ts";

type Names = Pick<TaskModel, "labels" | "inputs">;

const rounded = (value: number) => Number(value.toPrecision(3));
const inUnits = ({ centre, scale }: Signal, value: number) => rounded(centre + scale * value);

export function explainMisfit(names: Names, guard: EnvelopeGuard, moment: Moment): Alarm {
  const label = labelOf(names, guard, moment.stage);
  if (moment.overstay > moment.distances[moment.stage])
    return { kind: "duration", label, ...overstayInWords(names, guard, moment) };

  const [limits, scales] = [rowOf(guard.limits, moment.stage), rowOf(guard.scales, moment.stage)];
  const { row, distances } = moment;
  const strays = row.map((value, k) => (Number.isNaN(value) ? -Infinity : (value - limits[k]) / scales[k]));
  const c = Math.floor(argmax(strays) / MEASURES);
  const [signal, at] = [names.inputs.signals[c], c * MEASURES];
  // A level is easier to check than a change, so it is named whenever it is out as well.
  const levels = strays.subarray(at, at + LEVEL_MEASURES);
  const worst = levels[argmax(levels)] > 1 ? at + argmax(levels) : argmax(strays);
  const isFall = worst % 2 === 1;
  const seen =
    worst - at < LEVEL_MEASURES
      ? `${signal.name} is ${inUnits(signal, isFall ? -row[at + 1] : row[at])} in "${label}"; expected about ${usualRange(names, guard, moment.stage, c)}.`
      : `${signal.name} ${isFall ? "fell" : "rose"} suddenly by ${rounded(signal.scale * row[worst])} in "${label}"; expected up to about ${rounded(signal.scale * reach(guard, moment.stage, worst))}.`;

  const lookalike = argmax(distances.map((distance) => -distance));
  const other = labelOf(names, guard, lookalike);
  const isOutOfOrder = other !== label && distances[lookalike] < guard.threshold / 2;
  if (!isOutOfOrder) return { kind: "signal", label, channel: signal.name, message: seen };
  return { kind: "order", label, channel: signal.name, message: `${seen} It looks like "${other}", which is not due.` };
}

function overstayInWords(names: Names, guard: EnvelopeGuard, { stage, row, framesInStep, distances }: Moment) {
  const step = guard.steps[guard.stages[stage]];
  // The change that has not come: the level that lies farthest from what is left of this step, or else of the next.
  const stagesOf = (wanted: number) => range(guard.stages.length).filter((each) => guard.stages[each] === wanted);
  const unmet = stagesOf(guard.stages[stage]).filter((each) => each > stage && distances[each] > guard.threshold);
  const options = (unmet.length > 0 ? unmet : stagesOf(step.next[0])).flatMap((ahead) =>
    names.inputs.signals.map((_, c) => {
      const away = (k: number) => (row[k] - rowOf(guard.limits, ahead)[k]) / rowOf(guard.scales, stage)[k];
      return { ahead, c, away: Math.max(away(c * MEASURES), away(c * MEASURES + 1)) || 0 };
    }),
  );
  const { ahead, c } = options[argmax(options.map(({ away }) => away))];
  const seconds = (frames = 0) => rounded(frames * guard.frameSeconds);
  const channel = names.inputs.signals[c].name;
  const message =
    `"${labelOf(names, guard, stage)}" has lasted ${seconds(framesInStep)} s; the longest in training took ${seconds(step.frames?.longest)} s. ` +
    `Expected "${labelOf(names, guard, ahead)}" by now, with ${channel} at about ${usualRange(names, guard, ahead, c)}.`;
  return { channel, message };
}

function labelOf({ labels }: Names, { steps, stages }: EnvelopeGuard, stage: number): string {
  return labels[steps[stages[stage]].label];
}

/** Half a scale past a limit is about as far as any demonstration went. */
function reach({ limits, scales }: EnvelopeGuard, stage: number, column: number): number {
  return rowOf(limits, stage)[column] + rowOf(scales, stage)[column] / 2;
}

function usualRange({ inputs }: Names, guard: EnvelopeGuard, stage: number, channel: number): string {
  const [high, minusLow] = [0, 1].map((k) => reach(guard, stage, channel * MEASURES + k));
  return `${inUnits(inputs.signals[channel], -minusLow)} to ${inUnits(inputs.signals[channel], high)}`;
}

export function explainLoss(label: string, { name, bridgeSeconds }: Signal, isStuck: boolean): Alarm {
  const message = isStuck
    ? `${name} is stuck at one value in "${label}"; expected it to vary, as it always did in training.`
    : `No signal from ${name} in "${label}"; expected a sample at least every ${rounded(bridgeSeconds)} s.`;
  return { kind: "lost", label, channel: name, message };
}
