import { Dialog } from "./parts/controls.tsx";

/** Keys are set apart by spaces. */
const KEYS: Record<string, [keys: string, does: string][]> = {
  Label: [
    ["1…9", "Cut, and label from the cursor to the next boundary"],
    ["L", "The same, by name"],
    ["0", "The same, as unlabelled"],
    ["Shift 1…9", "Relabel the whole segment"],
    ["R", "The same, by name"],
    ["B", "Bring the nearest boundary here, or drag it"],
    ["S", "Split at the cursor"],
    ["M", "Merge into the segment before"],
    ["Del", "Unlabel the segment; with Shift, all"],
    ["Z", "Undo; with Shift, redo"],
  ],
  Move: [
    ["← →", "Move the cursor; with Shift, farther"],
    [", .", "One sample back or on"],
    ["[ ]", "The boundary before or after"],
    ["Home End", "The start or the end"],
    ["+ - F", "Zoom in, out, or to all. The wheel zooms, and a drag pans"],
    ["Space", "Play or pause"],
    ["↑ ↓", "Another recording"],
  ],
  Review: [
    ["T", "Train, and suggest. Esc cancels"],
    ["A", "Accept the suggestion where there is no label"],
    ["Enter", "Accept if unlabelled, and go to the next"],
    ["X", "Leave a run that went wrong out of training"],
    ["C", "Choose channels"],
    ["E", "Export"],
  ],
};

export function Help({ onClose }: { onClose: () => void }) {
  return (
    <Dialog title="Keys" isWide onClose={onClose}>
      <div class="keys">
        {Object.entries(KEYS).map(([title, rows]) => (
          <section key={title}>
            <h3>{title}</h3>
            {rows.map(([keys, does]) => (
              <p key={keys}>
                <span>
                  {keys.split(" ").map((key) => (
                    <kbd key={key}>{key}</kbd>
                  ))}
                </span>
                {does}
              </p>
            ))}
          </section>
        ))}
      </div>
    </Dialog>
  );
}
