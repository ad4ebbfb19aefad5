/** Puts the named values of a stream into a model's order. A stream's names become known only as they come. */
import { DockhandError } from "../errors.ts";
import { createRenamer, matchNames } from "./names.ts";

const MOST = { names: 20_000, listed: 40 };

export class Slots {
  private readonly wanted: string[];
  private readonly renamed: (name: string) => string;
  private readonly owner: string;
  /** Each name seen so far, with its place among those wanted, or -1. */
  private readonly places = new Map<string, number>();

  /** `owner` names the stream in messages. */
  constructor(wanted: string[], rename: Record<string, string>, owner: string) {
    this.wanted = wanted;
    this.renamed = createRenamer(rename);
    this.owner = owner;
  }

  get missing(): string[] {
    const found = new Set(this.places.values());
    return this.wanted.filter((_, place) => !found.has(place));
  }

  /** The place of each name, or -1. Names that come together are matched together. */
  placesOf(names: string[]): number[] {
    if (!names.every((name) => this.places.has(name))) this.learn(names);
    return names.map((name) => this.places.get(name) ?? -1);
  }

  requireAll(): void {
    const [name] = this.missing;
    if (name === undefined) return;
    const offered = [...this.places.keys()];
    throw new DockhandError(
      "missing-channel",
      `${this.owner} has no channel "${name}", which the model was trained on. It has: ` +
        `${offered.slice(0, MOST.listed).join(", ") || "none"}${offered.length > MOST.listed ? " and more" : ""}.\n` +
        `Map one with --rename OTHER=${name}.`,
    );
  }

  private learn(names: string[]): void {
    const offered = [...new Set([...this.places.keys(), ...names])];
    if (offered.length > MOST.names)
      throw new DockhandError("too-large", `${this.owner} has more than ${MOST.names} different fields.`);
    const matches = matchNames(this.wanted, offered.map(this.renamed), this.owner);
    for (const [i, name] of offered.entries()) this.places.set(name, matches.indexOf(i));
  }
}
