/** Edits to a recording's spans. Each returns new spans, in order and without overlap. An empty label unlabels. */
import { lastAtOrBefore, type Span } from "../recording/recording.ts";

const spanAt = (spans: Span[], time: number): Span | undefined =>
  spans.find(({ start, end }) => start <= time && time < end);

export const boundariesOf = (spans: Span[]): number[] => [...new Set(spans.flatMap(({ start, end }) => [start, end]))];

export const areSame = (a: Span[], b: Span[]): boolean =>
  a.length === b.length &&
  a.every(({ start, end, label }, i) => start === b[i].start && end === b[i].end && label === b[i].label);

const isSomething = ({ start, end, label }: Span) => end > start && label !== "";

/** Lays a span over whatever was there. */
export function paint(spans: Span[], span: Span): Span[] {
  if (span.end <= span.start) return spans;
  const before = spans.map((each) => ({ ...each, end: Math.min(each.end, span.start) }));
  const after = spans.map((each) => ({ ...each, start: Math.max(each.start, span.end) }));
  return [...before, span, ...after].filter(isSomething);
}

/** The segment or the unlabelled stretch that holds `time`. */
export function stretchAt(spans: Span[], time: number, [first, last]: [number, number]): Span {
  const start = spans.findLast(({ end }) => end <= time)?.end ?? first;
  return spanAt(spans, time) ?? { start, end: spans.find((span) => span.start > time)?.start ?? last, label: "" };
}

/** Paints a span, and joins it to the segments of its label that it touches. */
export function relabel(spans: Span[], { start, end, label }: Span): Span[] {
  if (spans.some((span) => span.label === label && span.start <= start && span.end >= end)) return spans;
  const touching = spans.filter((span) => span.label === label && span.start <= end && span.end >= start);
  return paint(spans, {
    start: Math.min(start, touching[0]?.start ?? start),
    end: Math.max(end, touching.at(-1)?.end ?? end),
    label,
  });
}

/** Cuts at `time`, and labels from there to the next boundary. */
export function labelFrom(spans: Span[], time: number, label: string, range: [number, number]): Span[] {
  return relabel(spans, { start: time, end: stretchAt(spans, time, range).end, label });
}

export function split(spans: Span[], time: number): Span[] {
  const span = spanAt(spans, time);
  return span ? paint(spans, { ...span, start: time }) : spans;
}

/** The segment before grows over the stretch at `time`, and joins the next if that has its label. */
export function mergeBack(spans: Span[], time: number, range: [number, number]): Span[] {
  const { start, end } = stretchAt(spans, time, range);
  const earlier = spans.findLast((span) => span.end <= start);
  const later = spans.find((span) => span.start === end && span.label === earlier?.label);
  return earlier ? paint(spans, { ...earlier, end: later?.end ?? end }) : spans;
}

/** Moves the boundary at `from`. It goes no farther than the next one, where the segment between them vanishes. */
export function moveBoundary(spans: Span[], from: number, wanted: number): Span[] {
  const boundaries = boundariesOf(spans);
  const low = boundaries.findLast((time) => time < from) ?? -Infinity;
  const to = Math.min(Math.max(wanted, low), boundaries.find((time) => time > from) ?? Infinity);
  const moved = (time: number) => (time === from ? to : time);
  return spans.map(({ start, end, label }) => ({ start: moved(start), end: moved(end), label })).filter(isSomething);
}

/** The suggested spans, wherever a person has labelled nothing. */
export function fillFrom(spans: Span[], suggested: Span[]): Span[] {
  return merge([], spans, suggested).spans;
}

/**
 * Applies what changed from `before` to `after` to spans that may have changed too. Where both changed the same moment,
 * `after` wins and `hasClash` is set. Applying a change twice does nothing more.
 */
export function merge(before: Span[], after: Span[], current: Span[]) {
  const [was, mine, theirs] = [before, after, current].map((spans) => {
    const starts = spans.map(({ start }) => start);
    return (time: number) => {
      const span = spans[lastAtOrBefore(starts, time)];
      return span && time < span.end ? { label: span.label, isCut: span.start === time } : { label: "", isCut: false };
    };
  });
  const times = boundariesOf([...before, ...after, ...current]).sort((a, b) => a - b);
  const spans: Span[] = [];
  let hasClash = false;
  for (const [i, start] of times.slice(0, -1).entries()) {
    const [old, own, other] = [was(start), mine(start), theirs(start)];
    const isChanged = own.label !== old.label;
    const { label } = isChanged ? own : other;
    // The other side's cuts mean nothing inside a stretch that was labelled afresh.
    const { isCut } = isChanged || own.isCut !== old.isCut ? own : other;
    hasClash ||= isChanged && ![old.label, own.label].includes(other.label);
    const last = spans.at(-1);
    if (!isCut && last?.label === label && last.end === start) last.end = times[i + 1];
    else if (label) spans.push({ start, end: times[i + 1], label });
  }
  return { spans, hasClash };
}
