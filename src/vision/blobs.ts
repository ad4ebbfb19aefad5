import { extent } from "../numeric/statistics.ts";
import type { Pixel } from "./image.ts";
import { forEachRun, type Mask } from "./mask.ts";

/** Pixels of row `y`, from `start` up to but not including `end`. */
export interface Run {
  y: number;
  start: number;
  end: number;
}

/** Pixels that touch, by a side or a corner. */
export interface Blob {
  area: number;
  centre: Pixel;
  runs: Run[];
}

/** The connected parts of a mask, largest first: union-find over runs, so the cost follows the outline. */
export function findBlobs(mask: Mask): Blob[] {
  const runs: Run[] = [];
  const parents: number[] = [];
  const rootOf = (run: number) => {
    let root = run;
    while (parents[root] !== root) root = parents[root] = parents[parents[root]];
    return root;
  };
  let first = 0; // The earliest run that a later one could still touch.
  forEachRun(mask, (y, start, end) => {
    const index = runs.push({ y, start, end }) - 1;
    parents.push(index);
    while (runs[first].y < y - 1 || (runs[first].y < y && runs[first].end < start)) first++;
    for (let i = first; runs[i].y < y && runs[i].start <= end; i++) parents[rootOf(i)] = rootOf(index);
  });

  const groups = new Map<number, Run[]>();
  runs.forEach((run, i) => {
    const group = groups.get(rootOf(i));
    if (group) group.push(run);
    else groups.set(rootOf(i), [run]);
  });
  return Array.from(groups.values(), measure).sort((a, b) => b.area - a.area);
}

export function blobPixels({ runs }: Blob): Pixel[] {
  return runs.flatMap(({ y, start, end }) => Array.from({ length: end - start }, (_, i) => ({ x: start + i, y })));
}

/** Joins blobs whose boxes lie within `gapPixels` of each other, such as the halves of something behind a strut. */
export function joinBlobs(blobs: Blob[], gapPixels: number): Blob[] {
  const groups: { runs: Run[]; box: Box }[] = [];
  for (const { runs } of blobs) {
    const box = boxOf(runs);
    const near = groups.find(
      ({ box: other }) =>
        Math.max(box.left - other.right, other.left - box.right, box.top - other.bottom, other.top - box.bottom) <=
        gapPixels,
    );
    if (near) near.runs = near.runs.concat(runs);
    else groups.push({ runs, box });
  }
  return groups.map(({ runs }) => measure(runs));
}

type Box = Record<"left" | "right" | "top" | "bottom", number>;

function boxOf(runs: Run[]): Box {
  const [left, right] = extent(runs.flatMap(({ start, end }) => [start, end]));
  const [top, bottom] = extent(runs.map(({ y }) => y));
  return { left, right, top, bottom };
}

function measure(runs: Run[]): Blob {
  let [area, sumX, sumY] = [0, 0, 0];
  for (const { y, start, end } of runs) {
    area += end - start;
    sumX += ((end - start) * (start + end - 1)) / 2;
    sumY += (end - start) * y;
  }
  return { area, centre: { x: sumX / area, y: sumY / area }, runs };
}
