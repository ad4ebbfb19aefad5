import { NEVER, type Opinion, type StreamEvent } from "../../protocol.ts";

/** The monitor's events as spans and traces.  The last sub-task lasts until the newest event. */
export function opinionOf(events: StreamEvent[]): Opinion {
  const opinion: Opinion = {
    spans: [],
    alarms: [],
    confidence: { times: [], values: [] },
    guard: { times: [], values: [] },
  };
  const { spans, alarms } = opinion;
  let isAlarmed = false;
  for (const each of events) {
    const { time, event, label, message } = each;
    if (spans.length > 0) spans[spans.length - 1].end = time;

    if (label && label !== spans.at(-1)?.label) spans.push({ start: time, end: time, label });
    const wasAlarmed: boolean = isAlarmed;
    // A status line repeats an alarm whose first event may be long gone.
    isAlarmed = event === "alarm" || (event !== "clear" && (wasAlarmed || Boolean(message)));
    if (wasAlarmed && !isAlarmed) alarms[alarms.length - 1].end = time;
    if (isAlarmed && !wasAlarmed)
      alarms.push({ start: time, end: NEVER, label: message ?? "The run left what was learned." });

    for (const key of ["confidence", "guard"] as const) {
      const value = each[key];
      if (typeof value !== "number") continue;
      opinion[key].times.push(time);
      opinion[key].values.push(Math.max(value, -1));
    }
  }
  return opinion;
}
