/** All that a mission hears from ROS, and the checks that it is fit to drive by. */
import { setTimeout as sleep } from "node:timers/promises";
import { panTiltCamera } from "../../docking/cameras.ts";
import { intoFrame, ORIGIN, type Pose } from "../../docking/geometry.ts";
import { STALE_SECONDS } from "../../docking/pilot.ts";
import type { Aim, CameraName, Detection, Frame, Senses } from "../../docking/robot.ts";
import { type RobotSettings, usesForwardCamera } from "../../docking/settings.ts";
import { DockhandError } from "../../errors.ts";
import { lensOfCameraInfo } from "../../formats/calibration.ts";
import { pinholeLens } from "../../vision/camera.ts";
import type { Link } from "../link.ts";
import { checkedPose, frameOf, stampOf, wallSeconds } from "../messages.ts";
import type { Message } from "../transport/session.ts";
import { markerPose, onFloor } from "./detection.ts";
import { IMAGE_TYPES, pictureOf } from "./frames.ts";
import { Input, type Need } from "./input.ts";

type Contact = "bumper" | "beams" | "holding";
/** A topic that must exist, with one of these types. */
export type Wanted = Pick<Need, "key" | "topic" | "types">;

const CONTACT_SECONDS = 1.5;
const READY_SECONDS = 6;
/** How far a camera's clock may run ahead of the wheels'. */
const SKEW_SECONDS = 0.2;
/** A pose needs only the camera's mount. */
const NO_LENS = pinholeLens(1, 1, 1);

const poseIn = (odometry: Message) => checkedPose(Object(odometry.pose).pose);

export class Sensors {
  readonly inputs: Input[] = [];
  /** Where the forward camera points, and since when. A camera on its way there has been there since Infinity. */
  aimed = { aim: { panRadians: 0, tiltRadians: 0 } as Aim, sinceSeconds: Infinity };
  private readonly link: Link;
  private readonly settings: RobotSettings;
  private readonly odometry: Input;
  private readonly cameras: Partial<Record<CameraName, Input>> = {};
  private readonly contacts: Partial<Record<Contact, Input>> = {};
  private readonly cameraInfo?: Input;
  private readonly decoded = new WeakMap<Message, Promise<Frame["image"]>>();
  /** A touch between two steps must not be missed. */
  private readonly touched = new Set<Contact>();
  private sighting?: Message;

  constructor(link: Link, settings: RobotSettings, onOdometry: () => void) {
    const { ros } = settings;
    this.link = link;
    this.settings = settings;
    if (settings.panTilt.fixed) this.aimed.sinceSeconds = -Infinity;
    const add = (key: keyof typeof ros, types: string[], more: Partial<Need>) => {
      const need: Need = { key, topic: `${ros[key]}`, types, limitSeconds: ros.staleSeconds, failure: "stale-senses" };
      const input = new Input(link, { ...need, ...more });
      this.inputs.push(input);
      return input;
    };
    const camera: Partial<Need> = { isStamped: true, failure: "stale-frames" };
    if (settings.camera === "omni") this.cameras.omni = add("omni", IMAGE_TYPES, camera);
    if (usesForwardCamera(settings)) this.cameras.panTilt = add("forward", IMAGE_TYPES, camera);
    if (usesForwardCamera(settings) && ros.cameraInfo && !settings.panTilt.lens)
      this.cameraInfo = add("cameraInfo", ["sensor_msgs/CameraInfo"], { limitSeconds: Infinity });
    this.odometry = add("odometry", ["nav_msgs/Odometry"], {
      isStamped: true,
      flawOf: (message) => (poseIn(message) ? undefined : "has a pose that is not a number, or no orientation"),
      onMessage: onOdometry,
    });
    for (const key of ["bumper", "beams", "holding"] as const) {
      if (!ros[key] || (key === "holding" && settings.station.task !== "pick")) continue;
      const onMessage = ({ data }: Message) => data && key !== "holding" && this.touched.add(key);
      this.contacts[key] = add(key, ["std_msgs/Bool"], { limitSeconds: CONTACT_SECONDS, onMessage });
    }
    const onMessage = (message: Message) => {
      this.sighting = message;
    };
    if (ros.dockPose) link.subscribe(ros.dockPose, { newestOnly: true, onMessage });
  }

  /** The robot's clock is that of its odometry's stamps, so a simulator's time serves as well. */
  get timeSeconds(): number {
    return this.odometry.stampSeconds;
  }

  /** The same, carried forward to this moment. */
  get nowSeconds(): number {
    return this.timeSeconds + this.odometry.silentSeconds;
  }

