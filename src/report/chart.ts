import { extent } from "../numeric/statistics.ts";
import { type Axis, createAxis, type Domain, formatTick } from "./axis.ts";
import { MUTED } from "./colours.ts";
import { type Html, html } from "./html.ts";
import { legend } from "./page.ts";

export interface Series {
  x: ArrayLike<number>;
  /** NaN breaks the line. */
  y: ArrayLike<number>;
  colour: string;
  /** Named series are listed under the chart. */
  name?: string;
  isDashed?: boolean;
  hasDots?: boolean;
}

export interface Band {
  start: number;
  end: number;
  colour: string;
  title: string;
}

export interface Chart {
  series: Series[];
  xLabel?: string;
  yLabel: string;
  xDomain?: Domain;
  yDomain?: Domain;
  isLogY?: boolean;
  /** In the page's pixels: the default fills a figure, and 470 fills one of two columns. */
  width?: number;
  height?: number;
  /** Stretches of x to tint behind the lines. */
  bands?: Band[];
  /** Levels of y to mark with a dashed line. */
  levels?: { y: number; name: string }[];
}

export const FULL_WIDTH = 990;
export const MARGIN = { left: 72, right: 14, top: 8 };

export function lineChart(chart: Chart): Html {
  const { series, xLabel, yLabel, isLogY, width = FULL_WIDTH, height = 240, bands = [], levels = [] } = chart;
  const [left, right, top, bottom] = [MARGIN.left, width - MARGIN.right, MARGIN.top, height - (xLabel ? 40 : 8)];
  const span = (values: ArrayLike<number>[]) => extent(values.flatMap((each) => extent(each)).filter(Number.isFinite));
  const x = createAxis(chart.xDomain ?? span(series.map((s) => s.x)), left, right, 70);
  const yDomain = chart.yDomain ?? span([...series.map((s) => s.y), levels.map((level) => level.y)]);
  const y = createAxis(yDomain, bottom, top, 30, isLogY);
  const across = (value: number) => `M${left} ${y.place(value)}H${right}`;
  const keys = series.flatMap(({ name, colour }) => (name ? [{ name, colour }] : []));

  return html`<svg viewBox="0 0 ${width} ${height}" role="img" aria-label="${yLabel}">
${bands.map((band) => bandShape(band, x, top, bottom - top, 0.17))}
${y.ticks.map(
  (tick) => html`<path class="rule" d="${across(tick)}"/>
<text x="${left - 8}" y="${y.place(tick) + 4}" text-anchor="end">${formatTick(tick)}</text>`,
)}
<text transform="translate(12 ${(top + bottom) / 2}) rotate(-90)" text-anchor="middle">${yLabel}</text>
${xLabel && x.ticks.map((tick) => html`<text x="${x.place(tick)}" y="${bottom + 17}" text-anchor="middle">${formatTick(tick)}</text>`)}
${xLabel && html`<text x="${(left + right) / 2}" y="${height - 4}" text-anchor="middle">${xLabel}</text>`}
${levels.map(
  (level) => html`<path d="${across(level.y)}" stroke="${MUTED}" stroke-dasharray="4 4"/>
<text x="${right - 4}" y="${Math.max(y.place(level.y) - 5, 12)}" text-anchor="end">${level.name}</text>`,
)}
${series.map((line) => lineShape(line, x, y))}
</svg>${keys.length > 0 && legend(keys)}`;
}

export function bandShape(
  { start, end, colour, title }: Band,
  x: Axis,
  top: number,
  height: number,
  opacity = 1,
): Html {
  const width = Math.max(x.place(end) - x.place(start), 0.5).toFixed(1);
  return html`<rect x="${x.place(start)}" y="${top}" width="${width}" height="${height}" fill="${colour}" opacity="${opacity}"><title>${title}</title></rect>`;
}

function lineShape(series: Series, x: Axis, y: Axis): Html {
  const points = thin(series, x).map((i) =>
    Number.isNaN(series.y[i]) ? "" : `${x.place(series.x[i])} ${y.place(series.y[i])}`,
  );
  const path = points.map((point, i) => point && (points[i - 1] ? "L" : "M") + point).join("");
  const dots = series.hasDots && points.map((point) => point && `M${point}h0`).join("");
  return html`<g fill="none" stroke="${series.colour}" stroke-linejoin="round" stroke-linecap="round">
<path d="${path}" stroke-width="1.4" stroke-dasharray="${series.isDashed ? "5 4" : "none"}"/>${dots && html`<path d="${dots}" stroke-width="7"/>`}</g>`;
}

/** The lowest and highest sample of each pixel column, so that a page stays small and no spike or gap is lost. */
function thin({ x: xs, y: ys }: Series, x: Axis): number[] {
  const kept: number[] = [];
  for (let start = 0, end = 0; start < xs.length; start = end) {
    const column = Math.floor(x.place(xs[start]));
    let [lowest, highest] = [start, start];
    for (end = start + 1; end < xs.length && Math.floor(x.place(xs[end])) === column; end++) {
      if (ys[end] < ys[lowest] || Number.isNaN(ys[lowest])) lowest = end;
      if (ys[end] > ys[highest] || Number.isNaN(ys[highest])) highest = end;
    }
    kept.push(...new Set([Math.min(lowest, highest), Math.max(lowest, highest)]));
  }
  return kept;
}
