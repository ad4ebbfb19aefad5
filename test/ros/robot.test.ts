// The Robot interface over topics, against a base that a script plays.
import { describe, expect, onTestFinished, test } from "vitest";
import { DEGREE } from "../../src/docking/geometry.ts";
import { robotSettings } from "../../src/docking/index.ts";
import { markerPose } from "../../src/ros/dock/detection.ts";
import { frameFor, pictureOf } from "../../src/ros/dock/frames.ts";
import { RosRobot } from "../../src/ros/dock/robot.ts";
import { runRosMission } from "../../src/ros/index.ts";
import { headerAt, toRosPose } from "../../src/ros/messages.ts";
import { mountCamera } from "../../src/vision/camera.ts";
import { colourAt } from "../../src/vision/image.ts";
import { policy } from "../docking/scenes.ts";
import { startBridge } from "./bridge.ts";
import { collect, connect, eventually } from "./contract.ts";

const FLOOR = { width: 64, height: 48, step: 192, encoding: "rgb8", data: new Uint8Array(64 * 48 * 3).fill(90) };
const TYPES = { "/omni/image_raw": "sensor_msgs/Image", "/odom": "nav_msgs/Odometry", "/bumper": "std_msgs/Bool" };

/** `script` holds a function for each topic, from the time to its message or to nothing. */
async function base({ twist = "geometry_msgs/Twist", ros = {} } = {}) {
  const bridge = await startBridge(2);
  onTestFinished(() => bridge.stop());
  const own = await connect(bridge.url);
  const script = {
    "/omni/image_raw": (time) => ({ header: headerAt(time), ...FLOOR }),
    "/odom": (time) => ({
      header: headerAt(time, "odom"),
      child_frame_id: "base",
      pose: { pose: toRosPose({ x: 1, y: 2, heading: 0.5 }) },
    }),
    "/bumper": () => ({ data: false }),
  };
  const publish = {};
  for (const [topic, type] of Object.entries(TYPES)) publish[topic] = await own.advertise(topic, { type });
  const timer = setInterval(() => {
    for (const topic in TYPES) {
      const message = script[topic]?.(100 + performance.now() / 1000);
      if (message) publish[topic](message);
    }
  }, 30);
  onTestFinished(() => clearInterval(timer));
  const settings = robotSettings({ station: { task: "charge" }, ros: { beams: null, staleSeconds: 1, ...ros } });
  const commands = collect(own, "/cmd_vel", twist);
  const speeds = () => commands.map((command) => (command.twist ?? command).linear.x);
  return { bridge, own, link: await connect(bridge.url), script, publish, settings, commands, speeds };
}

async function prepared({ link, settings }, options) {
  const robot = new RosRobot(link, settings, options);
  onTestFinished(() => robot.release());
  await robot.prepare();
  return robot;
}

