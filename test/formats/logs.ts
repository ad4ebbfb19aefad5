/** Writes small logs. A message is [topic, type, nanoseconds, fields]. */
import { writeFileSync } from "node:fs";
import { stringify } from "@foxglove/rosmsg";
import { ros1, ros2humble } from "@foxglove/rosmsg-msgs-common";
import { MessageWriter as Ros1Writer } from "@foxglove/rosmsg-serialization";
import { MessageWriter as Ros2Writer } from "@foxglove/rosmsg2-serialization";
import { McapWriter, TempBuffer } from "@mcap/core";
import sqlite from "node-sqlite3-wasm";
import { withParts } from "../../src/formats/messages/definitions.ts";

export const START = 1_700_000_000_123_456_789n;
export const at = (seconds) => START + BigInt(Math.round(1e9 * seconds));

/** A type that ROS does not know gets no definition, and its fields are its bytes. */
function codecsOf(messages, known, Writer) {
  const types = new Map(messages.map(([topic, type]) => [topic, type]));
  return new Map(
    [...types].map(([topic, type], id) => {
      const writer = known[type] && new Writer(withParts(known, type));
      const text = writer ? stringify(withParts(known, type)) : "";
      return [topic, { id, type, text, encode: (fields) => writer?.writeMessage(fields) ?? fields }];
    }),
  );
}

export async function writeMcap(path, messages, options = {}) {
  const codecs = codecsOf(messages, ros2humble, Ros2Writer);
  const writable = new TempBuffer();
  const writer = new McapWriter({ writable, chunkSize: 2000, ...options });
  await writer.start({ profile: "ros2", library: "test" });
  for (const [topic, { type, text }] of codecs) {
    const schemaId = await writer.registerSchema({
      name: type.replace("/", "/msg/"),
      encoding: "ros2msg",
      data: Buffer.from(text),
    });
    await writer.registerChannel({ topic, schemaId, messageEncoding: "cdr", metadata: new Map() });
  }
  for (const [topic, , logTime, fields] of messages) {
    const { id, encode } = codecs.get(topic);
    await writer.addMessage({ channelId: id, sequence: 0, logTime, publishTime: logTime, data: encode(fields) });
  }
  await writer.end();
  writeFileSync(path, writable.get());
}

/** As ROS 2 Humble writes it, with no definitions. Returns the open database. */
export function fillDb3(path, messages, pragmas = "") {
  const codecs = codecsOf(messages, ros2humble, Ros2Writer);
  const database = new sqlite.Database(path);
  database.exec(`${pragmas}; CREATE TABLE topics(id INTEGER PRIMARY KEY, name, type, serialization_format);
    CREATE TABLE messages(id INTEGER PRIMARY KEY, topic_id INTEGER, timestamp INTEGER, data BLOB); BEGIN`);
  for (const [topic, { id, type }] of codecs)
    database.run("INSERT INTO topics VALUES (?, ?, ?, 'cdr')", [id, topic, type.replace("/", "/msg/")]);
  for (const [topic, , time, fields] of messages) {
    const { id, encode } = codecs.get(topic);
    database.run("INSERT INTO messages VALUES (NULL, ?, ?, ?)", [id, time, encode(fields)]);
  }
  database.exec("COMMIT");
  return database;
}

export const writeDb3 = (path, messages) => fillDb3(path, messages).close();

export function writeBag(path, messages) {
  const codecs = codecsOf(messages, ros1, Ros1Writer);
  const words = (...numbers) => Buffer.from(Uint32Array.from(numbers, Number).buffer);
  const sized = (bytes) => Buffer.concat([words(bytes.length), bytes]);
  const fields = (values) =>
    Buffer.concat(
      Object.entries(values).map(([name, value]) =>
        sized(Buffer.concat([Buffer.from(`${name}=`), Buffer.from(value)])),
      ),
    );
  const record = (op, header, data) => Buffer.concat([sized(fields({ op: [op], ...header })), sized(data)]);
  const chunk = Buffer.concat([
    ...[...codecs].map(([topic, { id, type, text }]) =>
      record(7, { conn: words(id), topic }, fields({ type, message_definition: text })),
    ),
    ...messages.map(([topic, , time, values]) => {
      const { id, encode } = codecs.get(topic);
      return record(2, { conn: words(id), time: words(time / 10n ** 9n, time % 10n ** 9n) }, encode(values));
    }),
  ]);
  const header = record(3, { index_pos: words(1, 0), chunk_count: words(1) }, Buffer.alloc(0));
  writeFileSync(
    path,
    Buffer.concat([
      Buffer.from("#ROSBAG V2.0\n"),
      header,
      record(5, { compression: "none", size: words(chunk.length) }, chunk),
    ]),
  );
}

export const WRITERS = { mcap: writeMcap, db3: writeDb3, bag: writeBag };

/** The toy task's force and speed as a wrench, with its labels on a topic. */
export function messagesOf({ times, channels, labels }, topic = "/arm/ft") {
  return times.flatMap((time, i) => {
    const header = {
      seq: i,
      stamp: { sec: 50 + Math.floor(time), nsec: Math.round(1e9 * (time % 1)), nanosec: Math.round(1e9 * (time % 1)) },
      frame_id: "tool",
    };
    const wrench = { force: { x: channels.force[i], y: channels.speed[i], z: 0 }, torque: { x: 0, y: 0, z: 0 } };
    const sample = [topic, "geometry_msgs/WrenchStamped", at(time), { header, wrench }];
    return labels && labels[i] !== labels[i - 1]
      ? [["/label", "std_msgs/String", at(time), { data: labels[i] }], sample]
      : [sample];
  });
}
