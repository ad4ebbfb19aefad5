/** From spans as any file of labels writes them to spans that fit their recording. */
import { DockhandError } from "../../errors.ts";
import { type Clock, type Recording, type Span, timeRange, usualInterval } from "../../recording/recording.ts";
import { DAY_SECONDS, formatStamp, isTimeOfDay, parseStamp } from "../stamps.ts";

/** A span as it is written. */
export interface Written {
  from: string;
  to: string;
  label: string;
  /** Where it stands in the file, such as "row 3". */
  place: string;
}

/** A span's start and end, in seconds. */
export type Times = (span: Written) => number[];

export function timesOn(clock: Clock): Times {
  return ({ from, to }) => [parseStamp(from, clock), parseStamp(to, clock)];
}

/** In order. Spans that were drawn with a mouse may overlap by `overlap` of the shorter one, and then meet halfway. */
export function checkedSpans(
  written: Written[],
  times: Times,
  source: string,
  recording: Recording,
  overlap = 0,
): Span[] {
  const refuse = (cause: string) => new DockhandError("bad-labels", `${source}${cause}.`);
  const [first, last] = timeRange(recording);
  const passesMidnight = isTimeOfDay(recording.clock) && last + usualInterval(recording.rowTimes) >= DAY_SECONDS;
  const onItsDay = (time: number) =>
    passesMidnight && time < (first + last - DAY_SECONDS) / 2 ? time + DAY_SECONDS : time;
  const spans = written.flatMap((span) => {
    const [{ from, to, label, place }, [start, end]] = [span, times(span).map(onItsDay)];
    if (Number.isNaN(start + end)) throw refuse(`, ${place}: "${Number.isNaN(start) ? from : to}" is not a time`);
    if (end < start) throw refuse(`, ${place}: the span ends at ${to}, before it starts at ${from}`);
    return label && end > start ? [{ start, end, label, place }] : [];
  });
  spans.sort((a, b) => a.start - b.start);

  const slack = usualInterval(recording.rowTimes);
  // A log's labels may lie beyond the few topics that were decoded.
  const isOutside = ({ start, end }: Span) => end < first - slack || start > last + slack;
  const stray = recording.unread && !spans.every(isOutside) ? undefined : spans.find(isOutside);
  if (stray) {
    const [from, to] = [first, last].map((time) => formatStamp(time, recording.clock));
    throw refuse(`, ${stray.place}: the span lies outside ${recording.name}, whose times run from ${from} to ${to}`);
  }
  for (const [i, span] of spans.entries()) {
    const before = spans[i - 1];
    if (!before || span.start >= before.end) continue;
    if (before.end - span.start > 1e-9 + overlap * Math.min(before.end - before.start, span.end - span.start))
      throw refuse(`: the spans in ${before.place} and ${span.place} overlap`);
    span.start = before.end = (span.start + before.end) / 2;
  }
  return spans.map(({ start, end, label }) => ({ start, end, label }));
}
