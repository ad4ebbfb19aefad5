import { CircleAlert, FolderOpen, LoaderCircle } from "lucide-preact";
import { useLayoutEffect } from "preact/hooks";
import { Blank, Button } from "../parts/controls.tsx";
import { useKeys } from "../parts/hooks.ts";
import { command, status, summaries } from "../state/folder.ts";
import { redo, undo } from "../state/history.ts";
import { chosen, go } from "../state/route.ts";
import { Bench } from "./bench.tsx";
import { List } from "./list.tsx";
import { Picker, question } from "./picker.tsx";
import { queue, step } from "./queue.ts";

export function LabelPage() {
  const { reading, error } = status.value ?? {};
  const summary = summaries.value.get(chosen.value);
  const [first] = queue.value;
  useLayoutEffect(() => {
    const isAwaited = reading && (chosen.value || first?.error !== undefined);
    if (!summary && first && !isAwaited) go("label", first.name);
  });
  const [previous, next] = [() => step(-1), () => step(1)];
  useKeys({
    arrowup: previous,
    arrowdown: next,
    z: undo,
    "ctrl+z": undo,
    "shift+z": redo,
    "ctrl+shift+z": redo,
    "ctrl+y": redo,
  });

  const again = <Button onClick={() => command("scan", { retries: true })}>Look again</Button>;
  const broken = (title: string, cause: string) => (
    <Blank icon={CircleAlert} title={title}>
      <p>{cause}</p>
      {again}
    </Blank>
  );
  const loading = <Blank icon={LoaderCircle} title="Reading the recordings" />;
  if (!first && reading) return loading;
  if (!first && error) return broken("The folder cannot be listed", error);
  if (!first) {
    return (
      <Blank icon={FolderOpen} title="No recordings in this folder">
        <p>
          Put CSV files, ROS bags, MCAP files or a LeRobot data set in it. To try the studio on simulated data, start it
          without a folder:
        </p>
        <pre>dockhand studio</pre>
        {again}
      </Blank>
    );
  }
  return (
    <div class="label-page">
      <List />
      {!summary && loading}
      {summary?.error !== undefined && broken(`${summary.name} cannot be read`, summary.error)}
      {summary && summary.error === undefined && <Bench key={`${summary.name} ${summary.range}`} summary={summary} />}
      {question.value && <Picker key={question.value} {...question.value} />}
    </div>
  );
}
