/** Takes the false jumps out of rotations: an angle that wraps, and a quaternion that flips its sign. Causal. */
import { extent, range, sum } from "../numeric/statistics.ts";
import { wordsOf } from "../recording/names.ts";
import type { Channel } from "../recording/recording.ts";
import { forEachRow } from "../recording/rows.ts";

export interface Rotations {
  /** `near` is a value from training, which settles the turn or the sign that a recording starts on. */
  angles: { channel: number; turn: number; near: number }[];
  quaternions: { channels: number[]; near: number[] }[];
}

const ANGLE_WORD = /^(roll|pitch|yaw|heading|bearing|angle|theta|phi|psi|euler|rpy|deg|degrees|rad|radians)\d*$/;
const RATE_WORD = /^(rate|vel|velocity|speed|acc|accel|acceleration|s|torque|effort)$/;
/** A step within this share of a whole turn is a wrap. */
const WRAP_MARGIN = 0.2;

/** `recordings` holds the same channels, in the same order, for each recording. */
export function findRotations(recordings: Channel[][]): Rotations {
  const [first] = recordings;
  const normError = (start: number) => {
    const errors = recordings.map((channels) => {
      const parts = channels.slice(start, start + 4).map(({ values }) => values);
      if (parts.some(({ length }) => length !== parts[0].length)) return Infinity;
      const picks = range(50).map((k) => Math.floor((k * parts[0].length) / 50));
      return sum(picks.map((i) => Math.abs(1 - Math.hypot(...parts.map((values) => values[i]))))) / picks.length;
    });
    return extent(errors)[1];
  };
  const quaternions: Rotations["quaternions"] = [];
  const isTaken = (channel: number) => quaternions.some(({ channels }) => channels.includes(channel));
  const candidates = range(first.length - 3).map((start) => ({
    channels: range(4).map((k) => start + k),
    error: normError(start),
  }));
  for (const { channels } of candidates.filter(({ error }) => error < 0.01).sort((a, b) => a.error - b.error)) {
    if (!channels.some(isTaken)) quaternions.push({ channels, near: channels.map((c) => first[c].values[0]) });
  }
  const angles = range(first.length).flatMap((channel) => {
    const turn = turnOf(recordings.map((channels) => channels[channel]));
    return turn ? [{ channel, turn, near: first[channel].values[0] }] : [];
  });
  return { angles, quaternions };
}

/** A whole turn in the channel's unit, if it is named as an angle or is seen to wrap and otherwise to move smoothly. */
function turnOf(copies: Channel[]): number | undefined {
  const [low, high] = extent(copies.flatMap(({ values }) => extent(values)));
  const turn = [2 * Math.PI, 360].find(
    (each) => high - low <= 1.001 * each && low >= -0.501 * each && high <= 1.001 * each,
  );
  if (!turn) return undefined;
  const words = wordsOf(copies[0].name);
  if (words.some((word) => ANGLE_WORD.test(word))) return words.some((word) => RATE_WORD.test(word)) ? undefined : turn;
  let wraps = false;
  for (const { values } of copies) {
    for (let i = 1; i < values.length; i++) {
      const step = Math.abs(values[i] - values[i - 1]) / turn;
      if (step > 0.1 && step <= 0.95) return undefined;
      wraps ||= step > 0.95;
    }
  }
  return wraps ? turn : undefined;
}

/** Returns a function that mends each row of one stream in place. */
export function createUnwrapper({ angles, quaternions }: Rotations): (values: Float64Array) => void {
  const lastAngles = angles.map(({ near }) => near);
  const offsets = angles.map(() => 0);
  const lastQuaternions = quaternions.map(({ near }) => [...near]);
  let isFirst = true;
  return (values) => {
    for (let a = 0; a < angles.length; a++) {
      const { channel, turn } = angles[a];
      if (Number.isNaN(values[channel])) continue;
      const turns = (lastAngles[a] - values[channel]) / turn;
      if (Math.abs(Math.abs(turns) - 1) < WRAP_MARGIN) offsets[a] += turn * Math.sign(turns);
      lastAngles[a] = values[channel];
      values[channel] += offsets[a];
    }
    for (let q = 0; q < quaternions.length; q++) {
      const { channels } = quaternions[q];
      const last = lastQuaternions[q];
      let agreement = 0;
      for (let k = 0; k < 4; k++) agreement += values[channels[k]] * last[k];
      if (Number.isNaN(agreement)) continue;
      const sign = agreement < (isFirst ? 0 : -0.5) ? -1 : 1;
      for (let k = 0; k < 4; k++) last[k] = values[channels[k]] *= sign;
    }
    isFirst = false;
  };
}

/** The same channels, with their rotations mended. */
export function unwrapped(channels: Channel[], rotations: Rotations): Channel[] {
  if (rotations.angles.length + rotations.quaternions.length === 0) return channels;
  const unwrap = createUnwrapper(rotations);
  const mended = channels.map((channel) => ({ ...channel, values: new Float64Array(channel.values.length) }));
  const filled = new Int32Array(channels.length);
  forEachRow(channels, (_, values) => {
    unwrap(values);
    for (let c = 0; c < values.length; c++) if (!Number.isNaN(values[c])) mended[c].values[filled[c]++] = values[c];
  });
  return mended;
}
