import { availableParallelism } from "node:os";
import { InvalidArgumentError, Option } from "commander";

/** An option's parser for a number that passes `accepts`; `wanted` says in words what does. */
export function numberArgument(wanted: string, accepts: (value: number) => boolean): (text: string) => number {
  return (text) => {
    const value = text.trim() === "" ? Number.NaN : Number(text);
    if (!Number.isFinite(value) || !accepts(value)) throw new InvalidArgumentError(`It must be ${wanted}.`);
    return value;
  };
}

export function wholeNumber(least: number, most: number): (text: string) => number {
  return numberArgument(
    `a whole number from ${least} to ${most}`,
    (n) => Number.isInteger(n) && n >= least && n <= most,
  );
}

export const rosOption = () =>
  new Option("--ros <url>", "ws://HOST:9090 for rosbridge (ROS 2 or 1), or http://HOST:11311 for a ROS 1 master");

export const seedArgument = wholeNumber(0, 2 ** 32 - 1);

export function list(text: string, earlier: string[] = []): string[] {
  const items = text.split(",").map((item) => item.trim());
  if (items.includes("")) throw new InvalidArgumentError("It must be names with commas between them.");
  return [...earlier, ...items];
}

export function renames(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const pairs = list(text).map((pair) => pair.split("=").map((name) => name.trim()));
  if (pairs.some((pair) => pair.length !== 2 || pair.includes("")))
    throw new InvalidArgumentError("It must be OLD=NEW.");
  return { ...earlier, ...Object.fromEntries(pairs) };
}

export function threadsOption(): Option {
  return new Option("--threads <count>", "how many cores to use")
    .argParser(wholeNumber(1, 256))
    .default(availableParallelism());
}
