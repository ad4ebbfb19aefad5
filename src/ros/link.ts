/** The one interface to ROS. It keeps a connection open, and makes its subscriptions and adverts again on a new one. */
import { setTimeout as sleep } from "node:timers/promises";
import { getSystemErrorMap } from "node:util";
import { DockhandError } from "../errors.ts";
import { explain } from "../formats/files.ts";
import type { Advert, Message, OpenSession, RosVersion, Session, Subscription } from "./transport/session.ts";

export type Publish = (message: Message) => void;

const CHECK_SECONDS = 0.5;

export class Link {
  /** The URL without any password, for messages. */
  readonly place: string;
  /** Rejects with the first exception from a subscriber's callback. */
  readonly failure: Promise<never>;
  isUp = true;
  /** Called with the cause when the link goes down, and with nothing when it is up again. */
  onChange?: (trouble?: string) => void;
  private readonly reopen: () => Promise<Session>;
  private readonly closing = new AbortController();
  private readonly tending: Promise<void>;
  private readonly wanted = new Map<string, Subscription & { type?: string }>();
  private readonly adverts = new Map<string, Advert & { last?: Message }>();
  private readonly subscribed = new Set<string>();
  private session: Session;
  private fail: (error: unknown) => void = () => {};

  /** `address` is ws:// or wss:// for rosbridge, or http:// for a ROS 1 master. `name` begins the node's name. */
  static async open(address: string, name = "dockhand"): Promise<Link> {
    const url = URL.canParse(address) ? new URL(address) : undefined;
    if (!url || !["ws:", "wss:", "http:"].includes(url.protocol)) {
      throw new DockhandError(
        "bad-option",
        "A ROS address is ws://HOST:9090 for rosbridge, or http://HOST:11311 for a ROS 1 master.",
      );
    }
    const open = await transportFor(url);
    const reopen = () => open(url, name);
    const session = await reopen().catch((cause) => {
      const peer = url.protocol === "http:" ? "a ROS 1 master" : "rosbridge";
      throw new DockhandError("no-link", `Cannot reach ${peer} at ${url.origin}: ${reasonOf(cause)}.`, { cause });
    });
    return new Link(url.origin, session, reopen);
  }

  private constructor(place: string, session: Session, reopen: () => Promise<Session>) {
    this.place = place;
    this.session = session;
    this.reopen = reopen;
    this.failure = new Promise((_, reject) => {
      this.fail = reject;
    });
    this.failure.catch(() => {});
    this.tending = this.tend();
  }

  get version(): RosVersion {
    return this.session.version;
  }

  /** The type of each topic, as `pkg/Type`. */
  topics(): Promise<Map<string, string>> {
    return this.asking(this.session.topics());
  }

  /** Once for each topic. Without a type it takes the topic's own, as soon as the topic exists. */
  subscribe(topic: string, subscription: Subscription & { type?: string }): void {
    const onMessage = (message: Message) => {
      try {
        if (!this.closing.signal.aborted) subscription.onMessage(message);
      } catch (error) {
        this.fail(error);
      }
    };
    this.wanted.set(topic, { ...subscription, onMessage });
    // If this fails, the next check tries again.
    this.subscribeAll().catch(() => {});
  }

  /** What is published while the link is down is dropped, except for the last message of a latched topic. */
  async advertise(topic: string, given: Advert): Promise<Publish> {
    const advert: Advert & { last?: Message } = { ...given };
    this.adverts.set(topic, advert);
    await this.asking(this.session.advertise(topic, advert));
    return (message) => {
      if (advert.latched) advert.last = message;
      this.session.publish(topic, message);
    };
  }

  async close(): Promise<void> {
    this.closing.abort();
    await Promise.all([this.session.close(), Promise.race([this.tending, sleep(100)])]);
  }

  private asking<T>(question: Promise<T>): Promise<T> {
    return question.catch((cause) => {
      throw new DockhandError("no-link", `Lost ${this.place}: ${reasonOf(cause)}.`, { cause });
    });
  }

  private async subscribeAll(): Promise<void> {
    const { session } = this;
    const waiting = () => [...this.wanted].filter(([topic]) => !this.subscribed.has(topic));
    const types = waiting().some(([, { type }]) => !type) ? await session.topics() : undefined;
    for (const [topic, subscription] of session === this.session ? waiting() : []) {
      const type = subscription.type ?? types?.get(topic);
      if (!type) continue;
      this.subscribed.add(topic);
      session.subscribe(topic, type, subscription);
    }
  }

  private async tend(): Promise<void> {
    const { signal } = this.closing;
    while (await sleep(1000 * CHECK_SECONDS, true, { signal }).catch(() => false)) {
      try {
        if (this.isUp) await this.session.check();
        else await this.replaceSession();
        await this.subscribeAll();
        this.change(undefined);
      } catch (cause) {
        this.change(reasonOf(cause));
      }
    }
  }

  private change(trouble: string | undefined): void {
    const wasUp = this.isUp;
    this.isUp = trouble === undefined;
    if (this.isUp !== wasUp && !this.closing.signal.aborted) this.onChange?.(trouble);
  }

  /** The old one stays until there is a new one, because ROS 1's topics carry on without their master. */
  private async replaceSession(): Promise<void> {
    const fresh = await this.reopen();
    await this.session.close();
    if (this.closing.signal.aborted) return fresh.close();
    this.session = fresh;
    this.subscribed.clear();
    for (const [topic, advert] of this.adverts) {
      await fresh.advertise(topic, advert);
      if (advert.last) fresh.publish(topic, advert.last);
    }
  }
}

async function transportFor({ protocol }: URL): Promise<OpenSession> {
  if (protocol !== "http:") return (await import("./transport/rosbridge.ts")).openRosbridge;
  try {
    return (await import("./transport/ros1.ts")).openRos1;
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code !== "ERR_MODULE_NOT_FOUND") throw cause;
    throw new DockhandError(
      "no-link",
      "A ROS 1 master needs the optional packages: npm install @foxglove/ros1 @foxglove/xmlrpc. Or use rosbridge.",
      { cause },
    );
  }
}

function reasonOf(cause: unknown): string {
  // Its message would repeat the URL, with any password.
  const { name, code } = cause as NodeJS.ErrnoException;
  if (name === "FetchError")
    return [...getSystemErrorMap().values()].find(([each]) => each === code)?.[1] ?? "no answer";
  // A name with several addresses fails once for each.
  return explain(cause instanceof AggregateError ? cause.errors[0] : cause);
}
