// `dock sim`.
import { DEGREE, fromFrame, intoFrame, lengthOf } from "../../docking/geometry.ts";
import { readRobot } from "../../formats/robot-file.ts";
import { serveSimulator } from "../../ros/dock/simulator.ts";
import { CONDITIONS } from "../../simulation/office/conditions.ts";
import type { Office } from "../../simulation/office/office.ts";
import { interruptibly, withLink } from "../live.ts";
import { note, print } from "../terminal.ts";

interface Options {
  ros: string;
  robot?: string;
  conditions: keyof typeof CONDITIONS;
  seed: number;
  near?: boolean;
  json?: boolean;
}

export async function sim(options: Options): Promise<void> {
  const settings = await readRobot(options.robot);
  // Within the floor that is kept free before the table, and a little askew.
  const near = ({ dock }: Office) =>
    fromFrame(dock, { x: settings.station.backwards ? 0.9 : -0.9, y: 0.3, heading: 0.2 });
  let isTold = false;
  const { truth, office } = await withLink(options.ros, "dockhand_sim", (link) =>
    interruptibly((signal) =>
      serveSimulator(link, {
        settings,
        conditions: CONDITIONS[options.conditions],
        seed: options.seed,
        start: options.near ? near : undefined,
        signal,
        onStep() {
          if (!isTold)
            note(`The simulated robot is on ${link.place}. Ctrl-C ends it, and tells where it really stood.`);
          isTold = true;
        },
      }),
    ),
  );
  const offset = intoFrame(office.dock, truth.pose);
  const [errorMm, headingErrorDeg] = [1000 * lengthOf(offset), Math.abs(offset.heading) / DEGREE];
  const { holding, collided } = truth;
  if (options.json) return print(JSON.stringify({ errorMm, headingErrorDeg, holding, collided }));
  print(
    `The robot stood ${errorMm.toFixed(1)} mm and ${headingErrorDeg.toFixed(1)} degrees from the dock` +
      `${holding ? ", holding the object" : ""}. It touched ${collided ? "something" : "nothing"} on the way.`,
  );
}
