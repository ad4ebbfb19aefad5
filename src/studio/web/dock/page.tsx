import { signal } from "@preact/signals";
import { Dices, Play, RotateCcw } from "lucide-preact";
import { useEffect } from "preact/hooks";
import type { Layout, Learning, Scene } from "../../protocol.ts";
import { Button, Card, Choice, NumberField, Waiting } from "../parts/controls.tsx";
import { useKeys, useLoad } from "../parts/hooks.ts";
import { ask } from "../state/api.ts";
import { CriticMap, LearningCharts } from "./learning.tsx";
import { Mission, type Setting } from "./mission.ts";
import { CameraStrip, Scrubber, Verdict } from "./progress.tsx";
import { Room } from "./room.tsx";

// These outlive the page, so that a look at another one loses nothing.
const setting = signal<Setting>({ seed: 1, conditions: "nominal", preset: "default" });
const dragged = signal<Layout>();
const running = signal<Mission>();

const METHODS = { default: "Learned steering", paper: "The paper's" };
const CONDITIONS = { nominal: "Nominal", harsh: "Harsh", paper: "The paper's" };

function rearrange(layout?: Layout): void {
  running.value?.stop();
  running.value = undefined;
  dragged.value = layout;
}

function change(changes: Partial<Setting>): void {
  rearrange();
  setting.value = { ...setting.value, ...changes };
}

export function DockPage() {
  const { seed, conditions, preset } = setting.value;
  const office = useLoad(`${seed} ${conditions}`, (signal) =>
    ask<Scene>("office", { query: { seed, conditions }, signal }),
  );
  const learning = useLoad(preset, (signal) => ask<Learning>("learning", { query: { preset }, signal }));
  const [scene, mission] = [office.value, running.value];
  const layout =
    scene &&
    (dragged.value ?? { start: scene.office.start, furniture: scene.office.furniture.map(([{ x, y }]) => ({ x, y })) });
  const run = () => {
    running.value?.stop();
    running.value = layout && new Mission(setting.value, layout, mission?.viewport.speed.value ?? 4);
  };
  useKeys({ enter: run });
  useEffect(() => () => running.value?.viewport.pause(), []);
  const key = mission ?? "none";

  return (
    <main class="sheet dock">
      <header class="bar">
        <Button kind="primary" icon={Play} shortcut="Enter" disabled={!scene} onClick={run}>
          Run mission
        </Button>
        <Choice
          title="Method"
          value={preset}
          options={METHODS}
          onChange={(to) => change({ preset: to, conditions: to === "paper" ? to : "nominal" })}
        />
        <Choice
          title="Conditions"
          value={conditions}
          options={CONDITIONS}
          onChange={(to) => change({ conditions: to })}
        />
        <NumberField title="Office" value={seed} onChange={(to) => change({ seed: Math.max(Math.round(to), 0) })} />
        <Button kind="quiet" icon={Dices} onClick={() => change({ seed: seed + 1 })}>
          Another
        </Button>
        {dragged.value && (
          <Button kind="quiet" icon={RotateCcw} onClick={() => rearrange()}>
            Put back
          </Button>
        )}
        <span class="spacer" />
        <span class="facts">Simulated. The studio cannot move a real robot.</span>
      </header>
      <div class="mission">
        <Card
          title="The room from above"
          caption={
            mission ? (
              <Verdict mission={mission} />
            ) : (
              <span class="verdict">Drag the robot, the dot that turns it, or the furniture. Then run.</span>
            )
          }
        >
          {scene && layout ? (
            <Room {...{ scene, layout, mission }} onChange={rearrange} />
          ) : (
            <Waiting title="Furnishing the office" failure="There is no such office" error={office.error} />
          )}
          <div class="controls">{mission && <Scrubber key={key} mission={mission} />}</div>
        </Card>
        <div>
          <Card title="The mirror camera" caption="It finds the free floor, what ends it (amber), and the landmark.">
            <CameraStrip key={key} mission={mission} camera="room" hint="Run a mission to see each stage of vision." />
          </Card>
          <Card
            title="The forward camera"
            caption="The table's edge gives the robot's angle, and the orange gives its place."
          >
            <CameraStrip key={key} mission={mission} camera="table" hint="It is read once the table is near." />
          </Card>
        </div>
      </div>
      {learning.value ? (
        <div class={learning.value.critic ? "mission" : ""}>
          {learning.value.critic && scene && (
            <CriticMap critic={learning.value.critic} dock={scene.office.dock} mission={mission} />
          )}
          <LearningCharts {...learning.value} />
        </div>
      ) : (
        <Waiting title="Learning to dock" failure="Learning failed" error={learning.error} />
      )}
    </main>
  );
}
