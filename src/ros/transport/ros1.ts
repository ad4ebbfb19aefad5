/** A ROS 1 node. It listens only on the address that faces its master, and calls only the nodes that the master names. */
import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Server, Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { type Subscription as Links, RosNode, type RosXmlRpcResponse } from "@foxglove/ros1";
import { TcpServerNode, TcpSocketNode } from "@foxglove/ros1/nodejs";
import { HttpServerNodejs } from "@foxglove/xmlrpc/nodejs";
import { withParts } from "../../formats/messages/definitions.ts";
import { DEFINITIONS, type Spelling, spell } from "./definitions.ts";
import { type Message, type OpenSession, PATIENCE_SECONDS, type Subscription, within } from "./session.ts";

/** A subscriber with this much waiting for it misses messages until it has caught up. */
const MOST_UNSENT_BYTES = 1e6;
const SPELLING: Spelling = { version: 1, stamp: (sec, nsec) => ({ sec, nsec }), bytes: (data) => data };

export const openRos1: OpenSession = async (url, name) => {
  const host = await addressFacing(url);
  const server = await listen(host);
  const httpServer = new HttpServerNodejs();
  const listenAnywhere = httpServer.listen.bind(httpServer);
  httpServer.listen = (port) => listenAnywhere(port, host);
  const node = new RosNode({
    // The master ends a node when another takes its name.
    name: `/${name}_${process.pid}_${(server.address() as AddressInfo).port}`,
    hostname: host.includes(":") ? `[${host}]` : host,
    pid: process.pid,
    rosMasterUri: url.href,
    httpServer,
    tcpServer: new TcpServerNode(server),
    tcpSocketCreate: async ({ host, port }) => new TcpSocketNode(host, port, new Socket()),
  });
  const master = node.rosMasterClient;
  const topics = async () => {
    // The master remembers the types of topics that are long gone.
    const { publishers, subscribers } = await within(PATIENCE_SECONDS.answer, node.getSystemState());
    const types = (await answer(master.getTopicTypes(node.name))) as [string, string][];
    return new Map(types.filter(([topic]) => publishers.has(topic) || subscribers.has(topic)));
  };
  try {
    await node.start();
    await topics();
  } catch (error) {
    node.shutdown();
    throw error;
  }

  /** Topics whose publishers the master must be asked for again. */
  const broken = new Set<string>();
  node.on("error", () => {
    for (const topic of node.subscriptions.keys()) broken.add(topic);
  });
  let isRegistered = false;
  return {
    version: 1,
    topics,
    subscribe(topic, dataType, subscription) {
      const links = node.subscribe({ topic, dataType, tcpNoDelay: true });
      tend(links, subscription, () => broken.add(topic));
      node.on("publisherUpdate", (update) => {
        if (update.topic === topic && update.publishers.length === 0) subscription.onAbandoned?.();
      });
    },
    async advertise(topic, { type, latched }) {
      const advert = { topic, dataType: type, latching: latched, messageDefinition: withParts(DEFINITIONS[1], type) };
      await within(PATIENCE_SECONDS.answer, node.advertise(advert));
      isRegistered = true;
    },
    publish(topic, message) {
      const type = node.publications.get(topic)?.dataType;
      if (type) void node.publish(topic, spell(SPELLING, type, message));
    },
    async check() {
      // A master that has been restarted answers, but no longer knows this node.
      const [status] = await within(PATIENCE_SECONDS.answer, master.lookupNode(node.name, node.name));
      if (status !== 1 && isRegistered) throw new Error("the master has been restarted");
      isRegistered = status === 1;
      for (const { name: topic, dataType } of node.subscriptions.values()) {
        if (!broken.delete(topic)) continue;
        const publishers = await answer(
          master.registerSubscriber(node.name, topic, dataType, `${node.rosFollower.url()}`),
        );
        node.rosFollower.emit("publisherUpdate", topic, publishers as string[], node.name);
      }
    },
    async close() {
      // Shutting down destroys the sockets, with whatever they have not sent.
      await sleep(50);
      node.shutdown();
    },
  };
};

/** Keeps one sound connection to each publisher. */
function tend(links: Links, { onMessage, onAbandoned }: Subscription, onBroken: () => void): void {
  links.on("message", (message) => onMessage(message as Message));
  // The library would reconnect by itself, and then read the publisher's header as a message.
  links.on("error", () => {
    for (const [id, { connection }] of links.publishers()) if (!connection.connected()) links.removePublisher(id);
    if (links.publishers().size === 0) onAbandoned?.();
    onBroken();
  });
  // It also connects twice if the master names a publisher twice in quick succession.
  links.on("header", () => {
    const seen = new Set<string>();
    for (const [id, link] of links.publishers()) {
      if (seen.has(link.publisherXmlRpcUrl())) links.removePublisher(id);
      seen.add(link.publisherXmlRpcUrl());
    }
  });
}

async function answer(call: Promise<RosXmlRpcResponse>): Promise<unknown> {
  const [status, text, value] = await within(PATIENCE_SECONDS.answer, call);
  if (status !== 1) throw new Error(`the master says: ${text}`);
  return value;
}

async function addressFacing({ hostname, port }: URL): Promise<string> {
  const probe = connect(Number(port || 80), hostname.replace(/^\[|\]$/g, ""));
  try {
    await within(PATIENCE_SECONDS.opening, once(probe, "connect"));
    return (probe.address() as AddressInfo).address;
  } finally {
    probe.destroy();
  }
}

async function listen(host: string): Promise<Server> {
  const server = createServer((socket) => {
    const write = socket.write.bind(socket) as (data: Uint8Array, done: () => void) => boolean;
    // Each write is one whole message.
    socket.write = ((data: Uint8Array, done: () => void) => {
      if (socket.writableLength < MOST_UNSENT_BYTES) return write(data, done);
      done();
      return false;
    }) as Socket["write"];
    // Without this, a command would wait for the one before it to be acknowledged.
    const setNoDelay = socket.setNoDelay.bind(socket);
    socket.setNoDelay = () => setNoDelay(true);
  });
  await once(server.listen(0, host), "listening");
  return server;
}
