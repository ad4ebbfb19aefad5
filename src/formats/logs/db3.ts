/** rosbag2's SQLite files. */
import { createWriteStream } from "node:fs";
import { copyFile, mkdtemp, rm, symlink } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import sqlite from "node-sqlite3-wasm";
import { DockhandError } from "../../errors.ts";
import { explain, reading, statOf } from "../files.ts";
import { standardDefinition } from "../messages/decoders.ts";
import type { Listener, OnMessage, WalkFile } from "./listener.ts";
import { blocksOf, ZSTD_ENDING } from "./records.ts";

/** SQLite puts locks beside what it opens, and writes a crashed recorder's journal back, so it never gets the source's path. */
export const walk: WalkFile = async (path, listener) => {
  const folder = await mkdtemp(join(tmpdir(), "dockhand-"));
  try {
    const standIn = join(folder, "log.db3");
    const hasJournal = Boolean((await statOf(`${path}-wal`))?.size);
    if (ZSTD_ENDING.test(path)) await pipeline(blocksOf(path, listener), createWriteStream(standIn));
    else if (hasJournal || process.platform === "win32") await copyFile(path, standIn);
    else await symlink(resolve(path), standIn);
    if (hasJournal) await reading(`${path}-wal`, () => copyFile(`${path}-wal`, `${standIn}-wal`));
    const database = new sqlite.Database(standIn, { readOnly: !hasJournal, fileMustExist: true });
    try {
      return await walkDatabase(database, basename(path), listener);
    } finally {
      database.close();
    }
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
};

async function walkDatabase(database: sqlite.Database, name: string, listener: Listener): Promise<string[]> {
  // The first lets a journal be read without shared memory. The second lets a file be shorter than its header says.
  database.exec("PRAGMA locking_mode = EXCLUSIVE; PRAGMA writable_schema = ON");
  const hasDefinitions = database.get("SELECT 1 FROM sqlite_master WHERE name = 'message_definitions'");
  const handlers = new Map<number, OnMessage>();
  for (const row of database.all("SELECT id, name, type, serialization_format AS encoding FROM topics")) {
    const type = String(row.type);
    const text =
      hasDefinitions &&
      database.get("SELECT encoded_message_definition AS text FROM message_definitions WHERE topic_type = ?", type)
        ?.text;
    const definition = text ? Buffer.from(String(text)) : await standardDefinition(type);
    const handler = await listener.onTopic({
      name: String(row.name),
      type,
      encoding: String(row.encoding),
      definition,
    });
    if (handler) handlers.set(Number(row.id), handler);
  }

  // Unwanted messages give their times, but their data stays on the disk.
  const wanted = `CASE WHEN topic_id IN (${[...handlers.keys()].join()}) THEN data END`;
  const messages = database.prepare(`SELECT topic_id, timestamp, ${wanted} AS data FROM messages ORDER BY id`);
  let count = 0;
  try {
    for (const { topic_id, timestamp, data } of messages.iterate()) {
      listener.onTime?.(BigInt(timestamp as bigint));
      if (data) handlers.get(Number(topic_id))?.(BigInt(timestamp as bigint), data as Uint8Array);
      count++;
    }
    return [];
  } catch (error) {
    if (error instanceof DockhandError || count === 0) throw error;
    return [`${name} is unreadable after ${count} messages, which are read: ${explain(error)}`];
  } finally {
    try {
      messages.finalize();
    } catch {
      // It repeats the error of the last step.
    }
  }
}
