import { LoaderCircle, Workflow } from "lucide-preact";
import type { Scores } from "../../protocol.ts";
import { Blank, Button, Card, counted, Swatch } from "../parts/controls.tsx";
import { status } from "../state/folder.ts";
import { colourOf, train } from "../state/labels.ts";
import { TaskGraph } from "./graph.tsx";

export function TaskPage() {
  const { task, scores, training, isStale } = status.value ?? {};
  if (!task && training) return <Blank icon={LoaderCircle} title="Learning the task" />;
  if (!task) {
    return (
      <Blank icon={Workflow} title="No task is learned yet">
        <p>
          Label a recording or two, and train. The order of the sub-tasks and how well they are told apart show here.
        </p>
        <Button kind="primary" shortcut="T" onClick={train}>
          Train
        </Button>
      </Blank>
    );
  }
  return (
    <main class="sheet">
      {isStale && !training && (
        <p class="banner">The labels have changed since this was learned. Press T to train again.</p>
      )}
      <Card
        title="The learned task"
        caption={`${counted(task.labels.length, "sub-task")} from ${counted(task.channels.length, "channel")}, each with its median length. Where the demonstrations branch, the arrows say how often.`}
      >
        <TaskGraph task={task} />
        {task.notes.map((note) => (
          <p key={note} class="note">
            {note}
          </p>
        ))}
      </Card>
      {scores ? (
        <ScoreCards scores={scores} />
      ) : (
        <Card
          title="Scores"
          caption={
            training
              ? "Cross-validating…"
              : "Train on two or more labelled recordings to see how well new ones will be labelled."
          }
        >
          {training && <progress />}
        </Card>
      )}
    </main>
  );
}

function ScoreCards({ scores: { summary, subTasks, confusions, recordings, folds } }: { scores: Scores }) {
  return (
    <>
      <div class="headlines">
        {summary
          .slice(1, 4)
          .concat(summary.slice(5, 6))
          .map(([name, offline, live]) => (
            <div key={name}>
              {name}
              <strong>{offline}</strong>
              {live} live
            </div>
          ))}
      </div>
      <div class="columns">
        <div>
          <Card
            title="Cross-validated scores"
            caption={`${counted(recordings, "recording")} in ${counted(folds, "fold")}, each labelled by a model that never saw it. Suggestions that were accepted unchanged flatter these.`}
          >
            <Table rows={summary} />
          </Card>
        </div>
        <div>
          <Card title="By sub-task">
            <Table rows={subTasks} labelColumns={1} />
          </Card>
          {confusions.length > 1 && (
            <Card title="The commonest mistakes">
              <Table rows={confusions} labelColumns={2} />
            </Card>
          )}
        </div>
      </div>
    </>
  );
}

function Table({ rows: [header, ...rows], labelColumns = 0 }: { rows: string[][]; labelColumns?: number }) {
  const kind = (column: number) => (column < Math.max(labelColumns, 1) ? "text" : "number");
  return (
    <div class="scrolls">
      <table>
        <thead>
          <tr>
            {header.map((name, c) => (
              <th key={name} class={kind(c)}>
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={row.join()}>
              {row.map((cell, c) => (
                <td key={header[c]} class={kind(c)}>
                  {c < labelColumns && <Swatch colour={colourOf(cell)} />}
                  {cell}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
