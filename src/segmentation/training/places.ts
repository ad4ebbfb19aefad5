/**
 * Finds the task's structure in the label sequences. A "place" is a sub-task at one point of the task, so the paper's
 * 4 sub-tasks come out as its 11 states. Occurrences start apart if the few sub-tasks before them differ, and are then
 * merged greedily, keeping the structure of the highest Bayesian evidence (Stolcke and Omohundro 1993).
 */
import { range } from "../../numeric/statistics.ts";

const LONGEST_CONTEXT = 4;
/** Merging costs the fourth power of this, so tasks with more contexts start from shorter ones. */
const MOST_CONTEXTS = 64;
/** Of the Dirichlet prior on what follows a place. Small, because most places have one successor. */
const CONCENTRATION = 0.3;
const EDGE = -1;

/** Each occurrence's place, in the shape of `sequences`. Places are numbered in order of first appearance. */
export function findPlaces(sequences: number[][]): number[][] {
  const byContext = (length: number) =>
    numbered(sequences.map((labels) => labels.map((_, i) => labels.slice(Math.max(0, i - length), i + 1).join())));
  const start =
    range(LONGEST_CONTEXT + 1)
      .map(byContext)
      .findLast((places, length) => length === 0 || new Set(places.flat()).size <= MOST_CONTEXTS) ?? [];

  const labelOf: number[] = [];
  const counts = new Map<string, { from: number; to: number; count: number }>();
  for (const [r, places] of start.entries()) {
    for (const [i, to] of [...places, EDGE].entries()) {
      if (to !== EDGE) labelOf[to] = sequences[r][i];
      const from = places[i - 1] ?? EDGE;
      counts.set(`${from} ${to}`, { from, to, count: 1 + (counts.get(`${from} ${to}`)?.count ?? 0) });
    }
  }
  const moves = [...counts.values()];

  let groups = range(labelOf.length);
  let best = { groups, logEvidence: logEvidence(moves, groups) };
  for (;;) {
    const alive = [...new Set(groups)];
    const merges = alive.flatMap((a) =>
      alive
        .filter((b) => b > a && labelOf[a] === labelOf[b])
        .map((b) => groups.map((group) => (group === b ? a : group))),
    );
    if (merges.length === 0) return numbered(start.map((places) => places.map((place) => best.groups[place])));
    const next = merges
      .map((merged) => ({ groups: merged, logEvidence: logEvidence(moves, merged) }))
      .reduce((a, b) => (b.logEvidence > a.logEvidence ? b : a));
    groups = next.groups;
    if (next.logEvidence >= best.logEvidence) best = next;
  }
}

/** The log probability of the moves when each place's successors are drawn from a Dirichlet-multinomial. */
function logEvidence(moves: { from: number; to: number; count: number }[], groups: number[]): number {
  const share = CONCENTRATION / (new Set(groups).size + 1);
  const [edges, totals] = [new Map<number, number>(), new Map<number, number>()];
  for (const { from, to, count } of moves) {
    const source = groups[from] ?? EDGE;
    const edge = source * (groups.length + 1) + (groups[to] ?? EDGE);
    edges.set(edge, count + (edges.get(edge) ?? 0));
    totals.set(source, count + (totals.get(source) ?? 0));
  }
  let total = 0;
  for (const count of edges.values()) total += logRising(share, count);
  for (const count of totals.values()) total -= logRising(CONCENTRATION, count);
  return total;
}

/** log(x (x + 1) ... (x + n - 1)), by Stirling's series once n is large. */
function logRising(x: number, n: number): number {
  let product = 1;
  for (let i = 0; i < Math.min(n, 8); i++) product *= x + i;
  const stirling = (z: number) => (z - 0.5) * Math.log(z) - z + 1 / (12 * z);
  return Math.log(product) + (n > 8 ? stirling(x + n) - stirling(x + 8) : 0);
}

function numbered<Key>(sequences: Key[][]): number[][] {
  const numbers = new Map([...new Set(sequences.flat())].map((key, i) => [key, i]));
  return sequences.map((keys) => keys.map((key) => numbers.get(key) ?? 0));
}
