import type { Channel } from "./recording.ts";

/** Visits channels as one stream of rows in time order, with NaN where a channel has no sample. `values` is reused. */
export function forEachRow(channels: Channel[], visit: (time: number, values: Float64Array) => void): void {
  const values = new Float64Array(channels.length);
  const shared = channels[0]?.times ?? [];
  if (channels.every(({ times }) => times === shared)) {
    const columns = channels.map((channel) => channel.values);
    for (let row = 0; row < shared.length; row++) {
      for (let c = 0; c < columns.length; c++) values[c] = columns[c][row];
      visit(shared[row], values);
    }
    return;
  }
  const cursors = new Int32Array(channels.length);
  for (;;) {
    let time = Infinity;
    for (let c = 0; c < channels.length; c++) {
      const { times } = channels[c];
      if (cursors[c] < times.length && times[cursors[c]] < time) time = times[cursors[c]];
    }
    if (time === Infinity) return;
    for (let c = 0; c < channels.length; c++) {
      const channel = channels[c];
      values[c] =
        cursors[c] < channel.times.length && channel.times[cursors[c]] === time
          ? channel.values[cursors[c]++]
          : Number.NaN;
    }
    visit(time, values);
  }
}