  get baseFrame(): string {
    return String(this.odometry.message.child_frame_id ?? "").replace(/^\//, "");
  }

  /**
   * Waits until every input is arriving and `outputs` are listened to, or says what is amiss with each.
   * Gives each topic's type, and the settings with the lens that the camera reports.
   */
  async ready(outputs: Wanted[], checkMayGoOn: () => void) {
    const { dockPose } = this.settings.ros;
    const detector = dockPose ? [{ key: "dockPose", topic: dockPose, types: ["geometry_msgs/PoseStamped"] }] : [];
    const wanted = [...this.inputs.map(({ need }) => need), ...detector, ...outputs];
    for (const until = wallSeconds() + READY_SECONDS; ; await sleep(200)) {
      const types = await this.link.topics();
      checkMayGoOn();
      const troubles = wanted.flatMap(({ key, topic, types: allowed }, i) => {
        const type = types.get(topic);
        const absence = i < wanted.length - outputs.length ? "is not published" : "has no subscriber";
        const misfit = type && !allowed.includes(type) && `is a ${type}, not a ${allowed.join(" or a ")}`;
        const trouble = type ? misfit || (this.inputs[i] && this.troubleWith(this.inputs[i])) : absence;
        return trouble ? `\n  ${topic} (ros.${key}) ${trouble}.` : [];
      });
      if (troubles.length === 0) return { types, settings: await this.checkPictures() };
      if (wallSeconds() > until)
        throw new DockhandError("not-ready", `The robot is not ready, and nothing has moved:${troubles.join("")}`);
    }
  }

  senses(): Senses {
    const pose = poseIn(this.odometry.message);
    const odometry = pose ? onFloor(pose) : ORIGIN;
    const isOn = (key: Contact) => this.touched.delete(key) || Boolean(this.contacts[key]?.message.data);
    return {
      timeSeconds: this.timeSeconds,
      odometry,
      bumped: isOn("bumper"),
      beamsBroken: isOn("beams"),
      holding: isOn("holding"),
      detections: this.settings.ros.dockPose ? this.detections(odometry) : undefined,
    };
  }

  frameSeconds(camera: CameraName): number {
    return this.cameras[camera]?.stampSeconds ?? -Infinity;
  }

  async frame(camera: CameraName): Promise<Frame> {
    const input = this.cameras[camera];
    if (!input) throw new DockhandError("bad-option", `robot.yaml gives this robot no use for its ${camera} camera.`);
    const { message, stampSeconds, need } = input;
    const image = this.decoded.get(message) ?? pictureOf(message, need.topic);
    this.decoded.set(message, image);
    return { image: await image, timeSeconds: stampSeconds };
  }

  private troubleWith(input: Input): string | undefined {
    const age = this.timeSeconds - input.stampSeconds;
    const isOff = input.need.isStamped && !this.odometry.trouble && (age > STALE_SECONDS || age < -SKEW_SECONDS);
    const off = `is stamped ${Math.abs(age).toFixed(1)} s ${age > 0 ? "before" : "after"} the odometry. Its clock is off, or it arrives late`;
    return input.trouble ?? (isOff ? off : undefined);
  }

  private async checkPictures(): Promise<RobotSettings> {
    const { cameraInfo, settings } = this;
    for (const camera of Object.keys(this.cameras)) await this.frame(camera as CameraName);
    if (!cameraInfo) return settings;
    const { message, need } = cameraInfo;
    if (!Object(message.k ?? message.K)[0]) {
      throw new DockhandError(
        "not-ready",
        `${need.topic} says that the camera is not calibrated. Calibrate it, or set ros.cameraInfo to null and give panTilt.fieldDegrees.`,
      );
    }
    return { ...settings, panTilt: { ...settings.panTilt, lens: lensOfCameraInfo(message, need.topic) } };
  }

  private detections(odometry: Pose): Detection[] {
    const { sighting, settings, aimed } = this;
    this.sighting = undefined;
    const pose = sighting && checkedPose(sighting.pose);
    if (!pose) return [];
    const timeSeconds = Number(stampOf(sighting)) / 1e9;
    if (!(Math.abs(this.timeSeconds - timeSeconds) < STALE_SECONDS)) return [];

    const frame = frameOf(sighting);
    const [fixed, optical] = [this.odometry, this.cameras.panTilt].map((input) => input && frameOf(input.message));
    if (frame === this.baseFrame) return [{ ...markerPose(pose, ORIGIN), timeSeconds }];
    if (frame === fixed) return [{ ...intoFrame(odometry, markerPose(pose, odometry)), timeSeconds: this.timeSeconds }];
    if (frame === optical) {
      const camera = panTiltCamera(settings, NO_LENS, aimed.aim);
      return timeSeconds < aimed.sinceSeconds ? [] : [{ ...markerPose(pose, ORIGIN, camera), timeSeconds }];
    }
    const known = [this.baseFrame, fixed, optical].filter(Boolean).join('", "');
    throw new DockhandError(
      "not-ready",
      `${settings.ros.dockPose} is in the frame "${frame}". dockhand does not read tf: publish it in one of "${known}".`,
    );
  }
}
