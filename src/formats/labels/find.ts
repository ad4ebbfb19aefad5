/** Where a recording's labels are, when they are not in the recording itself. */
import { readdir } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { DockhandError } from "../../errors.ts";
import type { Recording } from "../../recording/recording.ts";
import { reading, readText, statOf } from "../files.ts";
import type { Part, Source } from "../reader.ts";
import { PROJECT_EXPORT, stemOf } from "../sources.ts";
import { parseSpans } from "./spans.ts";

export interface LabelFiles {
  /** The span file that comes before all other labels, whether or not it is there yet. */
  labelsPath: string;
  /** The file that holds the labels, if any. */
  path?: string;
  /** What the recording's own file is called, without its ending. */
  stem: string;
  /** Whether the file is meant for this recording alone. */
  isOwn: boolean;
}

/** For each part. `given` is a file or folder that the user named, in place of all the usual ones. */
export async function findLabels(source: Source, parts: Part[], given?: string): Promise<LabelFiles[]> {
  const isGivenFolder = given !== undefined && (await statOf(given))?.isDirectory();
  const homes = await homesOf(source);
  const folders = given === undefined ? homes : isGivenFolder ? [given] : [];
  const shared = given !== undefined && !isGivenFolder ? given : await findExport(folders[0]);
  const stemFor = (name: string) => (source.dataset ? "episode" : stemOf(source.path)) + name.slice(source.name.length);
  const ownFile = (stem: string) => {
    const endings = [".labels.csv", ".labels.txt", ".labels.json", ...(isGivenFolder ? [".csv", ".txt"] : [])];
    const transcriptions = given === undefined && /\.txt$/i.test(source.path) ? ["..", "../..", "../../.."] : [];
    return firstThere(
      [
        ...endings.flatMap((ending) => folders.map((folder) => join(folder, stem + ending))),
        ...transcriptions.map((way) => join(source.path, way, "transcriptions", `${stem}.txt`)),
      ].filter((path) => join(path) !== join(source.path)),
    );
  };
  const forAll = parts.length > 1 && !source.dataset && (await ownFile(stemFor(source.name)));
  if (forAll) {
    const cause = `${source.path} holds ${parts.length} recordings, so ${basename(forAll)} cannot label it`;
    throw new DockhandError("bad-labels", `${cause}. Give each its own, such as ${stemFor(parts[0].name)}.labels.csv.`);
  }
  return Promise.all(
    parts.map(async ({ name }) => {
      const stem = stemFor(name);
      const own = await ownFile(stem);
      const labelsPath = own?.endsWith(".labels.csv") ? own : join(homes[0], `${stem}.labels.csv`);
      return { labelsPath, path: own ?? shared, stem, isOwn: own !== undefined };
    }),
  );
}

export async function withLabels(recording: Recording, { path, stem, isOwn }: LabelFiles): Promise<Recording> {
  if (path === undefined) return recording;
  const text = /\.json$/i.test(path) || PROJECT_EXPORT.test(basename(path)) ? undefined : await readText(path);
  const spans =
    text === undefined || text.includes('""timeserieslabels""')
      ? await (await import("./label-studio.ts")).readExport(path, isOwn ? undefined : stem, recording)
      : parseSpans(text, path, recording);
  if (!spans) return recording;
  const repairs = recording.spans.length > 0 ? [`labels taken from ${basename(path)}, not those in the recording`] : [];
  return { ...recording, spans, repairs: [...recording.repairs, ...repairs] };
}

/** The folders that a source's span files may be in. New ones go in the first. */
async function homesOf({ path, dataset, format, isNamed }: Source): Promise<string[]> {
  if (dataset) return [join(dataset, "labels"), dataset, dirname(path)];
  if (format !== "log" || !(await statOf(path))?.isDirectory()) return [dirname(path)];
  return isNamed ? [path, join(path, "..")] : [join(path, ".."), path];
}

/** Listing a folder again for each of its files would take time by the square of their number. */
let listed: { key: string; exports: string[] } | undefined;

async function findExport(folder: string): Promise<string | undefined> {
  const stats = await statOf(folder);
  if (!stats) return undefined;
  const key = `${folder}\n${stats.ino}\n${stats.mtimeMs}`;
  if (listed?.key !== key)
    listed = {
      key,
      exports: (await reading(folder, () => readdir(folder))).filter((name) => PROJECT_EXPORT.test(name)),
    };
  const [name, rival] = listed.exports;
  if (rival)
    throw new DockhandError(
      "bad-labels",
      `${folder} has two Label Studio exports, ${name} and ${rival}. Choose one with --labels.`,
    );
  return name && join(folder, name);
}

async function firstThere(paths: string[]): Promise<string | undefined> {
  const stats = await Promise.all(paths.map(statOf));
  return paths.find((_, i) => stats[i]);
}
