/** ROS 1 bags (https://wiki.ros.org/Bags/Format/2.0). A record is a header of `name=value` fields, then data. */
import type { OnMessage, WalkFile } from "./listener.ts";
import { type Layout, unpack, walkChunk, walkRecords } from "./records.ts";

const OP = { message: 2, bagHeader: 3, chunk: 5, connection: 7 };

export const walk: WalkFile = (path, listener) => {
  const handlers = new Map<number, OnMessage | undefined>();
  // A bag that was closed says how many it has. What follows them is only the index.
  let chunksLeft = Infinity;

  async function connect(header: Fields, data: Buffer): Promise<void> {
    const id = header.conn.readUInt32LE();
    if (handlers.has(id)) return;
    const { type, message_definition: definition } = fieldsOf(data);
    handlers.set(
      id,
      await listener.onTopic({ name: String(header.topic), type: String(type), encoding: "ros1", definition }),
    );
  }

  const layout: Layout = {
    title: "a ROS 1 bag of version 2.0",
    magic: Buffer.from("#ROSBAG V2.0\n"),
    sizeAt: (bytes, at) => {
      if (at + 4 > bytes.length) return 4;
      const headed = 8 + (bytes.readUInt32LE(at) || Number.NaN);
      return at + headed <= bytes.length ? headed + bytes.readUInt32LE(at + headed - 4) : headed;
    },
    visit: (record, isWhole) => {
      const headerEnd = 4 + record.readUInt32LE(0);
      const [header, data] = [fieldsOf(record.subarray(4, headerEnd)), record.subarray(headerEnd + 4)];
      const op = header.op[0];
      if (op === OP.chunk && isWhole) chunksLeft--;
      if (op === OP.chunk && data.length > 0) {
        const size = isWhole ? header.size.readUInt32LE() : undefined;
        return unpack(data, String(header.compression), size).then((contents) => walkChunk(contents, layout));
      }
      if (!isWhole) return undefined;
      if (op === OP.connection) return connect(header, data);
      if (op === OP.message) {
        const time = BigInt(header.time.readUInt32LE(0)) * 1_000_000_000n + BigInt(header.time.readUInt32LE(4));
        listener.onTime?.(time);
        handlers.get(header.conn.readUInt32LE())?.(time, data);
      }
      if (op === OP.bagHeader && header.index_pos.some(Boolean)) chunksLeft = header.chunk_count.readUInt32LE();
      return undefined;
    },
    isDone: () => chunksLeft === 0,
  };
  return walkRecords(path, layout, listener);
};

type Fields = Record<string, Buffer>;

function fieldsOf(bytes: Buffer): Fields {
  const fields: Fields = {};
  for (let at = 0; at < bytes.length; ) {
    const [end, equals] = [at + 4 + bytes.readUInt32LE(at), bytes.indexOf(0x3d, at + 4)];
    fields[bytes.toString("latin1", at + 4, equals)] = bytes.subarray(equals + 1, end);
    at = end;
  }
  return fields;
}
