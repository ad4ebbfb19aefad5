/** What each way of reaching ROS implements: one connection, with no retries. `link.ts` keeps one of them open. */

/** In ROS 2's spelling when it is sent. What arrives is in the peer's. */
export type Message = Record<string, unknown>;
export type RosVersion = 1 | 2;

export interface Subscription {
  onMessage(message: Message): void;
  /** The last publisher has gone. Only ROS 1 can tell. */
  onAbandoned?(): void;
  /** A message that has not been sent yet may give way to a newer one. */
  newestOnly?: boolean;
}

export interface Advert {
  /** As `pkg/Type`, like every type here. */
  type: string;
  /** Late subscribers get the last message. */
  latched?: boolean;
}

export interface Session {
  readonly version: RosVersion;
  /** The type of each topic that is published or subscribed to. */
  topics(): Promise<Map<string, string>>;
  subscribe(topic: string, type: string, subscription: Subscription): void;
  advertise(topic: string, advert: Advert): Promise<void>;
  /** It is dropped rather than queued if the peer is far behind. */
  publish(topic: string, message: Message): void;
  /** Resolves if the peer is there and keeping up. */
  check(): Promise<void>;
  /** Sends what is still unsent, if it can. */
  close(): Promise<void>;
}

export type OpenSession = (url: URL, name: string) => Promise<Session>;

export const PATIENCE_SECONDS = { opening: 5, answer: 2, closing: 0.5 };

/** Rejects if `work` takes longer than `seconds`. */
export function within<T>(seconds: number, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    // If this process was held up, the answer may be waiting to be read.
    const giveUp = () => setImmediate(() => reject(new Error(`no answer in ${seconds} s`)));
    const timer = setTimeout(giveUp, 1000 * seconds);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
