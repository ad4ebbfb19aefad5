/** A recording's channels, each fetched when it is first looked at. */
import type { Detail } from "../../protocol.ts";
import { ask, request } from "../state/api.ts";
import { Series } from "./series.ts";

export interface Samples {
  channels: { name: string; load: () => Promise<Series> }[];
  /** The times of the densest channel, which cuts snap to. */
  times: Float64Array;
  repairs: string[];
}

export async function openSamples(name: string, signal: AbortSignal): Promise<Samples> {
  const { channels, repairs } = await ask<Detail>("recording", { query: { name }, signal });
  const fetchArray = async (part: string, channel: number) =>
    new Float64Array(await (await request(`samples/${part}`, { query: { name, channel }, signal })).arrayBuffer());
  const shared = new Map<number, Promise<Float64Array>>();
  const timesOf = (index: number) => {
    const times = shared.get(index) ?? fetchArray("times", index);
    shared.set(index, times);
    return times;
  };
  const densest = channels.reduce((best, each) => (each.samples > best.samples ? each : best));
  return {
    channels: channels.map((channel) => ({
      name: channel.name,
      load: async () =>
        new Series(...(await Promise.all([timesOf(channel.timesOf), fetchArray("values", channel.index)]))),
    })),
    times: await timesOf(densest.timesOf),
    repairs,
  };
}
