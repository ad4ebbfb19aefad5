// Real processes on loopback: Debian's ROS 1 master, rospy, and the built command line.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { Link } from "../../../src/ros/index.ts";
import { eventually } from "../../ros/contract.ts";
import { root, scratchFolders } from "../../support.ts";

export const folder = scratchFolders()();

function start(program, args, url) {
  const env = { ...process.env, ROS_IP: "127.0.0.1", ROS_HOSTNAME: undefined, ROS_HOME: folder, ROS_MASTER_URI: url };
  const child = spawn(program, args.map(String), { env, stdio: ["ignore", "pipe", "pipe"] });
  const run = { child, stdout: "", stderr: "", ended: once(child, "close").then(([status]) => ({ ...run, status })) };
  for (const stream of ["stdout", "stderr"]) {
    child[stream].on("data", (text) => {
      run[stream] += text;
    });
  }
  run.stop = (signal = "SIGINT") => {
    child.kill(signal);
    return run.ended;
  };
  onTestFinished(() => run.stop("SIGKILL"));
  return run;
}

export const startDockhand = (...args) => start(process.execPath, [join(root, "dist/cli/main.js"), ...args]);
export const startRospy = (url, ...args) =>
  start("/usr/bin/python3", [join(import.meta.dirname, "peer.py"), ...args], url);

export async function startMaster(wanted = 0) {
  const probe = createServer();
  await once(probe.listen(wanted, "127.0.0.1"), "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  const url = `http://127.0.0.1:${port}`;
  const master = start("/usr/bin/python3", ["/usr/bin/rosmaster", "--core", "-p", port], url);
  await eventually(async () => (await Link.open(url)).close());
  return { url, stop: () => master.stop("SIGKILL") };
}
