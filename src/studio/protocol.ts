/** What the studio's server and its page say to each other. */
import type { Point, Pose } from "../docking/geometry.ts";
import type { Phase } from "../docking/pilot.ts";
import type { Span } from "../recording/recording.ts";
import type { Place } from "../segmentation/model.ts";
import type { Office } from "../simulation/office/office.ts";

/** A recording as the list shows it. `version` rises with every change. */
export interface Summary {
  name: string;
  version: number;
  /** The time of the first sample, and the end of the last. */
  range: [number, number];
  /** A person's labels. */
  spans: Span[];
  suggestion?: { id: number; spans: Span[]; score: number; priority: number; reasons: string[]; hasAlarm: boolean };
  /** Why it cannot be read. */
  error?: string;
  /** Why the model cannot label it. */
  misfit?: string;
}

export interface Detail {
  /** Channels that share their times have the same `timesOf`, which is the index of the first of them. */
  channels: { name: string; index: number; timesOf: number; samples: number }[];
  repairs: string[];
}

/** JSON has no Infinity. */
export const NEVER = Number.MAX_VALUE;

/** A value that holds from each time until the next. */
export interface Steps {
  times: number[];
  values: number[];
}

/** What a model makes of a recording. An alarm is a span whose label is its message, and which may end `NEVER`. */
export interface Opinion {
  spans: Span[];
  alarms: Span[];
  confidence: Steps;
  guard: Steps;
}

export interface Progress {
  stage: string;
  done: number;
  total: number;
}

export interface Task {
  labels: string[];
  places: Place[];
  channels: string[];
  notes: string[];
}

/** Each table's first row is its header. */
export interface Scores {
  recordings: number;
  folds: number;
  summary: string[][];
  subTasks: string[][];
  confusions: string[][];
}

export interface Preferences {
  /** In the order of their number keys. */
  labels: string[];
  /** Channels that are neither drawn nor learned from. */
  hidden: string[];
  /** Recordings that are not learned from, such as runs that went wrong. */
  untrusted: string[];
}

export interface Status {
  /** Stands for the folder, without giving its path away. */
  folderId: string;
  title: string;
  isSimulated: boolean;
  isDataset: boolean;
  hasStream: boolean;
  reading?: Progress;
  /** Why the folder cannot be listed. */
  error?: string;
  training?: Progress;
  trainingError?: string;
  /** Labels have changed since the model was trained. */
  isStale: boolean;
  task?: Task;
  scores?: Scores;
  preferences: Preferences;
}

/** The answer to a poll: the recordings that changed since the version that it named. */
export interface Update {
  status: Status;
  version: number;
  names: string[];
  changed: Summary[];
}

/** Spans as they were when an edit began, and after it. */
export interface Edit {
  name: string;
  before: Span[];
  after: Span[];
}

export interface Saved {
  summary: Summary;
  /** Where the labels are kept that this edit overwrote without having seen them. */
  backup?: string;
}

export interface Written {
  path: string;
  /** Of recordings. */
  count?: number;
}

/** A line of `dockhand monitor`, with its time in seconds that never go back. */
export interface StreamEvent {
  time: number;
  event: string;
  label?: string | null;
  confidence?: number | null;
  guard?: number | null;
  message?: string | null;
}

export interface StreamUpdate {
  events: StreamEvent[];
  count: number;
  quietSeconds: number;
  hasEnded: boolean;
  skipped: number;
}

/** A video shows the recording's time zero at `offsetSeconds`. */
export type Camera = { name: string } & (
  | { kind: "video"; offsetSeconds: number }
  | { kind: "frames"; times: number[] }
  | { kind: "missing"; reason: string }
);

export interface Picture {
  name: string;
  url: string;
}

export interface Scene {
  office: Office;
  body: { length: number; width: number };
}

/** What was dragged: the robot's start, and where each piece of furniture now stands. */
export interface Layout {
  start: Pose;
  furniture: Point[];
}

export type MissionEvent =
  | { kind: "step"; seconds: number; phase: Phase; pose: Pose }
  | { kind: "view"; seconds: number; camera: "room" | "table"; stages: Picture[] }
  | { kind: "end"; succeeded: boolean; verdict: string }
  | { kind: "error"; message: string };

/** How a policy learned, as the reports draw it, and the default critic's costs on a grid before the dock. */
export interface Learning {
  markup: string;
  critic?: { along: [number, number]; across: [number, number]; rows: number[][] };
}

export interface Sighting {
  width: number;
  height: number;
  picture: string;
  stages: Picture[];
  landmark?: Point;
  lesson?: { colour: number[]; standsOut: boolean };
}
