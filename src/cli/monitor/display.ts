// A monitor's output: JSON Lines for a program, or for a person a log of events above a live status line.
import { formatStamp } from "../../formats/stamps.ts";
import type { Clock } from "../../recording/recording.ts";
import type { MonitorEvent, MonitorStatus } from "../../segmentation/monitor.ts";
import { print, showStatus } from "../terminal.ts";

export interface Display {
  event(event: MonitorEvent, clock: Clock): void;
  row(status: MonitorStatus, time: number, clock: Clock): void;
}

const REDRAW_MILLISECONDS = 100;
const round = (value: number) => Math.round(1e4 * value) / 1e4;

/** With `everySeconds`, a line of the event "status" comes that often too. */
export function jsonDisplay(everySeconds = Infinity): Display {
  let toldAt = -Infinity;
  const tell = (event: string, { label, confidence, guard, alarm }: MonitorStatus, seconds: number, clock: Clock) => {
    const { kind, channel, message } = (/^(alarm|status)$/.test(event) && alarm) || {};
    const rest = { event, label, confidence: round(confidence), guard: round(guard), kind, channel, message, seconds };
    // A stamp in nanoseconds has more digits than a float, so the source's own are written.
    const stamp = formatStamp(seconds, clock);
    print(`{"time":${clock.unit === "iso" ? `"${stamp}"` : stamp},${JSON.stringify(rest).slice(1)}`);
    toldAt = seconds;
  };
  return {
    event: (event, clock) => tell(event.event, event, event.time, clock),
    row(status, time, clock) {
      if (everySeconds < Infinity && Math.abs(time - toldAt) >= everySeconds) tell("status", status, time, clock);
    },
  };
}

export function terminalDisplay(): Display {
  const plain = (text: string) => text.replace(/\p{Cc}/gu, " ");
  let drawnAt = 0;
  const draw = ({ label, confidence, guard, alarm }: MonitorStatus) => {
    drawnAt = performance.now();
    const verdict = `${label || "no sub-task yet"}  ${Math.round(100 * confidence)}% sure  guard ${guard.toFixed(2)}`;
    showStatus(plain(alarm ? `ALARM  ${verdict}` : verdict));
  };
  showStatus("Waiting for samples");
  return {
    event(event) {
      const { label, alarm, time } = event;
      const words = { subtask: label, alarm: `ALARM: ${alarm?.message}`, clear: "alarm over", restart: "a new run" };
      print(plain(`${time.toFixed(2).padStart(9)} s  ${words[event.event]}`));
      draw(event);
    },
    row(status) {
      if (performance.now() - drawnAt > REDRAW_MILLISECONDS) draw(status);
    },
  };
}
