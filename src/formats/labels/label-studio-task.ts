/** Predictions for Label Studio, as tasks that hold their own series, and the labelling set-up that shows them. */
import { evenly } from "../../numeric/statistics.ts";
import { type Channel, inTimeOrder, lastAtOrBefore, type Recording, type Span } from "../../recording/recording.ts";
import { formatStamp } from "../stamps.ts";

/** Label Studio draws the whole series in the browser. */
const MOST = { points: 20_000, channels: 12 };

/** Times are in the unit of the source's time column; dates become seconds. */
export function formatTask(
  { name, clock, rowTimes }: Recording,
  channels: Channel[],
  spans: Span[],
  score: number,
): string {
  const timeOf = (seconds: number) => (clock.unit === "iso" ? seconds : Number(formatStamp(seconds, clock)));
  const all = [...new Set(inTimeOrder(rowTimes))];
  const points = evenly(all.length, MOST.points).map((i) => all[i]);
  const columns = channels
    .slice(0, MOST.channels)
    .map(({ times, values }, c) => [`c${c}`, points.map((time) => values[Math.max(0, lastAtOrBefore(times, time))])]);
  const result = spans.map(({ start, end, label }, i) => ({
    id: `span${i}`,
    from_name: "label",
    to_name: "ts",
    type: "timeserieslabels",
    value: { start: timeOf(start), end: timeOf(end), instant: false, timeserieslabels: [label] },
  }));
  const data = { recording: name, series: { time: points.map(timeOf), ...Object.fromEntries(columns) } };
  return `${JSON.stringify([{ data, predictions: [{ model_version: "dockhand", score, result }] }])}\n`;
}

export function formatConfiguration(labels: string[], channels: string[]): string {
  const quoted = (text: string) => `"${text.replace(/[&<>"\n\t]/g, (character) => `&#${character.charCodeAt(0)};`)}"`;
  return [
    "<View>",
    '  <TimeSeriesLabels name="label" toName="ts">',
    ...labels.map((label) => `    <Label value=${quoted(label)}/>`),
    "  </TimeSeriesLabels>",
    '  <TimeSeries name="ts" value="$series" valueType="json" timeColumn="time">',
    ...channels.slice(0, MOST.channels).map((name, c) => `    <Channel column="c${c}" legend=${quoted(name)}/>`),
    "  </TimeSeries>",
    "</View>\n",
  ].join("\n");
}
