/** How the names of channels are compared. Tools spell one signal differently, and most put a topic before it. */
import { DockhandError } from "../errors.ts";

const SEPARATORS = /[./[\]]+/;

/** What a column or a topic of labels is called. */
export const LABEL_NAME = /^(labels?|sub[ _-]?tasks?)$/i;

/** Channels are matched by this, never by position. */
export function channelKey(name: string): string {
  return name.trim().toLowerCase();
}

/** "Time (s)", "frameIndex" and "header.stamp.sec" as lower-case words. */
export function wordsOf(name: string): string[] {
  return (
    name
      .replace(/([a-z])([A-Z])/g, "$1 $2")
      .toLowerCase()
      .match(/[\p{L}\d]+/gu) ?? []
  );
}

/** `/ft.force.x`, PlotJuggler's `/ft/force/x` and rostopic's `field.force.x` all end in the parts force and x. */
export function partsOf(name: string): string[] {
  return name
    .trim()
    .replace(/^field\./, "")
    .split(SEPARATORS)
    .filter(Boolean);
}

/** With a dot before each part. rostopic writes `data0` where others write `data.0` or `data[0]`. */
function pathOf(name: string): string {
  return `.${partsOf(name).join(".")}`.toLowerCase().replace(/(\p{L})(\d+)(?=\.|$)/gu, "$1.$2");
}

/** Whether `offered` is the `wanted` signal, with more or less of a prefix. A bare `x` is not taken for `force.x`. */
export function isSameSignal(wanted: string, offered: string): boolean {
  const [long, short] = [pathOf(wanted), pathOf(offered)];
  if (short.endsWith(long)) return true;
  if (!long.endsWith(short)) return false;
  return /\.\D.*\.\D/.test(short) || offered.startsWith("field.") || short === pathOf(wanted.replace(/^\/[^.]*/, ""));
}

/** For each wanted name, its place among those offered, or -1. `owner` names what offers them, in messages. */
export function matchNames(wanted: string[], offered: string[], owner: string): number[] {
  const exact = new Map(offered.map((name, place) => [channelKey(name), place]));
  const places = wanted.map((name) => exact.get(channelKey(name)) ?? -1);
  const free = [...offered.keys()].filter((place) => !places.includes(place));
  const refuse = (doubt: string) =>
    new DockhandError("missing-channel", `In ${owner}, ${doubt}. Say which with --rename OLD=NEW.`);
  for (const [w, name] of wanted.entries()) {
    if (places[w] >= 0) continue;
    const alike = free.filter((place) => isSameSignal(name, offered[place]));
    const spelt = alike.filter((place) => pathOf(offered[place]) === pathOf(name));
    const [place = -1, rival] = spelt.length > 0 ? spelt : alike;
    if (rival !== undefined) throw refuse(`"${name}" could be ${offered[place]} or ${offered[rival]}`);
    if (place >= 0 && places.includes(place))
      throw refuse(`"${offered[place]}" could be ${wanted[places.indexOf(place)]} or ${name}`);
    places[w] = place;
  }
  return places;
}

/** Tests for a pattern with * and ?: against a whole name, and against any run of its parts, such as its topic. */
export function globTests(pattern: string): [whole: (name: string) => boolean, part: (name: string) => boolean] {
  const source = (text: string) =>
    text
      .replace(/[\\^$.+()[\]{}|]/g, "\\$&")
      .replace(/\*+/g, ".*")
      .replaceAll("?", ".");
  const dotted = (name: string) => `.${partsOf(name).join(".").toLowerCase()}.`;
  const [whole, part] = [new RegExp(`^${source(channelKey(pattern))}$`), new RegExp(source(dotted(pattern)))];
  return [(name) => whole.test(channelKey(name)), (name) => part.test(dotted(name))];
}

/** Whether a name is one that `pattern` could choose, or the signal that it names. */
export function createWantedTest(pattern: string): (name: string) => boolean {
  const tests = globTests(pattern);
  return (name) => tests.some((test) => test(name)) || isSameSignal(pattern, name);
}

/** Applies pairs of old and new names. An old name may leave out the topic, or be only the topic. */
export function createRenamer(pairs: Record<string, string>): (name: string) => string {
  const entries = Object.entries(pairs);
  return (name) => {
    const key = channelKey(name);
    const exact = entries.find(([from]) => channelKey(from) === key);
    if (exact) return exact[1];
    for (const [from, to] of entries) {
      if (key.startsWith(channelKey(from)) && SEPARATORS.test(key[from.length])) return to + name.slice(from.length);
      if (pathOf(name).endsWith(pathOf(from))) return to;
    }
    return name;
  };
}
