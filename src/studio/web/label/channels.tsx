import { useState } from "preact/hooks";
import { Button, Dialog } from "../parts/controls.tsx";
import { prefer, preferences } from "../state/folder.ts";

export function ChannelsDialog({ names, onClose }: { names: string[]; onClose: () => void }) {
  const [filter, setFilter] = useState("");
  const { hidden } = preferences.value;
  const listed = names.filter((name) => name.toLowerCase().includes(filter.toLowerCase()));
  const show = (some: string[], isShown: boolean) =>
    prefer({ hidden: [...hidden.filter((name) => !some.includes(name)), ...(isShown ? [] : some)] });
  return (
    <Dialog title="Channels" onClose={onClose}>
      <p>Those that are ticked are drawn, and learned from.</p>
      <div class="bar">
        <input
          type="text"
          aria-label="Filter"
          placeholder="Filter"
          onInput={(event) => setFilter(event.currentTarget.value)}
        />
        <Button onClick={() => show(listed, true)}>All</Button>
        <Button onClick={() => show(listed, false)}>None</Button>
      </div>
      <div class="options">
        {listed.map((name) => (
          <label key={name}>
            <input
              type="checkbox"
              checked={!hidden.includes(name)}
              onChange={(event) => show([name], event.currentTarget.checked)}
            />
            {name}
          </label>
        ))}
      </div>
    </Dialog>
  );
}
