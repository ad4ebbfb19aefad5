/** Saves edits to the span files that the command line reads. */
import { DockhandError } from "../../errors.ts";
import { readText, writeAtomically } from "../../formats/files.ts";
import { formatSpans, parseSpans } from "../../formats/labels/spans.ts";
import type { Recording, Span } from "../../recording/recording.ts";
import { areSame, merge } from "../edits.ts";
import type { Edit, Saved } from "../protocol.ts";
import type { Catalogue } from "./catalogue.ts";
import { type Folder, keepReplaced, stampOf } from "./folder.ts";

/** Merges the edit into what is on disk, so that neither another tab's work nor an editor's is lost. */
export async function saveEdit(folder: Folder, catalogue: Catalogue, { name, before, after }: Edit): Promise<Saved> {
  const { labelsPath, labelsStamp, outline, summary } = catalogue.item(name);
  if (!outline) throw new DockhandError("bad-recording", summary.error ?? `${name} cannot be read.`);
  const stamp = await stampOf(labelsPath);
  const hasChanged = stamp !== "" && stamp !== labelsStamp;
  const current = hasChanged
    ? parseSpans(await readText(labelsPath), labelsPath, await catalogue.recording(name))
    : summary.spans;
  // Times are compared as the file holds them, or rounding would leave slivers.
  const stored = (spans: Span[]) => parseSpans(spanFile(spans, outline), labelsPath, outline);
  const held = stored(current);
  const { spans, hasClash } = merge(stored(before), stored(after), held);

  let backup: string | undefined;
  if (!areSame(spans, held)) {
    // A file that someone else wrote may hold more than its spans, such as a column of remarks.
    const own = spanFile(held, outline);
    const old = stamp ? await readText(labelsPath) : own;
    const copy = hasClash || old !== own ? await keepReplaced(folder, labelsPath, old) : undefined;
    if (hasClash) backup = copy;
    await writeAtomically(labelsPath, spanFile(spans, outline));
  }
  const written = await stampOf(labelsPath);
  const item = catalogue.item(name);
  item.labelsStamp = written;
  catalogue.update(item, { spans });
  return { summary: item.summary, backup };
}

/** In the recording's own time unit, unless the first few milliseconds alone would read back as seconds. */
function spanFile(spans: Span[], outline: Recording): string {
  const isEarly = outline.clock.originNanoseconds === 0n && /^[mun]s$/.test(outline.clock.unit);
  const text = formatSpans(spans, outline.clock);
  if (!isEarly || readsBack(text, spans, outline)) return text;
  return formatSpans(spans, { originNanoseconds: 0n, unit: "s" });
}

function readsBack(text: string, spans: Span[], outline: Recording): boolean {
  try {
    return parseSpans(text, "", outline).every(({ end }, i) => Math.abs(end - spans[i].end) < 1e-6);
  } catch {
    return false;
  }
}
