/** The task as the labels show it, and the HMMs that are built from that. */
import { DockhandError } from "../../errors.ts";
import type { Transition } from "../../hmm/model.ts";
import { ergodic, parallelPaths } from "../../hmm/topologies.ts";
import { clamp, deviation, mean, median, range, sum } from "../../numeric/statistics.ts";
import { runsOf } from "../metrics.ts";
import type { Labeller, Place } from "../model.ts";
import type { Settings } from "../settings.ts";
import { UNLABELLED } from "./demonstrations.ts";
import { findPlaces } from "./places.ts";

export interface Visit {
  label: number;
  place: number;
  frames: number;
}

/** One demonstration's way through the task. `trailing` counts the unlabelled frames after it. */
export interface Route {
  visits: Visit[];
  trailing: number;
}

export function findRoutes(labelled: Int32Array[]): Route[] {
  const runs = labelled.map((labels) => runsOf(labels.filter((label) => label !== UNLABELLED)));
  const places = findPlaces(runs.map((each) => each.map(({ value }) => value)));
  return labelled.map((labels, r) => ({
    visits: runs[r].map(({ value, start, end }, i) => ({ label: value, place: places[r][i], frames: end - start })),
    trailing: labels.length - 1 - labels.findLastIndex((label) => label !== UNLABELLED),
  }));
}

function visitsByPlace(routes: Route[]): Visit[][] {
  const groups: Visit[][] = [];
  for (const visit of routes.flatMap(({ visits }) => visits)) {
    groups[visit.place] ??= [];
    groups[visit.place].push(visit);
  }
  return groups;
}

export function describePlaces(routes: Route[], frameSeconds: number): Place[] {
  const moves = routes.flatMap(({ visits }) => visits.slice(1).map((visit, i) => [visits[i].place, visit.place]));
  return visitsByPlace(routes).map((visits, place) => {
    const targets = moves.filter(([from]) => from === place).map(([, to]) => to);
    return {
      label: visits[0].label,
      seconds: frameSeconds * median(visits.map(({ frames }) => frames)),
      starts: routes.filter((route) => route.visits[0].place === place).length,
      ends: routes.filter((route) => route.visits.at(-1)?.place === place).length,
      next: [...new Set(targets)]
        .map((to) => ({ place: to, count: targets.filter((each) => each === to).length }))
        .sort((a, b) => b.count - a.count),
    };
  });
}

export function hasCycles(places: Place[]): boolean {
  const reached = (from: number, seen = new Set<number>()): Set<number> => {
    for (const { place } of places[from].next) if (!seen.has(place)) reached(place, seen.add(place));
    return seen;
  };
  return places.some((_, place) => reached(place).has(place));
}

const MOST_PARALLEL_STATES = 400;

/** One of the paper's shapes, with a state for each sub-task in the label sequences, ready for Baum-Welch. */
export function paperHmm(routes: Route[], labelCount: number, wanted: Settings["topology"]) {
  const paths = [
    ...new Map(
      routes.map(({ visits }) => visits.map(({ label }) => label)).map((path) => [path.join(), path]),
    ).values(),
  ];
  const tree = sum(paths.map(({ length }) => length)) <= MOST_PARALLEL_STATES ? parallelPaths(paths) : undefined;
  const isOneOrder = paths.some(({ length }) => length === tree?.start.length);
  const hasRepeats = paths.some((path) => path.some((_, i) => range(9).some((n) => n > 1 && repeats(path, i, n))));
  const topology =
    wanted !== "plainest" ? wanted : !tree || hasRepeats ? "ergodic" : isOneOrder ? "left-right" : "parallel";
  const hmm = topology === "ergodic" ? ergodic(range(labelCount)) : tree;
  if (hmm && (topology !== "left-right" || isOneOrder)) return { topology, hmm };
  throw new DockhandError(
    "bad-labels",
    `The sub-tasks come in too many orders (${paths.length}) for a ${topology} HMM. Try another --topology.`,
  );
}

function repeats(path: number[], start: number, length: number): boolean {
  return start + 2 * length <= path.length && range(length).every((k) => path[start + k] === path[start + length + k]);
}

/** Counts added for what no demonstration did: a step back, a move seen only at another place, any move, and running on at the end. */
const UNSEEN = { back: 0.05, elsewhere: 0.02, move: 0.003, overrun: 0.01 };
/** The chances of starting and of stopping part-way, and at each frame of being somewhere else altogether. */
const PART_WAY = { start: 0.005, end: 0.0005, jump: 1e-7 };
/** What is assumed of the log of a duration and of a run's tempo, until the demonstrations say otherwise. */
const PRIOR_DEVIATION = { duration: 0.5, tempo: 0.45 };
const STATES_PER_PLACE = { least: 3, most: 10 };

