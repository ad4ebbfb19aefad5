/** One topic that a mission depends on: its newest sound message, and whether it is still arriving. */
import type { Failure } from "../../docking/pilot.ts";
import type { Link } from "../link.ts";
import { stampOf, wallSeconds } from "../messages.ts";
import type { Message } from "../transport/session.ts";

export interface Need {
  /** Its key in robot.yaml. */
  key: string;
  topic: string;
  types: string[];
  /** The longest that it may be silent. With Infinity, one message will do. */
  limitSeconds: number;
  failure: Failure;
  /** A message counts only if its stamp is later than the last one's. */
  isStamped?: boolean;
  /** What is wrong with a message, if anything is. */
  flawOf?(message: Message): string | undefined;
  onMessage?(message: Message): void;
}

export class Input {
  readonly need: Need;
  message: Message = {};
  stampSeconds = -Infinity;
  private arrivedAt = -Infinity;
  private gapSeconds = Infinity;
  private isAbandoned = false;
  private flaw?: string;

  constructor(link: Link, need: Need) {
    this.need = need;
    link.subscribe(need.topic, {
      newestOnly: need.isStamped,
      onMessage: (message) => this.take(message),
      onAbandoned: () => {
        this.isAbandoned = true;
      },
    });
  }

  get silentSeconds(): number {
    return wallSeconds() - this.arrivedAt;
  }

  get isStale(): boolean {
    const { limitSeconds } = this.need;
    return limitSeconds < Infinity ? this.isAbandoned || this.silentSeconds > limitSeconds : this.arrivedAt < 0;
  }

  /** Why it cannot be relied on, if it cannot. */
  get trouble(): string | undefined {
    const { limitSeconds } = this.need;
    if (!this.isStale && this.gapSeconds <= limitSeconds) return undefined;
    if (this.flaw) return this.flaw;
    if (this.arrivedAt === -Infinity) return "has sent nothing";
    const seconds = this.isStale ? this.silentSeconds : this.gapSeconds;
    return `was silent for ${Math.min(seconds, 99).toFixed(1)} s, and must send at least every ${limitSeconds} s`;
  }

  private take(message: Message): void {
    const { isStamped, flawOf, onMessage } = this.need;
    const stamp = Number(stampOf(message)) / 1e9;
    this.flaw = flawOf?.(message);
    if (isStamped && !(stamp > this.stampSeconds))
      this.flaw = Number.isNaN(stamp) ? "has no stamp in its header" : "has stamps that do not advance";
    if (this.flaw) return;
    this.message = message;
    this.stampSeconds = stamp;
    this.gapSeconds = this.silentSeconds;
    this.arrivedAt = wallSeconds();
    this.isAbandoned = false;
    onMessage?.(message);
  }
}
