/** MCAP (https://mcap.dev/spec). Messages are framed here, so that unwanted ones are never copied. */
import { crc32 } from "node:zlib";
import { MCAP_MAGIC, McapStreamReader, type McapTypes, Opcode } from "@mcap/core";
import type { OnMessage, WalkFile } from "../logs/listener.ts";
import { type Layout, unpack, walkChunk, walkRecords } from "../logs/records.ts";

/** Offsets in a record, which begins with its opcode and its length. */
const BODY = 9;
const MESSAGE = { channel: 9, logTime: 15, data: 31 };
const CHUNK = { size: 25, crc: 33, compression: 37 };

export const walk: WalkFile = (path, listener) => {
  const parser = new McapStreamReader({ noMagicPrefix: true });
  const schemas = new Map<number, McapTypes.Schema>();
  const handlers = new Map<number, OnMessage | undefined>();
  let isDone = false;

  async function describe(bytes: Buffer): Promise<void> {
    parser.append(bytes);
    const record = parser.nextRecord();
    if (record?.type === "Schema") schemas.set(record.id, record);
    if (record?.type !== "Channel" || handlers.has(record.id)) return;
    const schema = schemas.get(record.schemaId);
    const topic = {
      name: record.topic,
      type: schema?.name ?? "",
      encoding: record.messageEncoding,
      definition: schema?.data,
    };
    handlers.set(record.id, await listener.onTopic(topic));
  }

  async function openChunk(record: Buffer, isWhole: boolean): Promise<void> {
    const end = CHUNK.compression + 4 + record.readUInt32LE(CHUNK.compression);
    const packed = record.subarray(end + 8, end + 8 + Number(record.readBigUInt64LE(end)));
    const size = isWhole ? Number(record.readBigUInt64LE(CHUNK.size)) : undefined;
    const contents = await unpack(packed, record.toString("utf8", CHUNK.compression + 4, end), size);
    const crc = record.readUInt32LE(CHUNK.crc);
    if (isWhole && crc !== 0 && crc !== crc32(contents)) throw new Error("a chunk whose checksum is wrong");
    await walkChunk(contents, layout);
  }

  const layout: Layout = {
    title: "an MCAP file",
    magic: Buffer.from(MCAP_MAGIC),
    sizeAt: (bytes, at) => {
      if (at + BODY > bytes.length) return BODY;
      return bytes[at] === 0 ? Number.NaN : BODY + bytes.readUInt32LE(at + 1) + 2 ** 32 * bytes.readUInt32LE(at + 5);
    },
    visit: (record, isWhole) => {
      const opcode: Opcode = record[0];
      if (opcode === Opcode.CHUNK) return openChunk(record, isWhole);
      if (!isWhole) return undefined;
      if (opcode === Opcode.SCHEMA || opcode === Opcode.CHANNEL) return describe(record);
      if (opcode === Opcode.MESSAGE) {
        const time = record.readBigUInt64LE(MESSAGE.logTime);
        listener.onTime?.(time);
        handlers.get(record.readUInt16LE(MESSAGE.channel))?.(time, record.subarray(MESSAGE.data));
      }
      isDone ||= opcode === Opcode.DATA_END || opcode === Opcode.FOOTER;
      return undefined;
    },
    isDone: () => isDone,
  };
  return walkRecords(path, layout, listener);
};