/**
 * Each place is a chain of states that share its SVM, which gives it a negative binomial duration with the mean and
 * roughly the spread that were seen (Russell and Cook 1987). With `hasTempos`, there are five copies of the whole
 * task from fast to slow, since a run that is slow in one step tends to be slow in all.
 */
export function learnedHmm(routes: Route[], labelCount: number, hasTempos: boolean): Labeller["hmm"] {
  const places = describePlaces(routes, 1);
  const means = visitsByPlace(routes).map((visits) => mean(visits.map(({ frames }) => frames)));
  const paces = routes.map(({ visits }) =>
    hasTempos ? sum(visits.map(({ frames }) => frames)) / sum(visits.map(({ place }) => means[place])) : 1,
  );
  const steady = visitsByPlace(
    routes.map((route, r) => ({
      ...route,
      visits: route.visits.map((visit) => ({ ...visit, frames: visit.frames / paces[r] })),
    })),
  );
  const spread = Math.sqrt(logVariance(paces, PRIOR_DEVIATION.tempo));
  const tempos = (hasTempos ? [-2, -1, 0, 1, 2] : [0]).map((deviations) => Math.exp(deviations * spread));
  const seen = new Set(places.flatMap(({ label, next }) => next.map(({ place }) => `${label} ${places[place].label}`)));

  const [labels, emits, start, end]: number[][] = [[], [], [], []];
  const transitions: Transition[] = [];
  const addState = (label: number, leave: number, starts: number, ends: number, column = label) => {
    transitions.push({ from: emits.length, to: emits.length, probability: 1 - leave });
    start.push(starts);
    end.push(ends);
    emits.push(column);
    return labels.push(label) - 1;
  };
  for (const tempo of tempos) {
    const chains = places.map(({ label, starts, ends }, p) => {
      const durations = steady[p].map(({ frames }) => frames * tempo);
      const wanted = clamp(
        Math.round(1.5 / (logVariance(durations, PRIOR_DEVIATION.duration) + 1 / mean(durations))),
        STATES_PER_PLACE.least,
        STATES_PER_PLACE.most,
      );
      const count = Math.max(1, Math.min(wanted, Math.floor(mean(durations) / 1.5)));
      const leave = Math.min(0.9, count / mean(durations));
      const states = range(count).map((k) =>
        addState(
          label,
          leave,
          (k === 0 ? starts / routes.length : 0) + PART_WAY.start / places.length / count,
          (k === count - 1 ? (leave * ends) / durations.length : 0) + PART_WAY.end,
        ),
      );
      for (const to of states.slice(1)) transitions.push({ from: to - 1, to, probability: leave });
      return { first: states[0], last: states[count - 1], leave };
    });
    for (const [p, { label, next, ends }] of places.entries()) {
      const counts = places.map((other, q) => {
        const isBack = other.next.some(({ place }) => place === p);
        const unseen =
          UNSEEN.move + (isBack ? UNSEEN.back : 0) + (seen.has(`${label} ${other.label}`) ? UNSEEN.elsewhere : 0);
        return other.label === label ? 0 : unseen + (next.find(({ place }) => place === q)?.count ?? 0);
      });
      const move = (to: number, count: number) =>
        count > 0 &&
        transitions.push({
          from: chains[p].last,
          to,
          probability: (chains[p].leave * count) / (sum(counts) + ends + UNSEEN.overrun),
        });
      for (const [q, count] of counts.entries()) move(chains[q].first, count);
      if (ends === 0) continue;
      // Recordings may run on after the task. That has a state of its own, so that the last sub-task keeps its duration.
      const tails = routes
        .filter(({ visits, trailing }) => visits.at(-1)?.place === p && trailing > 2)
        .map(({ trailing }) => trailing);
      const leave = 1 / (mean(tails) || 10 * median(means) + 1);
      // If most demonstrations run on unlabelled from here, no SVM knows that part.
      move(
        addState(label, leave, 0, leave, tails.length > steady[p].length / 2 ? labelCount : label),
        tails.length + UNSEEN.overrun,
      );
    }
  }
  const total = sum(start);
  return { start: start.map((weight) => weight / total), end, transitions, emits, labels, jump: PART_WAY.jump };
}

function logVariance(values: number[], priorDeviation: number): number {
  return (values.length * deviation(values.map(Math.log)) ** 2 + 2 * priorDeviation ** 2) / (values.length + 1);
}
