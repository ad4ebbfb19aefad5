// The `dockhand/docking` export. It needs nothing from Node.
export { DockhandError } from "../errors.ts";
export type { Colour, Image, Pixel } from "../vision/image.ts";
export { calibrateMount, type Mounting, type Shot } from "./calibrate.ts";
export { type Controller, NAV2_GAINS, nav2Controller } from "./controllers.ts";
export type { Point, Pose } from "./geometry.ts";
export { type Errand, type MissionOptions, type MissionResult, type Outcome, runMission } from "./mission.ts";
export type { View } from "./perception.ts";
export { type PictureView, teachLandmark, viewPicture } from "./picture.ts";
export type { Failure, Phase } from "./pilot.ts";
export { learnPaperPolicy, learnPolicy, type Policy, policyFromJson, policyToJson, type Training } from "./policy.ts";
export { missionGuard, missionRecording } from "./recording.ts";
export type { Aim, CameraName, Detection, Frame, Robot, Senses, Speeds } from "./robot.ts";
export { type RobotSettings, robotSettings } from "./settings.ts";
export type { Sample } from "./vitals.ts";
