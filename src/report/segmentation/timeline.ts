/** Pictures that share a time axis: signals, strips of sub-tasks, the guard. */
import { extent } from "../../numeric/statistics.ts";
import { rowsByTime } from "../../recording/order.ts";
import { type Channel, type Recording, type Span, timeRange } from "../../recording/recording.ts";
import type { Guarding } from "../../segmentation/segment.ts";
import { createAxis, type Domain } from "../axis.ts";
import { type Band, bandShape, FULL_WIDTH, lineChart, MARGIN, type Series } from "../chart.ts";
import { categoryColour, DANGER, INK } from "../colours.ts";
import { type Html, html } from "../html.ts";
import { legend, table } from "../page.ts";

const STRIP = { height: 16, gap: 4 };
/** The guard has no floor; a picture needs one. */
const LOWEST_GUARD = -2;

export function bandsOf(labels: string[], spans: Span[]): Band[] {
  return spans.map(({ start, end, label }) => ({
    start,
    end,
    colour: categoryColour(labels.indexOf(label)),
    title: `${label}: ${start.toFixed(2)} to ${end.toFixed(2)} s`,
  }));
}

export function labelLegend(labels: string[]): Html {
  return legend(labels.map((name, i) => ({ name, colour: categoryColour(i) })));
}

/** A strip for each way of labelling the same stretch of time. Spans under a pixel wide are left to their neighbours. */
export function strips(labels: string[], [from, to]: Domain, rows: { name: string; spans: Span[] }[]): Html {
  const x = createAxis([from, to], MARGIN.left, FULL_WIDTH - MARGIN.right, 70);
  const pitch = STRIP.height + STRIP.gap;
  const strip = ({ name, spans }: (typeof rows)[number], i: number) => {
    const inside = spans.map((span) => ({ ...span, start: Math.max(span.start, from), end: Math.min(span.end, to) }));
    const shown = inside.filter(({ start, end }) => Math.floor(2 * x.place(end)) > Math.floor(2 * x.place(start)));
    return html`<text x="${MARGIN.left - 8}" y="${i * pitch + 12}" text-anchor="end">${name}</text>
${bandsOf(labels, shown).map((band) => bandShape(band, x, i * pitch, STRIP.height))}`;
  };
  return html`<svg viewBox="0 0 ${FULL_WIDTH} ${rows.length * pitch}" role="img" aria-label="sub-tasks">${rows.map(strip)}</svg>`;
}

export function signalChart(
  recording: Recording,
  { name, times, values }: Channel,
  more: { bands?: Band[]; height?: number; yLabel?: string },
): Html {
  const yLabel = name.length > 16 ? `…${name.slice(-15)}` : name;
  return lineChart({
    series: [{ x: times, y: values, colour: INK }],
    yLabel,
    xDomain: timeRange(recording),
    height: 110,
    ...more,
  });
}

/** Values of the recording's rows as a line, in time order. */
export function rowSeries({ rowTimes }: Recording, values: Float64Array, colour: string, name?: string): Series {
  const order = rowsByTime(rowTimes);
  return {
    x: Float64Array.from(order, (row) => rowTimes[row]),
    y: Float64Array.from(order, (row) => Math.max(values[row], LOWEST_GUARD)),
    colour,
    name,
  };
}

export function guardChart(xDomain: Domain, series: Series[], alarms: Guarding["alarms"], height = 150): Html {
  const lowest = Math.min(-0.5, ...series.map(({ y }) => extent(y)[0]));
  const bands = alarms.slice(0, 200).map(({ start, end, message }) => ({ start, end, colour: DANGER, title: message }));
  return lineChart({
    series,
    bands,
    xDomain,
    height,
    xLabel: "time (s)",
    yLabel: "guard",
    yDomain: [lowest, 1.1],
    levels: [{ y: 0, name: "alarm below" }],
  });
}

export function tableOf([header, ...rows]: string[][], textColumns?: number[]): Html {
  return table(header, rows, textColumns);
}
