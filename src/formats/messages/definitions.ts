import type { parse } from "@foxglove/rosmsg";

export type MessageDefinition = ReturnType<typeof parse>[number];

/** The definition of `type`, then those that it uses. Nothing unless all of them are `known`. */
export function withParts(known: Record<string, MessageDefinition>, type: string): MessageDefinition[] | undefined {
  const needed = new Set([known[type]]);
  for (const each of needed)
    for (const field of each?.definitions ?? []) if (field.isComplex) needed.add(known[field.type]);
  return [...needed].every(Boolean) ? [...needed] : undefined;
}
