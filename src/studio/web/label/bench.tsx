/** One recording, open for labelling. */
import {
  Ban,
  Check,
  CheckCheck,
  Info,
  Merge,
  Redo2,
  Scissors,
  SlidersHorizontal,
  Tag,
  Trash2,
  TriangleAlert,
  Undo2,
} from "lucide-preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { clamp, range as upTo } from "../../../numeric/statistics.ts";
import type { Opinion, Summary } from "../../protocol.ts";
import { Button, counted, Swatch, Waiting } from "../parts/controls.tsx";
import { useKeys, useLoad } from "../parts/hooks.ts";
import { ask } from "../state/api.ts";
import { prefer, preferences } from "../state/folder.ts";
import { done, redo, undo, undone } from "../state/history.ts";
import { colourOf, labels } from "../state/labels.ts";
import { remark } from "../state/notices.ts";
import { spansOf } from "../state/outbox.ts";
import { Cameras } from "../timeline/cameras.tsx";
import { Lane } from "../timeline/lanes.tsx";
import { ChannelRows, OpinionRows, Transport, Zoom } from "../timeline/rows.tsx";
import { openSamples } from "../timeline/samples.ts";
import { Timeline } from "../timeline/timeline.tsx";
import { ChannelsDialog } from "./channels.tsx";
import { Editor } from "./editor.ts";
import { duration } from "./list.tsx";
import { Palette } from "./palette.tsx";
import { goToNextOpen } from "./queue.ts";

export function Bench({ summary }: { summary: Summary }) {
  const { name, range, suggestion, misfit } = summary;
  const editor = useMemo(() => new Editor(name, range), []);
  const { viewport } = editor;
  const { value: samples, error } = useLoad(name, (signal) => openSamples(name, signal));
  const { value: opinion } = useLoad(String(suggestion?.id), (signal) =>
    suggestion ? ask<Opinion | null>("opinion", { query: { name }, signal }) : undefined,
  );
  const [isChoosing, setChoosing] = useState(false);
  editor.times = samples?.times ?? [];
  useEffect(() => () => viewport.pause(), []);

  const isEmpty = spansOf(name).length === 0;
  const finish = () => {
    if (spansOf(name).length === 0 && editor.suggested.length > 0) editor.accept();
    if (!goToNextOpen()) remark("No other recording is waiting. Press T to train again, or E to export.");
  };
  const { untrusted } = preferences.value;
  const isLeftOut = untrusted.includes(name);
  const leaveOut = () =>
    prefer({ untrusted: isLeftOut ? untrusted.filter((each) => each !== name) : [...untrusted, name] });
  useKeys({ ...editingKeys(editor), enter: finish, x: leaveOut, c: () => setChoosing(true) });

  return (
    <main class="bench">
      <header class="bar">
        <h1 title={name}>{name}</h1>
        <span class="facts">
          {duration(range[1] - range[0])}
          {samples && ` · ${counted(samples.times.length, "sample")}`}
          {suggestion && ` · guard score ${suggestion.score.toFixed(0)}`}
        </span>
        <span class="spacer" />
        <Button
          kind={isLeftOut ? undefined : "quiet"}
          icon={Ban}
          shortcut="X"
          title={
            isLeftOut
              ? "Learn from it again"
              : "Leave out of training, so that the guard does not take a fault for normal"
          }
          onClick={leaveOut}
        >
          {isLeftOut && "Not learned from"}
        </Button>
        <Button
          kind="quiet"
          icon={SlidersHorizontal}
          shortcut="C"
          disabled={!samples}
          onClick={() => setChoosing(true)}
        >
          Channels
        </Button>
        {suggestion && isEmpty && (
          <Button icon={Check} shortcut="A" onClick={() => editor.accept()}>
            Accept
          </Button>
        )}
        <Button icon={CheckCheck} shortcut="Enter" onClick={finish}>
          {suggestion && isEmpty ? "Accept and next" : "Next"}
        </Button>
      </header>
      <Palette editor={editor} />
      <Findings reasons={misfit ? [misfit] : (suggestion?.reasons ?? [])} repairs={samples?.repairs ?? []} />
      {samples ? (
        <div class="stage">
          <Timeline
            viewport={viewport}
            followsPointer
            spans={() => editor.draft}
            handleAt={(time, reach) => editor.handleAt(time, reach)}
            above={
              <>
                <Lane name="labels" look="solid" viewport={viewport} spans={() => editor.spans}>
                  {isEmpty ? (
                    <p class="hint">
                      <EmptyHint editor={editor} />
                    </p>
                  ) : (
                    <Outline editor={editor} />
                  )}
                </Lane>
                {suggestion && (
                  <Lane name="suggested" look="draft" viewport={viewport} spans={() => editor.suggested}>
                    {isEmpty && <Outline editor={editor} />}
                  </Lane>
                )}
              </>
            }
            below={opinion && <OpinionRows opinion={opinion} viewport={viewport} />}
          >
            <ChannelRows samples={samples} viewport={viewport} />
          </Timeline>
          <Cameras name={name} viewport={viewport} />
        </div>
      ) : (
        <Waiting title="Reading the samples" failure="The samples cannot be read" error={error} />
      )}
      <footer class="bar">
        <Transport viewport={viewport} />
        <Zoom viewport={viewport} />
        <Here editor={editor} />
        <span class="spacer" />
        <span class="group tools">
          <Button kind="quiet" icon={Scissors} shortcut="S" onClick={() => editor.split()}>
            Split
          </Button>
          <Button
            kind="quiet"
            icon={Merge}
            shortcut="M"
            title="Merge into the one before"
            onClick={() => editor.merge()}
          >
            Merge
          </Button>
          <Button kind="quiet" icon={Tag} shortcut="R" onClick={() => editor.relabel()}>
            Rename
          </Button>
          <Button
            kind="quiet"
            icon={Trash2}
            shortcut="Del"
            title="Unlabel this segment"
            onClick={() => editor.relabel("")}
          />
          <Button
            kind="quiet"
            icon={Undo2}
            shortcut="Z"
            title="Undo"
            disabled={done.value.length === 0}
            onClick={undo}
          />
          <Button
            kind="quiet"
            icon={Redo2}
            shortcut="Shift Z"
            title="Redo"
            disabled={undone.value.length === 0}
            onClick={redo}
          />
        </span>
      </footer>
      {isChoosing && samples && (
        <ChannelsDialog names={samples.channels.map((each) => each.name)} onClose={() => setChoosing(false)} />
      )}
    </main>
  );
}

