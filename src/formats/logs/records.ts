/**
 * MCAP files and ROS 1 bags are both a row of records, some of which are compressed chunks of more. They are walked
 * from the front, not through their index, which a recorder that lost power never wrote.
 */
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { basename } from "node:path";
import { Decompress } from "fzstd";
import { DockhandError } from "../../errors.ts";
import { explain } from "../files.ts";
import type { Listener } from "./listener.ts";

export const ZSTD_ENDING = /\.zstd?$/i;
const MOST_RECORD_BYTES = 1e9;
const BLOCK_BYTES = 2 ** 20;

export interface Layout {
  title: string;
  magic: Buffer;
  /** The size of the record at `at`, as far as the bytes so far tell. NaN if none can begin so. */
  sizeAt(bytes: Buffer, at: number): number;
  /** The last record of a file may not be whole. */
  visit(record: Buffer, isWhole: boolean): Promise<unknown> | undefined;
  /** Whether all messages have been seen. */
  isDone(): boolean;
}

export async function walkRecords(path: string, layout: Layout, listener: Listener): Promise<string[]> {
  const repairs: string[] = [];
  let [held, heldBytes, needed, position]: [Uint8Array[], number, number, number] = [[], 0, layout.magic.length, 0];
  const visit = async (record: Buffer, isWhole: boolean) => {
    try {
      await layout.visit(record, isWhole);
    } catch (error) {
      if (error instanceof DockhandError) throw error;
      if (isWhole) repairs.push(`damaged at byte ${position} of ${basename(path)}, left out: ${explain(error)}`);
    }
  };
  for await (const block of blocksOf(path, listener)) {
    held.push(block);
    heldBytes += block.length;
    if (heldBytes < needed) continue;
    const bytes = Buffer.concat(held);
    let at = 0;
    if (position === 0) {
      if (!layout.magic.equals(bytes.subarray(0, needed))) break;
      at = position = needed;
    }
    for (needed = layout.sizeAt(bytes, at); at + needed <= bytes.length; needed = layout.sizeAt(bytes, at)) {
      await visit(bytes.subarray(at, at + needed), true);
      if (layout.isDone()) return repairs;
      at += needed;
      position += needed;
    }
    [held, heldBytes] = [[bytes.subarray(at)], bytes.length - at];
    if (!(needed <= MOST_RECORD_BYTES)) break;
  }
  if (position === 0) throw new DockhandError("bad-recording", `${path} is not ${layout.title}.`);
  if (needed <= MOST_RECORD_BYTES) await visit(Buffer.concat(held), false);
  const fault =
    needed <= MOST_RECORD_BYTES ? `cut short at byte ${position + heldBytes}` : `unreadable from byte ${position}`;
  return [...repairs, `${basename(path)} is ${fault}: the whole messages before that are read`];
}

/** Visits the whole records in a chunk's contents. */
export async function walkChunk(bytes: Buffer, layout: Layout): Promise<void> {
  for (let at = 0, size = layout.sizeAt(bytes, 0); at + size <= bytes.length; size = layout.sizeAt(bytes, at)) {
    const pending = layout.visit(bytes.subarray(at, at + size), true);
    if (pending) await pending;
    at += size;
  }
}

/** Without a `size`, the chunk was cut short, and gives what can be had of it. */
export async function unpack(packed: Buffer, compression: string, size?: number): Promise<Buffer> {
  if (compression === "" || compression === "none") return packed;
  if (size === undefined) {
    const blocks: Uint8Array[] = [];
    if (compression === "zstd") new Decompress((block) => blocks.push(block)).push(packed);
    return Buffer.concat(blocks);
  }
  const handler = (await (await import("@mcap/support")).loadDecompressHandlers())[compression];
  if (!handler) throw new Error(`unknown compression "${compression}"`);
  if (size > MOST_RECORD_BYTES) throw new Error(`a chunk of more than ${MOST_RECORD_BYTES / 1e6} MB`);
  const { buffer, byteOffset, length } = handler(packed, BigInt(size));
  return Buffer.from(buffer, byteOffset, length);
}

/** The file's bytes, unpacked if all of it is zstd. */
export async function* blocksOf(
  path: string,
  { onProgress }: Pick<Listener, "onProgress">,
): AsyncGenerator<Uint8Array> {
  const { size } = await stat(path);
  const unpacked: Uint8Array[] = [];
  const zstd = ZSTD_ENDING.test(path) ? new Decompress((block) => unpacked.push(block)) : undefined;
  // Small steps keep a well-packed file from swelling in memory.
  const stream = createReadStream(path, { highWaterMark: zstd ? BLOCK_BYTES / 64 : BLOCK_BYTES });
  for await (const block of stream) {
    onProgress?.(stream.bytesRead, size);
    zstd?.push(block);
    yield* zstd ? unpacked.splice(0) : [block];
  }
}
