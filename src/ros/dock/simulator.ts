/** The simulated robot in real time, on the topics that `dock run --ros` uses. */
import { setTimeout as sleep } from "node:timers/promises";
import type { Pose } from "../../docking/geometry.ts";
import type { CameraName, Senses } from "../../docking/robot.ts";
import { type RobotSettings, usesForwardCamera } from "../../docking/settings.ts";
import { DockhandError } from "../../errors.ts";
import { Random } from "../../numeric/random.ts";
import type { Conditions } from "../../simulation/office/conditions.ts";
import { detectLandmark } from "../../simulation/office/detector.ts";
import { type Office, randomOffice } from "../../simulation/office/office.ts";
import { buildDescribedRig } from "../../simulation/office/rig.ts";
import { SimulatedRobot, STEPS_PER_SECOND, type Truth } from "../../simulation/office/robot.ts";
import type { Lens } from "../../vision/camera.ts";
import type { Link, Publish } from "../link.ts";
import { headerAt, toRosPose, wallSeconds } from "../messages.ts";
import type { Message } from "../transport/session.ts";
import { frameFor, imageTypeOf } from "./frames.ts";
import { TWIST_TYPES } from "./robot.ts";

export interface SimulatorOptions {
  settings: RobotSettings;
  conditions: Conditions;
  seed: number;
  /** It runs until this is aborted. */
  signal: AbortSignal;
  /** In place of the seed's. */
  start?: (office: Office) => Pose;
  onStep?: (truth: Truth, office: Office) => void;
}

const FRAMES = { omni: "omni_optical", panTilt: "camera_optical", base: "base_link", fixed: "odom" };

export async function serveSimulator(link: Link, options: SimulatorOptions): Promise<{ truth: Truth; office: Office }> {
  const { settings, conditions, signal } = options;
  const { ros } = settings;
  if ((await link.topics()).has(ros.odometry) && (await isHeard(link, ros.odometry))) {
    throw new DockhandError(
      "not-ready",
      `Something at ${link.place} already publishes ${ros.odometry}. A real robot there would follow the rehearsal's commands blind, so use another ROS.`,
    );
  }
  const random = new Random(options.seed);
  const rig = buildDescribedRig(settings, conditions);
  const drawn = randomOffice(settings, random.fork(), conditions);
  const office = { ...drawn, start: options.start?.(drawn) ?? drawn.start };
  const robot = new SimulatedRobot(rig, office, random.fork());
  obey(link, settings, robot);

  const advertise = async (topic: string | null, type: string): Promise<Publish> =>
    topic ? link.advertise(topic, { type }) : () => {};
  const cameras: { name: CameraName; topic: string; publish: Publish }[] = [];
  for (const [name, topic, isUsed] of [
    ["omni", ros.omni, settings.camera === "omni"],
    ["panTilt", ros.forward, usesForwardCamera(settings)],
  ] as const) {
    if (isUsed) cameras.push({ name, topic, publish: await advertise(topic, imageTypeOf(topic)) });
  }
  const publish = {
    info: await advertise(settings.panTilt.lens ? null : ros.cameraInfo, "sensor_msgs/CameraInfo"),
    bumper: await advertise(ros.bumper, "std_msgs/Bool"),
    beams: await advertise(ros.beams, "std_msgs/Bool"),
    holding: await advertise(ros.holding, "std_msgs/Bool"),
    dockPose: await advertise(ros.dockPose, "geometry_msgs/PoseStamped"),
    odometry: await advertise(ros.odometry, "nav_msgs/Odometry"),
  };

  const epoch = Date.now() / 1000;
  let shownSeconds = -Infinity;
  const showFrames = async () => {
    const { timeSeconds } = await robot.capture("omni");
    if (timeSeconds <= shownSeconds) return;
    shownSeconds = timeSeconds;
    const header = (name: CameraName) => headerAt(epoch + timeSeconds, FRAMES[name]);
    publish.info({ header: header("panTilt"), ...cameraInfoOf(rig.forwardLens) });
    for (const { name, topic, publish } of cameras)
      publish({ header: header(name), ...(await frameFor(topic, (await robot.capture(name)).image)) });
  };
  const showSenses = ({ timeSeconds, odometry, bumped, beamsBroken, holding }: Senses) => {
    const seen = ros.dockPose && detectLandmark(settings, office, robot.truth.pose, random);
    if (seen) publish.dockPose({ header: headerAt(epoch + timeSeconds, FRAMES.base), pose: toRosPose(seen) });
    publish.bumper({ data: bumped });
    publish.beams({ data: beamsBroken });
    publish.holding({ data: holding });
    const { metresPerSecond, radiansPerSecond } = robot.truth.speeds;
    publish.odometry({
      header: headerAt(epoch + timeSeconds, FRAMES.fixed),
      child_frame_id: FRAMES.base,
      pose: { pose: toRosPose(odometry) },
      twist: { twist: { linear: { x: metresPerSecond }, angular: { z: radiansPerSecond } } },
    });
  };

  for (let due = wallSeconds(); !signal.aborted; ) {
    const senses = await robot.sense();
    await showFrames();
    showSenses(senses);
    options.onStep?.(robot.truth, office);
    // On a busy computer the simulated clock slows down. Catching up in a burst would leave no time for commands.
    due = Math.max(due + 1 / STEPS_PER_SECOND, wallSeconds() + 0.2 / STEPS_PER_SECOND);
    await sleep(1000 * (due - wallSeconds()));
  }
  return { truth: robot.truth, office };
}