describe("D11: a robot that is moving", () => {
  const stuck = (script, topic) => {
    const last = script[topic](100 + performance.now() / 1000);
    script[topic] = () => last;
  };
  test.each([
    ["its frames stop", "stale-frames", ({ script }) => delete script["/omni/image_raw"]],
    ["its camera repeats one frame", "stale-frames", ({ script }) => stuck(script, "/omni/image_raw")],
    ["its odometry hangs", "stale-senses", ({ script }) => stuck(script, "/odom")],
    ["its bumper falls silent", "stale-senses", ({ script }) => delete script["/bumper"]],
    [
      "it is cancelled",
      "cancelled",
      async ({ own }) => (await own.advertise("/dockhand/dock/cancel", { type: "std_msgs/Empty" }))({}),
    ],
  ])("stops for good when %s", async (_, outcome, strike) => {
    const scene = await base();
    const robot = await prepared(scene);
    const driving = (async () => {
      for (;;) {
        await robot.drive({ metresPerSecond: 0.2, radiansPerSecond: 0 });
        await robot.sense();
      }
    })().catch((halt) => halt);
    await eventually(() => expect(scene.speeds()).toContain(0.2));
    await strike(scene);
    expect((await driving).outcome).toBe(outcome);
    await eventually(() => expect(scene.speeds().at(-1)).toBe(0));

    const count = scene.commands.length;
    await robot.drive({ metresPerSecond: 0.2, radiansPerSecond: 0 });
    await eventually(() => expect(scene.commands.length).toBeGreaterThan(count));
    expect(scene.speeds().slice(count)).not.toContain(0.2);
  });

  test("ends its mission when the link is lost, and connects again to send zero speed", async () => {
    const { bridge, link, settings, speeds } = await base();
    let drops = 0;
    const onStep = () => speeds().at(-1) && drops++ === 0 && bridge.dropNewestClient();
    expect((await runRosMission(link, { settings, policy, onStep })).outcome).toBe("link-lost");
    await eventually(() => expect(speeds().at(-1)).toBe(0));
  });

  test("stops when the mission throws, and publishes that", async () => {
    const { own, link, settings, speeds } = await base();
    const results = collect(own, "/dockhand/dock/result", "std_msgs/String");
    const onStep = () => speeds().some(Boolean) && JSON.parse("{");
    await expect(runRosMission(link, { settings, policy, onStep })).rejects.toThrow(SyntaxError);
    await eventually(() => expect(results.at(-1)?.data).toBe("error"));
    expect(speeds().at(-1)).toBe(0);
  });
});

test("speeds are cut to the limits, stamped by the robot's clock, and never NaN", async () => {
  const scene = await base({ twist: "geometry_msgs/TwistStamped" });
  const robot = await prepared(scene);
  const { timeSeconds, odometry } = await robot.sense();
  expect(odometry).toEqual({ x: 1, y: 2, heading: expect.closeTo(0.5) });
  await robot.drive({ metresPerSecond: -5, radiansPerSecond: 5 });
  await robot.drive({ metresPerSecond: Number.NaN, radiansPerSecond: 0.1 });
  await eventually(() => expect(scene.speeds()).toEqual([-0.3, 0, 0]));
  const [{ header, twist }] = scene.commands;
  expect([twist.angular.z, header.frame_id]).toEqual([50 * DEGREE, "base"]);
  expect(Math.abs(header.stamp.sec - timeSeconds)).toBeLessThan(3);
  await expect(robot.sense()).rejects.toThrow(/must be numbers/);
});

test("a bump between two steps is not missed", async () => {
  const scene = await base();
  const robot = await prepared(scene);
  scene.publish["/bumper"]({ data: true });
  scene.publish["/bumper"]({ data: false });
  const bumps = [];
  for (let step = 0; step < 8; step++) bumps.push((await robot.sense()).bumped);
  expect(bumps.filter(Boolean).length).toBe(1);
});

test("a dry run decides to move, and sends nothing", async () => {
  const { link, settings, commands } = await base();
  const stop = new AbortController();
  const onDrive = ({ metresPerSecond, radiansPerSecond }) => (metresPerSecond || radiansPerSecond) && stop.abort();
  const { outcome } = await runRosMission(link, { settings, policy, dryRun: true, onDrive, signal: stop.signal });
  expect(outcome).toBe("cancelled");
  expect((await link.topics()).has("/cmd_vel")).toBe(true);
  expect(commands).toEqual([]);
});

test("everything that is amiss is named before anything is sent", async () => {
  const { link, settings, script, commands } = await base({ ros: { stamped: true, beams: "/beams" } });
  script["/omni/image_raw"] = (time) => ({ header: headerAt(time - 30), ...FLOOR });
  delete script["/bumper"];
  const { code, message } = await runRosMission(link, { settings, policy }).catch((error) => error);
  expect(code).toBe("not-ready");
  expect(message.split("\n").slice(1)).toEqual([
    expect.stringMatching(/\/omni\/image_raw \(ros.omni\) is stamped \d\d\.\d s before the odometry/),
    "  /bumper (ros.bumper) has sent nothing.",
    "  /beams (ros.beams) is not published.",
    "  /cmd_vel (ros.speeds) is a geometry_msgs/Twist, not a geometry_msgs/TwistStamped.",
  ]);
  expect(commands).toEqual([]);
});

