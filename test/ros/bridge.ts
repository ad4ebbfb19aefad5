// A rosbridge server after ROSBRIDGE_PROTOCOL.md, for either version of ROS. Like the real one, it tells a client
// nothing of what it refuses; `refused` is for the tests.
import { once } from "node:events";
import common from "@foxglove/rosmsg-msgs-common";
import { WebSocketServer } from "ws";

const FRAGMENT_CHARACTERS = 1e6;

export async function startBridge(version, { port = 0, hasRosapi = true } = {}) {
  const definitions = version === 1 ? common.ros1 : common.ros2jazzy;
  const stampKeys = version === 1 ? "nsecs,secs" : "nanosec,sec";
  const server = new WebSocketServer({ host: "127.0.0.1", port });
  await once(server, "listening");
  const topics = new Map();
  const refused = [];
  let fragmented = 0;

  function conforms(type, message) {
    const isOne = (field, value) => {
      if (field.isComplex) return conforms(field.type, value);
      if (field.type === "time") return `${Object.keys(value).sort()}` === stampKeys;
      if (/int/.test(field.type)) return Number.isInteger(value);
      return typeof value === ({ string: "string", bool: "boolean" }[field.type] ?? "number");
    };
    return Object.entries(message).every(([name, value]) => {
      const field = definitions[type].definitions.find((each) => each.name === name);
      if (!field || value === null) return false;
      if (!field.isArray) return isOne(field, value);
      if (field.type === "uint8") return typeof value === "string";
      return value.length === (field.arrayLength ?? value.length) && value.every((item) => isOne(field, item));
    });
  }

  function establish(name, spelt) {
    const type = version === 2 ? spelt?.replace("/msg/", "/") : spelt;
    if (!definitions[type] || (topics.get(name)?.type ?? type) !== type) return undefined;
    if (!topics.has(name)) topics.set(name, { type, subscribers: new Map(), publishers: new Map() });
    return topics.get(name);
  }

  function send(client, message) {
    const text = JSON.stringify(message);
    const total = Math.ceil(text.length / FRAGMENT_CHARACTERS);
    if (total === 1) return client.send(text);
    const id = String(fragmented++);
    for (let num = 0; num < total; num++) {
      const data = text.slice(num * FRAGMENT_CHARACTERS, (num + 1) * FRAGMENT_CHARACTERS);
      client.send(JSON.stringify({ op: "fragment", id, data, num, total }));
    }
  }

  const operations = {
    advertise: (client, { topic, type, latch }) => establish(topic, type)?.publishers.set(client, { latch }),
    subscribe(client, { topic, type, qos }) {
      const entry = establish(topic, type);
      if (entry?.latched) send(client, { op: "publish", topic, msg: entry.latched });
      return entry?.subscribers.set(client, { isBestEffort: qos?.reliability === "best_effort" });
    },
    publish(client, { topic, msg }) {
      const entry = topics.get(topic);
      if (!entry || !conforms(entry.type, msg)) return false;
      if (entry.publishers.get(client)?.latch) entry.latched = msg;
      for (const subscriber of entry.subscribers.keys()) send(subscriber, { op: "publish", topic, msg });
      return true;
    },
    call_service(client, { id, service }) {
      const live = [...topics].filter(([, each]) => each.subscribers.size + each.publishers.size > 0);
      const listed = [
        ["/rosout", version === 1 ? "rosgraph_msgs/Log" : "rcl_interfaces/Log"],
        ...live.map(([name, { type }]) => [name, type]),
      ];
      const values = {
        topics: listed.map(([name]) => name),
        types: listed.map(([, type]) => (version === 1 ? type : type.replace("/", "/msg/"))),
      };
      const result = hasRosapi && service === "/rosapi/topics";
      send(client, { op: "service_response", id, service, result, values: result ? values : "No such service" });
      return true;
    },
  };

  server.on("connection", (client) => {
    client.on("error", () => {});
    client.on("message", (text) => {
      const message = JSON.parse(text);
      if (!operations[message.op]?.(client, message)) refused.push(`${message.op} ${message.topic}`);
    });
    client.on("close", () => {
      for (const { subscribers, publishers } of topics.values())
        for (const each of [subscribers, publishers]) each.delete(client);
    });
  });

  return {
    url: `ws://127.0.0.1:${server.address().port}`,
    refused,
    /** As a sensor's driver does, which in ROS 2 only best-effort subscribers hear. */
    publishAsSensor(topic, type, msg) {
      const { publishers, subscribers } = establish(topic, type);
      publishers.set("driver", {});
      for (const [client, { isBestEffort }] of subscribers)
        if (version === 1 || isBestEffort) send(client, { op: "publish", topic, msg });
    },
    /** Stops answering without closing, as when a radio link fails. */
    freeze() {
      for (const client of server.clients) client.pause();
    },
    dropNewestClient: () => [...server.clients].at(-1).terminate(),
    async stop() {
      for (const client of server.clients) client.terminate();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}