function editingKeys(editor: Editor): Record<string, () => void> {
  const { viewport } = editor;
  const nudge = (share: number) => () => viewport.pin(viewport.cursor.value + share * viewport.seconds);
  const numbers = upTo(9).flatMap((i) => [
    [`${i + 1}`, () => editor.labelFromCursor(labels.value[i], true)],
    [`shift+${i + 1}`, () => editor.relabel(labels.value[i])],
  ]);
  return {
    ...Object.fromEntries(numbers),
    0: () => editor.labelFromCursor(""),
    l: () => editor.labelFromCursor(),
    r: () => editor.relabel(),
    s: () => editor.split(),
    m: () => editor.merge(),
    b: () => editor.pullBoundary(),
    a: () => editor.accept(),
    delete: () => editor.relabel(""),
    backspace: () => editor.relabel(""),
    "shift+delete": () => editor.clear(),
    "shift+backspace": () => editor.clear(),
    arrowleft: nudge(-0.005),
    arrowright: nudge(0.005),
    "shift+arrowleft": nudge(-0.05),
    "shift+arrowright": nudge(0.05),
    ",": () => editor.stepSample(-1),
    ".": () => editor.stepSample(1),
    "[": () => editor.jump(-1),
    "]": () => editor.jump(1),
    home: () => viewport.pin(-Infinity),
    end: () => viewport.pin(Infinity),
  };
}

function EmptyHint({ editor }: { editor: Editor }) {
  if (editor.spans.length > 0) return null;
  if (editor.suggested.length > 0)
    return (
      <>
        <kbd>A</kbd> accepts the suggestion, and so does any correction to it. A number at the very start begins afresh.
      </>
    );
  return (
    <>
      Press <kbd>1</kbd> where the first sub-task starts, <kbd>2</kbd> where the next one does, and so on.
    </>
  );
}

/** Marks what the keys would act on. */
function Outline({ editor: { stretch, viewport } }: { editor: Editor }) {
  const [left, right] = [stretch.start, stretch.end].map((time) => clamp(100 * viewport.shareOf(time), -1, 101));
  return <div class="outline" style={{ left: `${left}%`, width: `${right - left}%` }} />;
}

function Here({ editor }: { editor: Editor }) {
  const { start, end, label } = editor.stretch;
  return (
    <output class="here" aria-label="Segment">
      {label && <Swatch colour={colourOf(label)} />}
      <strong>{label || "unlabelled"}</strong> {start.toFixed(2)} to {end.toFixed(2)} s
    </output>
  );
}

function Findings({ reasons, repairs }: { reasons: string[]; repairs: string[] }) {
  const mended = repairs.filter((repair) => !repair.startsWith("labels taken from"));
  if (reasons.length + mended.length === 0) return null;
  return (
    <div class="findings">
      {reasons.length > 0 && (
        <p class="warning">
          <TriangleAlert size={14} /> {reasons.join(" ")}
        </p>
      )}
      {mended.length > 0 && (
        <p>
          <Info size={14} /> On reading: {mended.join("; ")}
        </p>
      )}
    </div>
  );
}
