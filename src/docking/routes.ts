// The cheapest way from the robot to every place around it: Dijkstra's algorithm on a grid, with a queue of buckets.
// Floor that has not been seen counts as free, since the robot will see it before it gets there.
import type { Point } from "./geometry.ts";
import { CELL_METRES } from "./surroundings.ts";

export const SIDE = 128;
const MIDDLE = (SIDE / 2) * (SIDE + 1);
/** Beyond the radius that it needs, the robot likes this much more room, and pays to go without. */
const COMFORT_METRES = 0.3;
/** A robot that is already too near something may take this long a way out. */
const ESCAPE_METRES = 0.45;
const NEIGHBOURS = [1, -1, SIDE, -SIDE, SIDE + 1, SIDE - 1, 1 - SIDE, -1 - SIDE];
const STRAIGHT = 5;
const DIAGONAL = 7;

export interface Routes {
  /** The cells that can be reached, nearest first. */
  reached: number[];
  placeOf(cell: number): Point;
  /** In metres, with tight places counted as longer. */
  costOf(cell: number): number;
  /** From the cell to the nearest obstacle, less the robot's radius, up to a limit. */
  roomAt(cell: number): number;
  pathTo(cell: number): Point[];
}

export function findRoutes(from: Point, obstacles: Iterable<Point>, radiusMetres: number): Routes {
  const [left, bottom] = [from.x, from.y].map((metres) => Math.round(metres / CELL_METRES) - SIDE / 2);
  const reach = (radiusMetres + COMFORT_METRES) / CELL_METRES;
  const squares = new Float32Array(SIDE * SIDE).fill(reach * reach);
  for (const { x, y } of obstacles) {
    const [u, v] = [x / CELL_METRES - left, y / CELL_METRES - bottom];
    const [first, last] = [Math.max(Math.ceil(u - reach), 0), Math.min(u + reach, SIDE - 1)];
    for (let row = Math.max(Math.ceil(v - reach), 0); row <= v + reach && row < SIDE; row++) {
      for (let column = first; column <= last; column++) {
        const square = (column - u) * (column - u) + (row - v) * (row - v);
        if (square < squares[row * SIDE + column]) squares[row * SIDE + column] = square;
      }
    }
  }
  const roomAt = (cell: number) => Math.sqrt(squares[cell]) * CELL_METRES - radiusMetres;
  const placeOf = (cell: number) => ({
    x: (left + (cell % SIDE)) * CELL_METRES,
    y: (bottom + Math.floor(cell / SIDE)) * CELL_METRES,
  });

  const costs = new Int32Array(SIDE * SIDE).fill(2 ** 30);
  const parents = new Int32Array(SIDE * SIDE);
  const buckets: number[][] = [[MIDDLE]];
  const reached: number[] = [];
  costs[MIDDLE] = 0;
  for (let cost = 0; cost < buckets.length; cost++) {
    for (const cell of buckets[cost] ?? []) {
      const column = cell % SIDE;
      const row = (cell - column) / SIDE;
      if (costs[cell] < cost || column === 0 || row === 0 || column === SIDE - 1 || row === SIDE - 1) continue;
      reached.push(cell);
      const mayEscape = (column - SIDE / 2) ** 2 + (row - SIDE / 2) ** 2 < (ESCAPE_METRES / CELL_METRES) ** 2;
      for (let i = 0; i < NEIGHBOURS.length; i++) {
        const next = cell + NEIGHBOURS[i];
        if (costs[next] <= cost) continue;
        const room = roomAt(next);
        if (room < 0 && !(mayEscape && squares[next] >= squares[cell])) continue;
        const total = cost + Math.round((i < 4 ? STRAIGHT : DIAGONAL) * (1 + 4 * (1 - room / COMFORT_METRES) ** 2));
        if (total >= costs[next]) continue;
        costs[next] = total;
        parents[next] = cell;
        buckets[total] ??= [];
        buckets[total].push(next);
      }
    }
  }
  return {
    reached,
    placeOf,
    roomAt,
    costOf: (cell) => (costs[cell] * CELL_METRES) / STRAIGHT,
    pathTo(cell) {
      const path = [placeOf(cell)];
      for (let at = cell; at !== MIDDLE; at = parents[at]) path.push(placeOf(parents[at]));
      return path.reverse();
    },
  };
}

/** The cell with the highest score, if any has one above minus infinity. */
export function bestCell({ reached }: Routes, scoreOf: (cell: number) => number): number | undefined {
  let best: number | undefined;
  let highest = -Infinity;
  for (const cell of reached) {
    const score = scoreOf(cell);
    if (score > highest) [best, highest] = [cell, score];
  }
  return best;
}
