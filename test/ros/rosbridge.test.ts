import { describe, expect, onTestFinished, test } from "vitest";
import { Link } from "../../src/ros/index.ts";
import { startBridge } from "./bridge.ts";
import { collect, connect, eventually, linkContract } from "./contract.ts";

describe.each([1, 2])("rosbridge for ROS %i", (version) => {
  linkContract(version, async (port) => {
    const bridge = await startBridge(version, { port });
    onTestFinished(() => expect(bridge.refused).toEqual([]));
    return bridge;
  });
});

test("a best-effort sensor is heard, and a server that stops answering is noticed", async () => {
  const bridge = await startBridge(2);
  onTestFinished(() => bridge.stop());
  const link = await connect(bridge.url);
  const heard = collect(link, "/range");
  await eventually(() => {
    bridge.publishAsSensor("/range", "std_msgs/Float64", { data: 2 });
    expect(heard[0]).toEqual({ data: 2 });
  });
  const trouble = new Promise((resolve) => {
    link.onChange = resolve;
  });
  bridge.freeze();
  expect(await trouble).toBe("no answer in 2 s");
});

test("a server without rosapi, and an address of another kind, are refused with the remedy", async () => {
  const bridge = await startBridge(2, { hasRosapi: false });
  onTestFinished(() => bridge.stop());
  await expect(Link.open(bridge.url)).rejects.toThrow(/launch file, which starts rosapi/);
  await expect(Link.open("127.0.0.1:9090")).rejects.toThrow(/ws:\/\/HOST:9090/);
});
