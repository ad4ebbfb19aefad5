import { effect, useComputed } from "@preact/signals";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import UPlot from "uplot";
import { clamp } from "../../../numeric/statistics.ts";
import type { Steps } from "../../protocol.ts";
import { Ending } from "../parts/controls.tsx";
import { themed, useLoad, useSize } from "../parts/hooks.ts";
import { FONT } from "../parts/sketch.tsx";
import { Series } from "./series.ts";
import type { Viewport } from "./viewport.ts";

/** As --axis in the style sheet. */
const AXIS_PIXELS = 52;

interface PlotProps {
  name: string;
  viewport: Viewport;
  series?: Series;
  /** Shown in place of the value. */
  remark?: string;
  /** Makes it a stepped trace on this fixed scale. */
  scale?: [low: number, high: number];
  /** Draws nothing after the cursor. */
  isLive?: boolean;
}

/** With enough digits to tell it from a value that is `apart` from it. */
function brief(value: number, apart = Math.abs(value) / 100): string {
  const size = Math.abs(value);
  if (size >= 1e6 || (size > 0 && size < 1e-4)) return value.toExponential(1);
  return String(Number(value.toFixed(clamp(1 - Math.floor(Math.log10(apart)), 0, 5))));
}

function createPlot(parent: HTMLElement, { scale, viewport }: PlotProps, series: Series): UPlot {
  const shadeGaps = ({ ctx, bbox }: UPlot) => {
    ctx.fillStyle = themed("gap");
    for (const gap of series.gapsIn(...viewport.view.value, bbox.width / 2)) {
      const [left, right] = gap.map((time) => bbox.left + bbox.width * Math.max(viewport.shareOf(time), 0));
      ctx.fillRect(left, 0, right - left, ctx.canvas.height);
    }
  };
  const line: UPlot.Series = scale
    ? { paths: UPlot.paths.stepped?.({ align: 1 }), stroke: () => themed("accent"), fill: () => themed("wash") }
    : { stroke: () => themed("trace") };
  // One device pixel is far quicker to stroke than anything wider.
  const width = series.times.length > 20_000 ? 1 / devicePixelRatio : 1;
  const options: UPlot.Options = {
    width: 100,
    height: 40,
    padding: [7, 0, 7, 0],
    legend: { show: false },
    cursor: { show: false },
    select: { show: false, left: 0, top: 0, width: 0, height: 0 },
    scales: {
      x: { time: false, range: () => viewport.view.peek() },
      y: { range: scale ?? ((_, low, high) => (high > low ? [low, high] : [(low ?? 0) - 1, (high ?? 0) + 1])) },
    },
    axes: [
      { show: false },
      {
        size: AXIS_PIXELS,

        gap: 6,
        font: `10px ${FONT}`,
        stroke: () => themed("muted"),
        ticks: { show: false },
        grid: { show: scale !== undefined, stroke: () => themed("grid"), width: 1 },
        // A low row has no room for round ticks, so its ends give the scale.
        splits: (_plot, _axis, low, high) => (scale ? [0, 1] : [low, high]),
        values: (_, ticks) => ticks.map((tick) => brief(tick, ticks[1] - ticks[0])),
      },
    ],

    series: [{}, { ...line, width, points: { show: scale ? false : undefined, size: 3, space: 14 } }],
    hooks: { drawAxes: [shadeGaps] },
  };
  return new UPlot(options, [[], []], parent);
}

function Plot(props: PlotProps) {
  const { name, viewport, series, remark, isLive } = props;
  const { ref, width, height } = useSize<HTMLDivElement>();
  // Of /imu/data.orientation.x, the last two parts say the most.
  const split = name.length > 16 ? name.search(/(?<=.[./])[^./]+[./][^./]+$/) : -1;
  useLayoutEffect(() => {
    if (!series || !ref.current || width === 0) return;
    const plot = createPlot(ref.current, props, series);
    plot.setSize({ width, height });
    const stop = effect(() => {
      themed("trace");
      const until = isLive ? viewport.cursor.value : Infinity;
      const [times, values] = series.thin(...viewport.view.value, width - AXIS_PIXELS, until);
      if (props.scale && isLive && times.length > 0) {
        times.push(until);
        values.push(values[values.length - 1]);
      }
      plot.setData([times, values]);
    });
    return () => {
      stop();
      plot.destroy();
    };
  }, [series, viewport, width, height]);
  return (
    <>
      <div class="row-name" title={name}>
        <Ending text={name.slice(Math.max(split, 0))} />
        <small>
          {series ? <Reading key={series} series={series} viewport={viewport} /> : remark}
          {split > 0 && <em>{name.slice(0, split - 1)}</em>}
        </small>
      </div>
      <div class="plot" ref={ref} />
    </>
  );
}

function Reading({ series, viewport }: { series: Series; viewport: Viewport }) {
  const text = useComputed(() => {
    const value = series.valueAt(viewport.cursor.value);
    return value === undefined ? "–" : brief(value);
  });
  return <b>{text}</b>;
}

/** It is fetched and drawn only while it is on the screen. */
export function ChannelRow({ load, ...props }: PlotProps & { load: () => Promise<Series> }) {
  const ref = useRef<HTMLDivElement>(null);
  const [isSeen, setSeen] = useState(false);
  useEffect(() => {
    const observer = new IntersectionObserver((changes) => setSeen(changes[changes.length - 1].isIntersecting));
    if (ref.current) observer.observe(ref.current);
    return () => observer.disconnect();
  }, []);
  const { value, error } = useLoad(String(isSeen), () => (isSeen ? load() : undefined));
  return (
    <div class="row channel" ref={ref}>
      <Plot {...props} series={value} remark={error ?? "loading"} />
    </div>
  );
}

export function TraceRow({ steps, ...props }: PlotProps & { steps: Steps }) {
  const series = useMemo(() => new Series(steps.times, steps.values, { hasGaps: false }), [steps]);
  return (
    <div class="row trace">
      <Plot {...props} series={series} />
    </div>
  );
}
