import { Activity } from "lucide-preact";
import { useState } from "preact/hooks";
import { queue } from "../label/queue.ts";
import { Blank, Button, Choice } from "../parts/controls.tsx";
import { status } from "../state/folder.ts";
import { train } from "../state/labels.ts";
import { chosen, go } from "../state/route.ts";
import { Replay } from "./replay.tsx";
import { Stream } from "./stream.tsx";

const PIPE = "dockhand monitor -m task.json --ros ws://robot:9090 --every 0.1 | dockhand studio . --watch";

export function WatchPage() {
  const { hasStream = false, task } = status.value ?? {};
  const [isLive, setLive] = useState(hasStream);
  const files = task ? queue.value.filter(({ error }) => error === undefined) : [];
  const summary = files.find(({ name }) => name === chosen.value) ?? files[0];
  if (!hasStream && !summary) {
    return (
      <Blank icon={Activity} title="Nothing to watch yet">
        <p>Train a model to replay any recording as if it were live.</p>
        <Button kind="primary" shortcut="T" onClick={train}>
          Train
        </Button>
        <p>To watch a robot, pipe the monitor in:</p>
        <pre>{PIPE}</pre>
      </Blank>
    );
  }
  const options = Object.fromEntries([
    ...(hasStream ? [["live", "The live stream"]] : []),
    ...files.map(({ name }) => [`/${name}`, `Replay ${name}`]),
  ]);
  const choose = (source: string) => {
    setLive(source === "live");
    if (source !== "live") go("watch", source.slice(1));
  };
  return (
    <main class="bench watch">
      <header class="bar">
        <Choice
          title="Source"
          value={isLive || !summary ? "live" : `/${summary.name}`}
          options={options}
          onChange={choose}
        />
        <span class="spacer" />
        {!hasStream && (
          <span class="facts">
            For a robot: <code>{PIPE}</code>
          </span>
        )}
      </header>
      {isLive || !summary ? <Stream /> : <Replay key={`${summary.name} ${summary.suggestion?.id}`} summary={summary} />}
    </main>
  );
}
