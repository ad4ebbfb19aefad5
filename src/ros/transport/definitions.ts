/** The standard messages' definitions, by which one message is spelt for either version of ROS. */
import common from "@foxglove/rosmsg-msgs-common";
import type { MessageDefinition } from "../../formats/messages/definitions.ts";
import type { Message, RosVersion } from "./session.ts";

type Field = MessageDefinition["definitions"][number];

export const DEFINITIONS: Record<RosVersion, Record<string, MessageDefinition>> = {
  1: common.ros1,
  2: common.ros2humble,
};

export interface Spelling {
  version: RosVersion;
  stamp(seconds: number, nanoseconds: number): Message;
  bytes(data: Uint8Array): unknown;
}

/** Exactly the fields of `type`, with zeros for those left out. A peer drops a message with any other in silence. */
export function spell(spelling: Spelling, type: string, message: Message = {}): Message {
  const one = (field: Field, value: unknown): unknown => {
    if (field.isComplex) return spell(spelling, field.type, value as Message);
    if (field.type !== "time") return value ?? (field.type === "string" ? "" : field.type === "bool" ? false : 0);
    const { sec = 0, nanosec = 0 } = Object(value);
    return spelling.stamp(sec, nanosec);
  };
  const fields = DEFINITIONS[spelling.version][type].definitions.filter(({ isConstant }) => !isConstant);
  return Object.fromEntries(
    fields.map((field) => {
      // ROS 2 has `k` where ROS 1 has `K`.
      const value = message[field.name.toLowerCase()];
      if (!field.isArray) return [field.name, one(field, value)];
      if (value instanceof Uint8Array) return [field.name, spelling.bytes(value)];
      const items = (value ?? { length: field.arrayLength ?? 0 }) as ArrayLike<unknown>;
      return [field.name, Array.from(items, (item) => one(field, item))];
    }),
  );
}