test("a detector's pose is taken in the odometry's frame, and refused in one that is not known", async () => {
  const scene = await base({ ros: { dockPose: "/tag" } });
  const publish = await scene.own.advertise("/tag", { type: "geometry_msgs/PoseStamped" });
  const robot = await prepared(scene);
  const detect = async (frame) => {
    for (;;) {
      const { timeSeconds, detections } = await robot.sense();
      if (detections.length > 0) return detections[0];
      const facingRobot = { x: 1 + 2 * Math.cos(0.5), y: 2 + 2 * Math.sin(0.5), heading: 0.6 + Math.PI };
      publish({ header: headerAt(timeSeconds, frame), pose: toRosPose(facingRobot) });
    }
  };
  expect(await detect("odom")).toMatchObject({
    x: expect.closeTo(2),
    y: expect.closeTo(0),
    heading: expect.closeTo(0.1),
  });
  const elsewhere = async () => {
    for (;;) await detect("map");
  };
  await expect(elsewhere()).rejects.toThrow(/frame "map".*"base", "odom"/);
});

test("a tag in a tilted camera's frame has the same pose whichever way its z points", () => {
  const tilt = 30 * DEGREE;
  const camera = mountCamera(undefined, { forwardMetres: 0.1, heightMetres: 1, panRadians: 0, tiltRadians: tilt });
  // Upright, 2 m along the optical axis and 0.3 m to the right: turned about x by the tilt, or by half a turn more.
  for (const turn of [tilt, tilt + Math.PI]) {
    const orientation = { x: Math.sin(turn / 2), y: 0, z: 0, w: Math.cos(turn / 2) };
    const pose = markerPose({ position: { x: 0.3, y: 0, z: 2 }, orientation }, { x: 0, y: 0, heading: 0 }, camera);
    expect(pose).toEqual({
      x: expect.closeTo(0.1 + 2 * Math.cos(tilt)),
      y: expect.closeTo(-0.3),
      heading: expect.closeTo(0),
    });
  }
});

describe("frames", () => {
  const raw = (encoding, pixels, width = 16, padding = 4) => {
    const bytes = encoding.startsWith("yuv") ? 2 : pixels.length;
    const row = Array.from({ length: width * bytes + padding }, (_, i) => pixels[i % pixels.length]);
    return { encoding, width, height: 16, step: row.length, data: Uint8Array.from(Array(16).fill(row).flat()) };
  };
  test.each([
    ["rgb8", [255, 0, 0]],
    ["bgr8", [0, 0, 255]],
    ["bgra8", [0, 0, 255, 9]],
    ["yuv422", [90, 81, 240, 81]],
    ["yuv422_yuy2", [81, 90, 81, 240]],
  ])("red is red in %s, with padded rows", async (encoding, pixels) => {
    const image = await pictureOf(raw(encoding, pixels), "/camera");
    expect(colourAt(image, 15, 15)).toEqual([255, 0, 0].map((level) => expect.closeTo(level, -0.7)));
  });

  test("a wide JPEG is halved, and what cannot be used is named", async () => {
    const wide = {
      width: 1280,
      height: 32,
      data: new Uint8Array(4 * 1280 * 32).map((_, i) => [200, 20, 20, 255][i % 4]),
    };
    const image = await pictureOf(await frameFor("/camera/compressed", wide), "/camera");
    expect([image.width, image.height, colourAt(image, 9, 9)[0]]).toEqual([640, 16, expect.closeTo(200, -1)]);
    await expect(pictureOf(raw("mono8", [1]), "/camera")).rejects.toThrow(/"mono8". dockhand needs colour/);
    await expect(pictureOf({ ...raw("rgb8", [1, 2, 3]), height: 17 }, "/camera")).rejects.toThrow(/damaged/);
  });
});
