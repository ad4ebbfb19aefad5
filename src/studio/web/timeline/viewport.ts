import { batch, computed, signal } from "@preact/signals";
import { clamp } from "../../../numeric/statistics.ts";

export type Range = [from: number, to: number];

const NARROWEST_SHARE = 1e-7;

/** Which stretch of time is shown, and where the cursor is. */
export class Viewport {
  readonly range = signal<Range>([0, 1]);
  readonly view = signal<Range>([0, 1]);
  /** Where a click or a key left the cursor. */
  readonly pinned = signal(0);
  /** The pointer leads the cursor while it is over the signals. */
  readonly hovered = signal<number>();
  readonly isPlaying = signal(false);
  readonly speed = signal(1);
  readonly cursor = computed(() => (this.isPlaying.value ? undefined : this.hovered.value) ?? this.pinned.value);
  private frame = 0;

  constructor(range: Range) {
    this.range.value = range;
    this.view.value = range;
    this.pinned.value = range[0];
  }

  get seconds(): number {
    return this.view.value[1] - this.view.value[0];
  }

  /** From 0 at the left edge to 1 at the right. */
  shareOf(time: number): number {
    return (time - this.view.value[0]) / this.seconds;
  }

  timeAt(share: number): number {
    return this.view.value[0] + share * this.seconds;
  }

  show(from: number, seconds = this.seconds): void {
    const [first, last] = this.range.value;
    const width = Math.min(seconds, last - first);
    const start = Math.max(Math.min(from, last - width), first);
    this.view.value = [start, start + width];
  }

  fit(): void {
    this.view.value = this.range.value;
  }

  zoom(factor: number, about = this.cursor.value): void {
    const [first, last] = this.range.value;
    const seconds = Math.max(factor * this.seconds, 0.01, NARROWEST_SHARE * (last - first));
    this.show(about - clamp(this.shareOf(about), 0, 1) * seconds, seconds);
  }

  /** Moves the cursor, and the view if the cursor would leave it. */
  pin(time: number): void {
    batch(() => {
      this.hovered.value = undefined;
      this.pinned.value = clamp(time, ...this.range.value);
      const share = this.shareOf(this.pinned.value);
      if (share < 0 || share > 1) this.show(this.pinned.value - (share < 0 ? 0.8 : 0.2) * this.seconds);
    });
  }

  /** `hasMore` says that the range is still growing, so that its end is no reason to stop. */
  play(hasMore = () => false): void {
    this.pause();
    const [first, last] = this.range.value;
    this.pin(this.cursor.value >= last && !hasMore() ? first : this.cursor.value);
    this.isPlaying.value = true;
    let before = performance.now();
    const advance = () => {
      const now = performance.now();
      this.pin(this.pinned.value + (this.speed.value * Math.min(now - before, 250)) / 1000);
      before = now;
      if (this.pinned.value >= this.range.value[1] && !hasMore()) this.pause();
      else this.frame = requestAnimationFrame(advance);
    };
    this.frame = requestAnimationFrame(advance);
  }

  pause(): void {
    cancelAnimationFrame(this.frame);
    this.isPlaying.value = false;
  }
}
