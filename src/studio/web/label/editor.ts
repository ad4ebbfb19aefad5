/** What the keys and buttons do to the open recording. */
import { signal } from "@preact/signals";
import { lastAtOrBefore, type Span } from "../../../recording/recording.ts";
import * as edits from "../../edits.ts";
import { summaries } from "../state/folder.ts";
import { edit } from "../state/history.ts";
import { keepLabels, labels } from "../state/labels.ts";
import { remark } from "../state/notices.ts";
import { spansOf } from "../state/outbox.ts";
import type { Handle } from "../timeline/timeline.tsx";
import { type Range, Viewport } from "../timeline/viewport.ts";
import { question } from "./picker.tsx";

export class Editor {
  readonly viewport: Viewport;
  /** The samples' times, once they have arrived. A cut falls on one. */
  times: ArrayLike<number> = [];
  private readonly name: string;
  private readonly dragged = signal<Span[]>();

  constructor(name: string, range: Range) {
    this.name = name;
    this.viewport = new Viewport(range);
  }

  get spans(): Span[] {
    return this.dragged.value ?? spansOf(this.name);
  }

  get suggested(): Span[] {
    return summaries.value.get(this.name)?.suggestion?.spans ?? [];
  }

  /** What an edit starts from: the labels, or while there are none, the suggestion, which the edit then accepts. */
  get draft(): Span[] {
    return this.spans.length > 0 ? this.spans : this.suggested;
  }

  /** The segment under the cursor, or the unlabelled stretch. */
  get stretch(): Span {
    return edits.stretchAt(this.draft, this.here, this.range);
  }

  /** From the cursor to the next boundary. Without a label, it asks for one. */
  labelFromCursor(label?: string, isNaming = false): void {
    const { here, range } = this;
    const title = isNaming ? `Name sub-task ${labels.value.length + 1}` : `Label from ${here.toFixed(2)} s`;
    // A first label at the very start begins afresh, whatever is suggested.
    const isAfresh = here === range[0] && this.spans.length === 0;
    this.withLabel(label, { title, isNaming }, (spans, name) =>
      edits.labelFrom(isAfresh ? [] : spans, here, name, range),
    );
  }

  relabel(label?: string): void {
    const { stretch } = this;
    this.withLabel(label, { title: "Label this segment" }, (spans, name) =>
      edits.relabel(spans, { ...stretch, label: name }),
    );
  }

  split(): void {
    this.change((spans) => edits.split(spans, this.here));
  }

  merge(): void {
    this.change((spans) => edits.mergeBack(spans, this.here, this.range));
  }

  /** The nearest boundary comes to the cursor. The recording's own ends stay. */
  pullBoundary(): void {
    const inner = edits.boundariesOf(this.draft).filter((time) => time > this.range[0] && time < this.lastTime);
    const from = nearest(inner, this.here);
    if (from !== undefined) this.change((spans) => edits.moveBoundary(spans, from, this.here));
  }

  accept(): void {
    if (this.suggested.length === 0) remark("There is no suggestion yet. Label a recording, then press T to train.");
    else this.change((spans) => edits.fillFrom(spans, this.suggested));
  }

  clear(): void {
    this.change(() => []);
  }

  jump(direction: 1 | -1): void {
    const now = this.viewport.cursor.value;
    const stops = [this.range[0], ...edits.boundariesOf(this.draft), this.range[1]];
    this.viewport.pin((direction > 0 ? stops.find((time) => time > now) : stops.findLast((time) => time < now)) ?? now);
  }

  stepSample(by: number): void {
    this.viewport.pin(this.times[lastAtOrBefore(this.times, this.here) + by] ?? this.viewport.cursor.value);
  }

  handleAt(time: number, reach: number): Handle | undefined {
    const base = spansOf(this.name).length > 0 ? spansOf(this.name) : this.suggested;
    const from = nearest(edits.boundariesOf(base), time);
    // The middle of a narrow segment must stay within the pointer's reach.
    const { start, end } = edits.stretchAt(base, time, this.range);
    if (from === undefined || Math.abs(from - time) > Math.min(reach, (end - start) / 4)) return undefined;
    return {
      time: from,
      move: (to) => (this.dragged.value = edits.moveBoundary(base, from, to >= this.range[1] ? to : this.snap(to))),
      drop: () => {
        const after = this.spans;
        this.dragged.value = undefined;
        this.change((spans) => edits.merge(base, after, spans).spans);
      },
    };
  }

  private get range(): Range {
    return this.viewport.range.value;
  }

  private get lastTime(): number {
    return this.times[this.times.length - 1] ?? this.range[1];
  }

  private get here(): number {
    const time = this.viewport.cursor.value;
    return time === this.range[0] || this.draft.some(({ start }) => start === time) ? time : this.snap(time);
  }

  private snap(time: number): number {
    const i = lastAtOrBefore(this.times, time);
    return nearest([this.times[i], this.times[i + 1]].filter(Number.isFinite), time) ?? time;
  }

  private change(how: (spans: Span[]) => Span[]): void {
    keepLabels();
    edit([this.name], (spans) => how(spans.length > 0 ? spans : this.suggested));
  }

  private withLabel(
    label: string | undefined,
    asking: { title: string; isNaming?: boolean },
    how: (spans: Span[], label: string) => Span[],
  ): void {
    const answer = (name: string) => {
      if (name) keepLabels(name);
      this.change((spans) => how(spans, name));
    };
    if (label !== undefined) answer(label);
    else {
      this.viewport.pause();
      this.viewport.pin(this.viewport.cursor.value);
      question.value = { ...asking, answer };
    }
  }
}

function nearest(times: number[], time: number): number | undefined {
  return times.reduce<number | undefined>(
    (best, each) => (best === undefined || Math.abs(each - time) < Math.abs(best - time) ? each : best),
    undefined,
  );
}
