/** What the reader of each format is given, and what it gives back. */
import type { OnProgress } from "../progress.ts";
import type { Recording } from "../recording/recording.ts";

export interface ReadOptions {
  /** The time column or field as NAME, NAME:UNIT or :UNIT, where UNIT is s, ms, us or ns. */
  time?: string;
  /** Rows each second. It replaces any time column. */
  rate?: number;
  /** From a channel's or a topic's name in the file to the name that it should have. */
  rename?: Record<string, string>;
  /** A column or topic of labels, or the path of a span file, a folder of them or a Label Studio export. */
  labels?: string;
  /** The names or patterns of the channels that will be used. A log's other topics are then not decoded. */
  channels?: string[];
  /** Saves looking for span files and exports, where the labels will not be used. */
  skipsLabelFiles?: boolean;
  onProgress?: OnProgress;
}

export type Format = "text" | "jsonl" | "xlsx" | "parquet" | "hdf5" | "lerobot" | "log";

/** A file, or a rosbag2 folder. Plain data, so that it can be handed to another thread or machine. */
export interface Source {
  path: string;
  format: Format;
  /** The file's name without its ending, and with its folder's before it if two would be called the same. */
  name: string;
  /** False if it was only found in a folder, where a file that holds no recording is skipped. */
  isNamed: boolean;
  /** The LeRobot data set of which it is a shard. */
  dataset?: string;
}

/** One of the recordings in a source. */
export interface Part {
  name: string;
  episode?: number;
  read(): Recording | Promise<Recording>;
}

/** Gives no parts if the source holds no numbers. */
export type Reader = (source: Source, options: ReadOptions) => Promise<Part[]>;
