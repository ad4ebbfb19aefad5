// Finds the gains of `--controller nav2-tuned`: those with the least sum of the 95th percentiles of side error, relative
// to 10 mm, and heading error, relative to 2 degrees. Run `npm run build` first. It takes a few minutes.
// Missions start half a metre from the staging place, since the search is the same for all. Each round keeps the best.
import { NAV2_GAINS, nav2Controller } from "../dist/docking/controllers.js";
import { fromFrame } from "../dist/docking/geometry.js";
import { robotSettings } from "../dist/docking/settings.js";
import { readDefaultPolicy } from "../dist/formats/policy-file.js";
import { Random } from "../dist/numeric/random.js";
import { quantile } from "../dist/numeric/statistics.js";
import { simulateMission } from "../dist/simulation/office/mission.js";
import { randomOffice } from "../dist/simulation/office/office.js";
import { buildRig } from "../dist/simulation/office/rig.js";

const GAINS = [2, 3, 4, 6, 8];
const ROUNDS = [
  { missions: 6, kept: 12 },
  { missions: 24, kept: 1 },
];

const rig = buildRig(robotSettings());
const policy = await readDefaultPolicy();

async function errorsOf(gains, seed) {
  const random = new Random(seed);
  const room = randomOffice(rig.settings, random);
  const heading = random.uniform(-1.3, 1.3);
  const start = fromFrame(room.dock, { x: -0.7 - 0.5 * Math.cos(heading), y: -0.5 * Math.sin(heading), heading });
  const options = { office: { ...room, furniture: [], start }, controller: nav2Controller(gains), retries: 0 };
  const { score } = await simulateMission(rig, policy, seed, options);
  return score.errors ?? { sideMm: 1000, headingDegrees: 90 };
}

let field = GAINS.flatMap((kPhi) =>
  GAINS.flatMap((kDelta) => [0.1, 0.25].map((pastMetres) => ({ gains: { kPhi, kDelta, pastMetres }, errors: [] }))),
);
for (const { missions, kept } of ROUNDS) {
  const rows = [];
  for (const entry of field) {
    const { gains, errors } = entry;
    while (errors.length < missions) errors.push(await errorsOf(gains, errors.length + 1));
    const [side, heading] = ["sideMm", "headingDegrees"].map((key) =>
      quantile(
        errors.map((error) => error[key]),
        0.95,
      ),
    );
    rows.push({ entry, side, heading, sum: side / 10 + heading / 2 });
  }
  rows.sort((a, b) => a.sum - b.sum);
  console.log(`Over ${missions} missions:`);
  for (const { entry, side, heading } of rows.slice(0, 6)) {
    console.log(`  ${JSON.stringify(entry.gains)}  ${side.toFixed(2)} mm  ${heading.toFixed(2)} degrees`);
  }
  field = rows.slice(0, kept).map(({ entry }) => entry);
}
console.log(`Best: ${JSON.stringify(field[0].gains)}. In use: ${JSON.stringify(NAV2_GAINS["nav2-tuned"])}.`);
