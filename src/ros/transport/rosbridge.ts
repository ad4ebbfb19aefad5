/**
 * ROS 2 or ROS 1 through a rosbridge server. Messages travel as JSON: many releases of the server cannot encode a
 * JointState or an Odometry as CBOR, and tell the client nothing. NaN then arrives as null, which is no sample either.
 */
import { once } from "node:events";
import * as roslib from "roslib";
import type * as Roslib from "roslib-types";
import { WebSocket } from "ws";
import { type Spelling, spell } from "./definitions.ts";
import { type OpenSession, PATIENCE_SECONDS, type RosVersion, within } from "./session.ts";

// The entry of roslib's typings does not resolve under Node's rules, so tsconfig.json names the file behind it.
const { AbstractTransport, isRosbridgePublishMessage, Ros, Service } = roslib as unknown as typeof Roslib;

const MOST_BYTES = { message: 128e6, unsent: 8e6 };
/** How many messages of a topic the server may hold back before it drops the oldest. */
const QUEUE_LENGTH = 100;

/** roslib's own transport hides its socket, which the pings and the limit on unsent bytes need. */
class Transport extends AbstractTransport {
  private readonly socket: WebSocket;

  constructor(socket: WebSocket) {
    super();
    this.socket = socket;
    socket.on("message", (data) => this.handleRawMessage(String(data)));
  }

  send(message: Roslib.RosbridgeMessage): void {
    if (this.isOpen() && this.socket.bufferedAmount < MOST_BYTES.unsent) this.socket.send(JSON.stringify(message));
  }

  close = () => this.socket.close();
  isConnecting = () => this.socket.readyState === WebSocket.CONNECTING;
  isOpen = () => this.socket.readyState === WebSocket.OPEN;
  isClosing = () => this.socket.readyState === WebSocket.CLOSING;
  isClosed = () => this.socket.readyState === WebSocket.CLOSED;
}

export const openRosbridge: OpenSession = async (url) => {
  const socket = new WebSocket(url, { maxPayload: MOST_BYTES.message, perMessageDeflate: false });
  // Any error closes the socket, which `check` reports.
  socket.on("error", () => {});
  const transport = new Transport(socket);
  const ros = new Ros({ transportFactory: async () => transport });
  const rosapi = new Service<object, { topics: string[]; types: string[] }>({
    ros,
    name: "/rosapi/topics",
    serviceType: "rosapi/Topics",
  });
  const listTopics = () =>
    within(
      PATIENCE_SECONDS.opening,
      new Promise<[string, string][]>((resolve, reject) =>
        rosapi.callService({}, ({ topics, types }) => resolve(topics.map((topic, i) => [topic, types[i]])), reject),
      ),
    ).catch((cause) => {
      throw new Error("/rosapi/topics does not answer. Start rosbridge by its launch file, which starts rosapi too", {
        cause,
      });
    });

  let version: RosVersion;
  try {
    await within(PATIENCE_SECONDS.opening, once(socket, "open"));
    await ros.connect(url.href);
    transport.emit("open", undefined);
    const listed = await listTopics();
    version = listed.length > 0 && listed.every(([, type]) => !type.includes("/msg/")) ? 1 : 2;
  } catch (error) {
    socket.terminate();
    throw error;
  }

  const spelling: Spelling = {
    version,
    stamp: (secs, nsecs) => (version === 1 ? { secs, nsecs } : { sec: secs, nanosec: nsecs }),
    bytes: (data) => Buffer.from(data.buffer, data.byteOffset, data.length).toString("base64"),
  };
  const fullType = (type: string) => (version === 1 ? type : type.replace("/", "/msg/"));
  const published = new Map<string, string>();
  return {
    version,
    topics: async () => new Map((await listTopics()).map(([topic, type]) => [topic, type.replace("/msg/", "/")])),
    subscribe(topic, type, { onMessage, newestOnly }) {
      ros.on(topic, (message) => isRosbridgePublishMessage(message) && onMessage(Object(message.msg)));
      const depth = newestOnly ? 1 : QUEUE_LENGTH;
      // A best-effort subscriber hears every publisher. A reliable one does not hear most sensors.
      const qos = version === 2 && { qos: { history: "keep_last", depth, reliability: "best_effort" } };
      transport.send({ op: "subscribe", topic, type: fullType(type), queue_length: depth, ...qos });
    },
    async advertise(topic, { type, latched = false }) {
      published.set(topic, type);
      transport.send({ op: "advertise", topic, type: fullType(type), latch: latched, queue_size: 10 });
    },
    publish(topic, message) {
      const type = published.get(topic);
      if (type) transport.send({ op: "publish", topic, msg: spell(spelling, type, message) });
    },
    async check() {
      if (!transport.isOpen()) throw new Error("the connection was closed");
      socket.ping();
      // The answer queues behind the data, so a backlog fails this too.
      await within(PATIENCE_SECONDS.answer, once(socket, "pong"));
    },
    async close() {
      if (transport.isClosed()) return;
      socket.close();
      await within(PATIENCE_SECONDS.closing, once(socket, "close")).catch(() => socket.terminate());
    },
  };
};
