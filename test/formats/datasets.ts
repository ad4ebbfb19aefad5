import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parquetWriteFile } from "hyparquet-writer";

export function writeParquet(path, columns) {
  mkdirSync(join(path, ".."), { recursive: true });
  parquetWriteFile({ filename: path, columnData: Object.entries(columns).map(([name, data]) => ({ name, data })) });
}

const number = (name, type) => ({ name, type, repetition_type: "OPTIONAL" });

/** A LeRobot data set of the toy task's tables, `perShard` episodes to a file, with any labels as `subtask_index`. */
export function writeDataset(folder, tables, perShard = 1) {
  const subtasks = [...new Set(tables.flatMap(({ labels = [] }) => labels))];
  const features = { "observation.state": { dtype: "float32", shape: [2], names: { motors: ["force", "speed"] } } };
  mkdirSync(join(folder, "meta"), { recursive: true });
  mkdirSync(join(folder, "data/chunk-000"), { recursive: true });
  mkdirSync(join(folder, "videos"));
  writeFileSync(join(folder, "videos/front.mp4"), "a video");
  writeFileSync(
    join(folder, "meta/info.json"),
    JSON.stringify({ codebase_version: perShard > 1 ? "v3.0" : "v2.1", fps: 50, features }),
  );
  if (subtasks.length > 0)
    writeParquet(join(folder, "meta/subtasks.parquet"), {
      subtask_index: subtasks.map((_, i) => BigInt(i)),
      __index_level_0__: subtasks,
    });
  const schema = [
    { name: "schema", num_children: 4 },
    { name: "observation.state", converted_type: "LIST", repetition_type: "OPTIONAL", num_children: 1 },
    { name: "list", repetition_type: "REPEATED", num_children: 1 },
    number("element", "FLOAT"),
    number("timestamp", "FLOAT"),
    number("episode_index", "INT64"),
    number("subtask_index", "INT64"),
  ];
  for (let first = 0; first < tables.length; first += perShard) {
    const rows = tables
      .slice(first, first + perShard)
      .flatMap(({ times, channels, labels }, e) =>
        times.map((time, i) => [
          [channels.force[i], channels.speed[i]],
          time,
          BigInt(first + e),
          BigInt(subtasks.indexOf(labels?.[i])),
        ]),
      );
    const columnData = [1, 4, 5, 6].map((s, c) => ({ name: schema[s].name, data: rows.map((row) => row[c]) }));
    parquetWriteFile({ filename: join(folder, `data/chunk-000/file-${first}.parquet`), schema, columnData });
  }
  return folder;
}
