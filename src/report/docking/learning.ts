import { learnedController, NAV2_GAINS, nav2Controller } from "../../docking/controllers.ts";
import { type Pose, travel } from "../../docking/geometry.ts";
import { TURNING_GRID, type TurningHistory } from "../../docking/paper/turning-task.ts";
import type { PaperTraining, Training } from "../../docking/policy.ts";
import { extent } from "../../numeric/statistics.ts";
import { lineChart } from "../chart.ts";
import { ACCENT, categoryColour } from "../colours.ts";
import { type Html, html } from "../html.ts";
import { columns, figure, section } from "../page.ts";

const SHADES = 24;

/** The default policy's learning curves, and the paths that it takes beside those of Nav2's law. */
export function steeringSection({ policy, epochs }: Training): Html {
  const curve = (key: "sideMm" | "headingDegrees", yLabel: string) =>
    lineChart({
      series: [{ x: epochs.map(({ epoch }) => epoch), y: epochs.map((scores) => scores[key]), colour: ACCENT }],
      xLabel: "epoch",
      yLabel,
      isLogY: true,
      width: 470,
      height: 220,
    });
  const controllers = [
    { name: "Learned", steer: learnedController(policy.steering) },
    { name: "Nav2's law, default gains", steer: nav2Controller(NAV2_GAINS.nav2) },
  ];
  const paths = controllers.flatMap(({ name, steer }, i) =>
    [-0.25, -0.12, 0.12, 0.25].map((y, k) => {
      const poses: Pose[] = [{ x: -0.7, y, heading: Math.atan2(-y, 0.8) }];
      for (let pose = poses[0]; pose.x < 0 && poses.length < 300; poses.push(pose)) {
        pose = travel(pose, 0.005, 0.005 * steer(pose).curvature);
      }
      const [along, across] = [poses.map(({ x }) => 1000 * x), poses.map(({ y }) => 1000 * y)];
      return { name: k === 0 ? name : undefined, x: along, y: across, colour: categoryColour(i), isDashed: i > 0 };
    }),
  );
  return section(
    "Learning to steer",
    "An actor-critic over place cells in distance, side offset and heading, trained with random slip, delay and dead band.",
    figure(
      "Errors at the dock",
      "The 95th percentile of 100 starts on the motion model, without cameras. Training starts beside the dock and moves outward.",
      columns(curve("sideMm", "side error (mm)"), curve("headingDegrees", "heading error (degrees)")),
    ),
    figure(
      "Paths into the dock",
      "From four starts, with the pose known exactly. The dock is at the right, and a good path arrives level.",
      lineChart({ series: paths, xLabel: "along (mm)", yLabel: "across (mm)", height: 300 }),
    ),
  );
}

/** The paper's figures 9 and 10, and the same curves for the second network. */
export function learningSection({ turning, docking }: PaperTraining): Html {
  const chart = { xLabel: "epoch", width: 470, height: 220 };
  const curves = (key: "steps" | "correct") =>
    (["train", "test"] as const).map((set, i) => ({
      name: i === 0 ? "1,000 training samples" : "500 test samples",
      x: turning.epochs.map(({ epoch }) => epoch),
      y: turning.epochs.map((scores) => scores[set][key]),
      colour: categoryColour(i),
      isDashed: i > 0,
    }));
  const dockingCurve = (key: "steps" | "docked") => [
    { x: docking.map(({ epoch }) => epoch), y: docking.map((scores) => scores[key]), colour: ACCENT },
  ];
  return section(
    "How the paper's networks learn",
    "Two actor-critic networks over place cells, each rewarded at its goal and nowhere else.",
    figure(
      "The critic's weights spread from the goal",
      "One square for each place cell of the omnidirectional picture; ahead is up. The dark wedge is the goal, where there is nothing to learn. Brightness is the fourth root of the weight.",
      columns(...turning.critics.map((critic) => criticMap(critic, turning))),
    ),
    figure(
      "Turning to face the landmark",
      "Actions are drawn at random by the network's own probabilities, in tests as in training.",
      columns(
        lineChart({ ...chart, series: curves("steps"), yLabel: "steps to the goal", isLogY: true, yDomain: [5, 1500] }),
        lineChart({ ...chart, series: curves("correct"), yLabel: "correct moves (%)", yDomain: [40, 100] }),
      ),
    ),
    figure(
      "Docking to the orange",
      "Training starts beside the dock and moves outward. The 200 test starts cover the whole grid throughout.",
      columns(
        lineChart({ ...chart, series: dockingCurve("steps"), yLabel: "moves", yDomain: [0, 120] }),
        lineChart({ ...chart, series: dockingCurve("docked"), yLabel: "docked (%)", yDomain: [0, 100] }),
      ),
    ),
  );
}

function criticMap({ samples, weights }: TurningHistory["critics"][number], { critics }: TurningHistory): Html {
  const [rows, across] = TURNING_GRID.shape;
  const [, highest] = extent(critics[critics.length - 1].weights);
  const paths = new Array<string>(SHADES + 1).fill("");
  weights.forEach((weight, i) => {
    const shade = Math.round(SHADES * Math.min(Math.max(weight, 0) / highest, 1) ** 0.25);
    if (shade > 0) paths[shade] += `M${i % across} ${Math.floor(i / across)}h1v1h-1z`;
  });
  const colour = (share: number) => `hsl(${Math.round(255 + 160 * share)} 75% ${Math.round(9 + 62 * share)}%)`;
  const name = samples === 0 ? "Untrained" : `After ${samples.toLocaleString("en")} sample${samples > 1 ? "s" : ""}`;
  return html`<svg viewBox="0 0 ${across} ${rows}" shape-rendering="crispEdges" role="img" aria-label="${name}">
<rect width="${across}" height="${rows}" fill="${colour(0)}"/>
${paths.map((path, shade) => path && html`<path d="${path}" fill="${colour(shade / SHADES)}"/>`)}
</svg><div class="legend">${name}</div>`;
}
