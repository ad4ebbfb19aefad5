// The `dockhand/docking` export. It needs nothing from Node.
export { DockhandError } from "../errors.ts";
export type { Colour, Image, Pixel } from "../vision/image.ts";
export { learnColour } from "../vision/landmark.ts";
export type { Point, Pose } from "./geometry.ts";
export { type MissionOptions, type MissionResult, type Outcome, runMission } from "./mission.ts";
export { type OmniView, omniViewer } from "./omni-view.ts";
export type { Phase } from "./pilot.ts";
export { learnPolicy, type Policy, policyFromJson, policyToJson, type Training } from "./policy.ts";
export type { Aim, CameraName, Frame, Robot, Senses, Speeds } from "./robot.ts";
export { type RobotSettings, robotSettings } from "./settings.ts";
export { safeTurn } from "./steering.ts";
export { type TableView, viewTable } from "./table-view.ts";
