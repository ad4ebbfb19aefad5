/** Writes JSON messages to an indexed MCAP file, a chunk at a time. */
import { open } from "node:fs/promises";
import { McapWriter } from "@mcap/core";
import { buildAtomically } from "../files.ts";

export type FieldTypes = Record<string, "number" | "string" | "boolean">;
/** NaN is written as null, which readers take as no sample. */
export type WriteMessage = (
  timeNanoseconds: bigint,
  message: Record<string, number | string | boolean>,
) => Promise<void>;
export type AddTopic = (topic: string, type: string, fields: FieldTypes) => Promise<WriteMessage>;

/** The file appears at `path` when `fill` is done. `fill` must await each call before it makes the next. */
export function writeMcap(path: string, fill: (addTopic: AddTopic) => Promise<void>): Promise<void> {
  return buildAtomically(path, async (draft) => {
    const file = await open(draft, "wx");
    try {
      let position = 0n;
      const write = async (bytes: Uint8Array) => {
        position += BigInt(bytes.length);
        await file.writeFile(bytes);
      };
      const writer = new McapWriter({ writable: { write, position: () => position } });
      await writer.start({ profile: "", library: "dockhand" });
      await fill((topic, type, fields) => addTopic(writer, topic, type, fields));
      await writer.end();
      await file.sync();
    } finally {
      await file.close();
    }
  });
}

async function addTopic(writer: McapWriter, topic: string, name: string, fields: FieldTypes): Promise<WriteMessage> {
  const json = (value: unknown) => Buffer.from(JSON.stringify(value));
  const properties = Object.fromEntries(Object.entries(fields).map(([field, type]) => [field, { type }]));
  const schemaId = await writer.registerSchema({
    name,
    encoding: "jsonschema",
    data: json({ type: "object", properties }),
  });
  const channelId = await writer.registerChannel({ topic, schemaId, messageEncoding: "json", metadata: new Map() });
  let sequence = 0;
  return (logTime, message) =>
    writer.addMessage({ channelId, sequence: sequence++, logTime, publishTime: logTime, data: json(message) });
}
