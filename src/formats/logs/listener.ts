import type { MessageDefinition } from "../messages/definitions.ts";

export interface Topic {
  name: string;
  type: string;
  /** As MCAP names them: cdr, ros1, json or protobuf. */
  encoding: string;
  /** As the log holds it, or already parsed. Nothing if it is not known. */
  definition?: Uint8Array | MessageDefinition[];
}

/** `data` is only valid during the call. */
export type OnMessage = (logNanoseconds: bigint, data: Uint8Array) => void;

/** Hears a log's messages, in the order of the file. */
export interface Listener {
  /** Called for each publisher, before its messages. Nothing means that they are not wanted. */
  onTopic(topic: Topic): Promise<OnMessage | undefined>;
  /** Hears the times of unwanted messages too: at least the earliest. */
  onTime?(logNanoseconds: bigint): void;
  onProgress?(done: number, total: number): void;
}

/** Gives what had to be repaired. */
export type WalkFile = (path: string, listener: Listener) => Promise<string[]>;
