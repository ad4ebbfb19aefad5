import { DEGREE, fromFrame, intoFrame } from "../../src/docking/geometry.ts";
import { robotSettings, runMission } from "../../src/docking/index.ts";
import { readDefaultPolicy } from "../../src/formats/policy-file.ts";
import { Random } from "../../src/numeric/random.ts";
import { CONDITIONS } from "../../src/simulation/office/conditions.ts";
import { randomOffice } from "../../src/simulation/office/office.ts";
import { buildRig } from "../../src/simulation/office/rig.ts";
import { SimulatedRobot } from "../../src/simulation/office/robot.ts";

export const policy = await readDefaultPolicy();

const rigs = new Map();

/**
 * A robot in an empty room. `start` is x, y and degrees in the frame of the dock, whose x points into the table.
 * `arrange` is given the office and a maker of such poses, and returns changes to it.
 */
export function scene(start, { robot: given = {}, conditions = {}, arrange = () => ({}) } = {}) {
  const key = JSON.stringify(given);
  if (!rigs.has(key)) rigs.set(key, buildRig(robotSettings(given)));
  const rig = { ...rigs.get(key), conditions: { ...CONDITIONS.nominal, ...conditions } };
  const plain = {
    ...randomOffice(rig.settings, new Random(3), { ...CONDITIONS.nominal, roomMetres: [5, 5] }),
    furniture: [],
  };
  const at = (x, y, degrees = 0) =>
    fromFrame({ ...plain.dock, heading: plain.landmark.heading }, { x, y, heading: degrees * DEGREE });
  const office = { ...plain, start: at(...start), ...arrange(plain, at) };
  const robot = new SimulatedRobot(rig, office, new Random(2));
  const commands = [];
  const drive = robot.drive.bind(robot);
  robot.drive = (speeds) => commands.push(speeds) && drive(speeds);

  async function run(options = {}) {
    const [phases, retries] = [[], []];
    const result = await runMission(robot, {
      settings: rig.settings,
      policy,
      timeoutSeconds: 90,
      onPhase: (phase) => phases.push(phase),
      onRetry: (cause) => retries.push(cause),
      ...options,
    });
    const { x, y, heading } = intoFrame(office.dock, robot.truth.pose);
    const isDocked = Math.hypot(x, y) < 0.02 && Math.abs(heading) < 3 * DEGREE;
    const hasMoved = commands.some(({ metresPerSecond, radiansPerSecond }) => metresPerSecond || radiansPerSecond);
    return { ...result, ...robot.truth, isDocked, hasMoved, phases, retries };
  }
  return {
    robot,
    office,
    settings: rig.settings,
    commands,
    run,
    offset: () => intoFrame(office.dock, robot.truth.pose),
  };
}

export const PICKED = { outcome: "picked", isDocked: true, holding: true, collided: false };

/** While `isBlind` holds, the cameras show only what is not red or orange. */
export function hideStation(robot, isBlind) {
  const capture = robot.capture.bind(robot);
  robot.capture = async (camera) => {
    const frame = await capture(camera);
    if (!isBlind(frame)) return frame;
    return {
      timeSeconds: frame.timeSeconds,
      get image() {
        const data = frame.image.data.slice();
        for (let i = 0; i < data.length; i += 4) if (data[i] > 2.5 * data[i + 2]) data.fill(20, i, i + 3);
        return { ...frame.image, data };
      },
    };
  };
}