async function isHeard(link: Link, topic: string): Promise<boolean> {
  const heard = new Promise<boolean>((resolve) => link.subscribe(topic, { onMessage: () => resolve(true) }));
  return Promise.race([heard, sleep(1000, false)]);
}

function obey(link: Link, { ros, panTilt }: RobotSettings, robot: SimulatedRobot): void {
  link.subscribe(ros.speeds, {
    type: TWIST_TYPES[Number(ros.stamped ?? false)],
    onMessage(message) {
      const { linear, angular } = Object(message.twist ?? message);
      const speeds = { metresPerSecond: linear?.x, radiansPerSecond: angular?.z };
      if (Object.values(speeds).every(Number.isFinite)) void robot.drive(speeds);
    },
  });
  // Commands are repeated, and a repeat must not start the move again.
  const last = { closed: false, aim: "0,0" };
  link.subscribe(ros.gripper, {
    type: "std_msgs/Bool",
    onMessage({ data }) {
      if (Boolean(data) !== last.closed) robot.startGripping(Boolean(data));
      last.closed = Boolean(data);
    },
  });
  if (panTilt.fixed) return;
  link.subscribe(ros.aim, {
    type: "sensor_msgs/JointState",
    onMessage({ name, position }) {
      const angles: number[] = ros.aimJoints.map((joint) => Object(position)[Array.from(Object(name)).indexOf(joint)]);
      if (!angles.every(Number.isFinite) || `${angles}` === last.aim) return;
      last.aim = `${angles}`;
      robot.startAiming({ panRadians: angles[0], tiltRadians: angles[1] });
    },
  });
}

/** For a plain pinhole. */
function cameraInfoOf({ width, height, direction }: Lens): Message {
  const [x, y] = [(width - 1) / 2, (height - 1) / 2];
  const focal = 1 / direction(x + 1, y).x;
  return {
    width,
    height,
    distortion_model: "plumb_bob",
    d: [0, 0, 0, 0, 0],
    k: [focal, 0, x, 0, focal, y, 0, 0, 1],
    r: [1, 0, 0, 0, 1, 0, 0, 0, 1],
    p: [focal, 0, x, 0, 0, focal, y, 0, 0, 0, 1, 0],
  };
}
