// The `dockhand/ros` export.
export { type RosMissionOptions, runRosMission } from "./dock/mission.ts";
export { Link, type Publish } from "./link.ts";
export { type FollowOptions, monitorTopics } from "./monitor/follow.ts";
export type { Message } from "./transport/session.ts";
