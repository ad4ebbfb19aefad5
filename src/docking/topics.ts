// The `ros` section of robot.yaml. `dock run` and `dock sim` read the same one, from opposite ends.
import * as z from "zod";

export const TOPIC_NAME = /^\/[A-Za-z_]\w*(\/\w+)*$/;

const name = z.string().regex(TOPIC_NAME, "a topic's name begins with / and has only letters, digits, _ and /");
const topic = (otherwise: string) => name.default(otherwise);
/** null says that the robot has no such thing. */
const optionalTopic = (otherwise: string | null) => name.nullable().default(otherwise);

export const topicsSchema = z
  .strictObject({
    omni: topic("/omni/image_raw"),
    forward: topic("/camera/image_raw"),
    /** The forward camera's. It is not read if `panTilt.lens` is set. */
    cameraInfo: optionalTopic("/camera/camera_info"),
    odometry: topic("/odom"),
    bumper: optionalTopic("/bumper"),
    beams: optionalTopic("/table_beams"),
    holding: topic("/gripper/holding"),
    /** The landmark's pose from a detector, which then replaces the search for its colour. */
    dockPose: optionalTopic(null),
    speeds: topic("/cmd_vel"),
    /** Whether `speeds` is a TwistStamped. Without it, `dock run` goes by the topic, and `dock sim` takes a Twist. */
    stamped: z.boolean().optional(),
    gripper: topic("/gripper/close"),
    aim: topic("/pan_tilt/command"),
    aimJoints: z.tuple([z.string(), z.string()]).default(["pan", "tilt"]),
    /** `phase`, `result` and `cancel` are below this. */
    status: topic("/dockhand/dock"),
    /** With no frame or no odometry for this long, the robot holds still. */
    staleSeconds: z.number().min(0.1).max(1).default(0.3),
    /** How long the camera and the gripper are given to get there. */
    aimSeconds: z.number().min(0).max(30).default(1.5),
    gripSeconds: z.number().min(0).max(30).default(2),
  })
  .refine((ros) => {
    const names = Object.values(ros).filter((value) => typeof value === "string");
    return new Set(names).size === names.length;
  }, "each topic needs a name of its own")
  .prefault({});
