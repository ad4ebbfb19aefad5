// What a Link does, whichever way it reaches ROS. `start` is given a port to use, if it is a restart.
import { expect, onTestFinished, test, vi } from "vitest";
import { pictureOf } from "../../src/ros/dock/frames.ts";
import { Link } from "../../src/ros/index.ts";
import { headerAt, stampOf } from "../../src/ros/messages.ts";

export const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 25 });

export async function connect(url) {
  const link = await Link.open(url);
  onTestFinished(() => link.close());
  return link;
}

export function collect(link, topic, type) {
  const heard = [];
  link.subscribe(topic, { type, onMessage: (message) => heard.push(message) });
  return heard;
}

/** Publishes until it is heard, since subscribers take a moment to connect. */
export async function getThrough(publish, message, heard) {
  const before = heard.length;
  await eventually(() => {
    if (heard.length === before) publish(message);
    expect(heard.length).toBeGreaterThan(before);
  });
  return heard[before];
}

export function linkContract(version, start) {
  async function pair() {
    const peer = await start();
    onTestFinished(() => peer.stop());
    return { peer, talker: await connect(peer.url), listener: await connect(peer.url) };
  }

  test("tells the version of ROS, and lists topics that are only subscribed to", async () => {
    const { talker, listener } = await pair();
    collect(listener, "/cmd_vel", "geometry_msgs/TwistStamped");
    expect(talker.version).toBe(version);
    await eventually(async () => expect((await talker.topics()).get("/cmd_vel")).toBe("geometry_msgs/TwistStamped"));
  });

  test("finds the type of a topic that appears later, and delivers a burst whole and in order", async () => {
    const { talker, listener } = await pair();
    const heard = collect(listener, "/wrench");
    const publish = await talker.advertise("/wrench", { type: "geometry_msgs/WrenchStamped" });
    const first = await getThrough(publish, { header: headerAt(1_800_000_000.25, "tool") }, heard);
    expect(stampOf(first)).toBe(1_800_000_000_250_000_000n);
    const forces = Array.from({ length: 500 }, (_, i) => 1 + i / 3);
    for (const x of forces) publish({ wrench: { force: { x } } });
    await eventually(() => expect(heard.map(({ wrench }) => wrench.force.x).filter(Boolean)).toEqual(forces));
  });

  test("spells each message for the peer, and carries a large picture", async () => {
    const { talker, listener } = await pair();
    const [infos, images] = ["/info", "/image"].map((topic) => collect(listener, topic));
    const k = [500, 0, 320, 0, 500, 240, 0, 0, 1];
    const info = await getThrough(await talker.advertise("/info", { type: "sensor_msgs/CameraInfo" }), { k }, infos);
    expect([...info[version === 1 ? "K" : "k"]]).toEqual(k);

    const data = new Uint8Array(4 * 640 * 480).map((_, i) => (i % 4 === 3 ? 255 : i % 251));
    const frame = { width: 640, height: 480, step: 4 * 640, encoding: "rgba8", data };
    const image = await getThrough(await talker.advertise("/image", { type: "sensor_msgs/Image" }), frame, images);
    expect(Buffer.compare((await pictureOf(image, "/image")).data, data)).toBe(0);
  });

  test("gives a late subscriber the last message of a latched topic", async () => {
    const { talker, listener } = await pair();
    const publish = await talker.advertise("/phase", { type: "std_msgs/String", latched: true });
    for (const data of ["search", "größer <b>"]) publish({ data });
    await eventually(async () => expect((await listener.topics()).has("/phase")).toBe(true));
    const heard = collect(listener, "/phase");
    await eventually(() => expect(heard.at(-1)?.data).toBe("größer <b>"));
  });

  test("sends what was published just before it closes", async () => {
    const { talker, listener } = await pair();
    const heard = collect(listener, "/cmd_vel", "geometry_msgs/Twist");
    const publish = await talker.advertise("/cmd_vel", { type: "geometry_msgs/Twist" });
    await getThrough(publish, { linear: { x: 0.3 } }, heard);
    publish({});
    await talker.close();
    await eventually(() => expect(heard.at(-1).linear.x).toBe(0));
  });

  test("reports a subscriber's exception", async () => {
    const { talker, listener } = await pair();
    listener.subscribe("/go", { onMessage: () => JSON.parse("{") });
    (await talker.advertise("/go", { type: "std_msgs/Empty", latched: true }))({});
    await expect(listener.failure).rejects.toThrow(SyntaxError);
  });

  test("says when the peer is lost, and carries on when it is back, without what was published meanwhile", async () => {
    const { peer, talker, listener } = await pair();
    const changes = [];
    talker.onChange = (trouble) => changes.push(trouble ? "down" : "up");
    const heard = collect(listener, "/count", "std_msgs/Float64");
    const publish = await talker.advertise("/count", { type: "std_msgs/Float64" });
    await getThrough(publish, { data: 1 }, heard);
    await peer.stop();
    await eventually(() => expect(changes).toEqual(["down"]));
    publish({ data: 2 });

    const again = await start(Number(new URL(peer.url).port));
    onTestFinished(() => again.stop());
    await eventually(() => expect(changes).toEqual(["down", "up"]));
    const late = collect(await connect(again.url), "/count");
    expect((await getThrough(publish, { data: 3 }, late)).data).toBe(3);
    await eventually(() => {
      publish({ data: 4 });
      expect(heard.at(-1).data).toBe(4);
    });
  });

  test("names the address and the cause when no one is there", async () => {
    const peer = await start();
    await peer.stop();
    const refusal = await Link.open(peer.url.replace("//", "//user:secret@")).catch((error) => error);
    expect(refusal.code).toBe("no-link");
    expect(refusal.message).toContain(`at ${peer.url}: connection refused`);
  });
}
