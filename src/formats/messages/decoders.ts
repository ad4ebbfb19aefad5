/** From a message's bytes to plain objects, for each encoding that logs use. Each library loads when it is first needed. */
import { decompress } from "fzstd";
import type { Topic } from "../logs/listener.ts";
import { type MessageDefinition, withParts } from "./definitions.ts";

export type Decode = (data: Uint8Array) => unknown;

const text = new TextDecoder();

/** Throws an error that finishes the sentence "It is not read:". */
export async function createDecoder({ type, encoding, definition }: Topic): Promise<Decode> {
  if (encoding === "json") return (data) => JSON.parse(text.decode(data));
  if (!["cdr", "ros1", "protobuf"].includes(encoding)) throw new Error(`dockhand does not read ${encoding} messages`);
  if (!definition) throw new Error(`the log does not define its type, ${type}`);
  if (encoding === "protobuf") {
    const { protobufFromBinaryDescriptor } = await import("@mcap/support");
    const kind = protobufFromBinaryDescriptor(definition as Uint8Array).lookupType(type);
    return (data) => kind.toObject(kind.decode(data), { defaults: true, longs: Number, bytes: String });
  }
  const { parse } = await import("@foxglove/rosmsg");
  const parsed = Array.isArray(definition) ? definition : parse(text.decode(definition), { ros2: encoding === "cdr" });
  const { MessageReader } = await (encoding === "cdr"
    ? import("@foxglove/rosmsg2-serialization")
    : import("@foxglove/rosmsg-serialization"));
  const reader = new MessageReader(parsed);
  // rosbag2 can compress each message. No CDR message begins as a zstd frame does.
  const isPacked = (data: Uint8Array) => encoding === "cdr" && data[0] === 0x28 && data[1] === 0xb5;
  return (data) => reader.readMessage(isPacked(data) ? decompress(data) : data);
}

/** One of ROS 2's own types with those that it uses, for logs from before Iron, which hold no definitions. */
export async function standardDefinition(type: string): Promise<MessageDefinition[] | undefined> {
  return withParts((await import("@foxglove/rosmsg-msgs-common")).ros2humble, type.replace("/msg/", "/"));
}
