import { Check, CloudOff, Download, Keyboard, LoaderCircle, Sparkles, X } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { DockPage } from "./dock/page.tsx";
import { TeachPage } from "./dock/teach.tsx";
import { ExportDialog } from "./export.tsx";
import { Help } from "./help.tsx";
import { LabelPage } from "./label/page.tsx";
import { Button, keepFocus, Waiting } from "./parts/controls.tsx";
import { useKeys } from "./parts/hooks.ts";
import { command, silence, status } from "./state/folder.ts";
import { train } from "./state/labels.ts";
import { complain, dismiss, notice } from "./state/notices.ts";
import { discardUnsaved, outbox, saveError } from "./state/outbox.ts";
import { go, PAGES, page } from "./state/route.ts";
import { TaskPage } from "./task/page.tsx";
import { WatchPage } from "./watch/page.tsx";

const VIEWS = { label: LabelPage, task: TaskPage, watch: WatchPage, dock: DockPage, teach: TeachPage };

export function App() {
  const [dialog, setDialog] = useState<"help" | "export">();
  const { title, trainingError, isSimulated } = status.value ?? {};
  const View = VIEWS[page.value];
  const close = () => setDialog(undefined);
  const back = () => (notice.value?.isError || !status.value?.training ? dismiss() : command("cancel"));
  useKeys({ t: train, e: () => setDialog("export"), escape: back, "?": () => setDialog("help") });
  useEffect(() => {
    document.title = [title, "dockhand studio"].filter(Boolean).join(" · ");
  }, [title]);
  useEffect(() => (trainingError ? complain({ message: trainingError }) : undefined), [trainingError]);

  return (
    <>
      <header class="top bar">
        <span class="brand">
          <img src="/icon.svg" alt="" /> dockhand
        </span>
        <nav aria-label="Pages">
          {PAGES.map((name) => (
            <button
              type="button"
              key={name}
              aria-current={name === page.value}
              onMouseDown={keepFocus}
              onClick={() => go(name)}
            >
              {name[0].toUpperCase() + name.slice(1)}
            </button>
          ))}
        </nav>
        <span class="spacer" />
        <span class="folder" title={isSimulated ? "This data is removed when the studio stops." : title}>
          {title}
        </span>
        <Saving />
        <Training />
        <Button icon={Download} shortcut="E" onClick={() => setDialog("export")}>
          Export
        </Button>
        <Button kind="quiet" icon={Keyboard} title="Keys" shortcut="?" onClick={() => setDialog("help")} />
      </header>
      <Trouble />
      {status.value ? <View /> : <Waiting title="Connecting" failure="No connection" error={silence.value} />}
      {notice.value && (
        <div class={`notice ${notice.value.isError ? "error" : ""}`} role="alert">
          <span>{notice.value.text}</span>
          <Button kind="quiet" icon={X} title="Dismiss" onClick={dismiss} />
        </div>
      )}
      {dialog === "export" && <ExportDialog onClose={close} />}
      {dialog === "help" && <Help onClose={close} />}
    </>
  );
}

function Saving() {
  const [Icon, text] = saveError.value
    ? [CloudOff, "Not saved"]
    : outbox.value.length > 0
      ? [LoaderCircle, "Saving"]
      : [Check, "Saved"];
  return (
    <output class={`saving ${saveError.value ? "bad" : ""}`} aria-label="Saving">
      <Icon size={14} /> {text}
    </output>
  );
}

function Training() {
  const { training, task, isStale } = status.value ?? {};
  if (!training) {
    return (
      <Button kind={task && !isStale ? undefined : "primary"} icon={Sparkles} shortcut="T" onClick={train}>
        {task ? "Train again" : "Train"}
      </Button>
    );
  }
  return (
    <span class="training">
      <label>
        {training.stage}
        <progress value={training.done + 0.5} max={training.total} />
      </label>
      <Button kind="quiet" icon={X} title="Cancel" shortcut="Esc" onClick={() => command("cancel")} />
    </span>
  );
}

function Trouble() {
  const cause = saveError.value ?? silence.value ?? status.value?.error;
  if (!cause || !status.value) return null;
  const discard = () => confirm("Throw away the edits that are not saved?") && discardUnsaved();
  return (
    <p class="banner bad" role="alert">
      <span>
        {cause}{" "}
        {outbox.value.length > 0 && <b>Your edits are kept in this browser, and saved as soon as they can be.</b>}
      </span>
      {saveError.value && !silence.value && <Button onClick={discard}>Discard them</Button>}
    </p>
  );
}
