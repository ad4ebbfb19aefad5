/** A shard of a LeRobot data set: a recording for each episode, with the sub-tasks that it holds. */
import { DockhandError } from "../../errors.ts";
import { inTimeOrder, spansFrom } from "../../recording/recording.ts";
import type { Part, Reader } from "../reader.ts";
import { readSheet } from "../tables/parquet.ts";
import { episodesOf, onlyRun, runsOf } from "../tables/parts.ts";
import { type Column, pickRows } from "../tables/sheet.ts";
import { type LanguageRow, partNames, readInfo, readSubtaskNames } from "./dataset.ts";

export const read: Reader = async ({ path, name, dataset = "" }, options) => {
  const names = partNames(await readInfo(dataset));
  const languages = new Map<number, LanguageRow[]>();
  const sheet = await readSheet(path, options, (row) => {
    const episode = Number(row.episode_index);
    if (!languages.get(episode)?.length) languages.set(episode, (row.language_persistent ?? []) as LanguageRow[]);
    row.language_persistent = row.language_events = undefined;
  });
  for (const column of sheet.columns) column.name = names.get(column.name) ?? column.name;
  const indices = sheet.columns.find(({ name }) => /^subtask_index(\.0)?$/.test(name));
  if (indices && options.labels === undefined) nameSubtasks(indices, await readSubtaskNames(dataset));

  const episodes = episodesOf(sheet);
  if (episodes.length === 0 && sheet.rows.length > 0)
    throw new DockhandError("bad-recording", `${path} has no column episode_index.`);
  return episodes.map(([number, rows]): Part => {
    const [episode, own] = [Number(number), `${name}_${number.padStart(6, "0")}`];
    const read = async () => {
      const runs = runsOf(pickRows(sheet, rows), { name: own, path }, options);
      const recording = await onlyRun(runs, `Episode ${episode} in ${path}`).read();
      const subtasks = (languages.get(episode) ?? []).filter(({ style }) => style === "subtask");
      if (subtasks.length === 0 || options.labels !== undefined) return recording;
      // Entries carry their frame's own timestamp, which --rate or --time may have replaced.
      const stamps = sheet.columns.find(({ name }) => name === "timestamp")?.numbers ?? [];
      const changes = subtasks.map(({ timestamp, content }) => ({
        start: recording.rowTimes[rows.findIndex((row) => stamps[row] >= Math.fround(timestamp))] ?? Infinity,
        label: (content ?? "").normalize(),
      }));
      return { ...recording, spans: spansFrom(changes, inTimeOrder(recording.rowTimes)) };
    };
    return { name: own, episode, read };
  });
};

/** Makes the column one of labels. An index below 0 is unlabelled. */
function nameSubtasks(column: Column, names: Map<number, string>): void {
  column.name = "label";
  column.texts = Array.from(column.numbers, (index) => names.get(index) ?? (index >= 0 ? `subtask ${index}` : ""));
}
