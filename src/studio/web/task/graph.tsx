import { Graph, layout } from "@dagrejs/dagre";
import type { Point } from "../../../docking/geometry.ts";
import { sum } from "../../../numeric/statistics.ts";
import { seconds } from "../../../report/segmentation/tables.ts";
import type { Task } from "../../protocol.ts";
import { colourOf } from "../state/labels.ts";
import { inkOn } from "../timeline/lanes.tsx";

const MOST_LETTERS = 24;
const shortened = (text: string) => (text.length > MOST_LETTERS ? `${text.slice(0, MOST_LETTERS - 1)}…` : text);

/** A curve that rounds off each corner of the route. */
function curve(points: Point[]): string {
  const bends = points.slice(1, -1).map(({ x, y }, i) => {
    const next = points[i + 2];
    return `Q${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}`;
  });
  const [first, last] = [points[0], points[points.length - 1]];
  return `M${first.x} ${first.y}${bends.join("")}L${last.x} ${last.y}`;
}

/** Each sub-task at each place of the task, and how often the demonstrations went each way. */
export function TaskGraph({ task: { places, labels } }: { task: Task }) {
  const graph = new Graph();
  graph.setGraph({ rankdir: "LR", nodesep: 26, ranksep: 34, marginx: 6, marginy: 10 });
  for (const end of ["start", "end"]) graph.setNode(end, { width: 14, height: 14 });
  const link = (from: string, ways: { to: string; count: number }[]) => {
    const total = sum(ways.map(({ count }) => count));
    for (const { to, count } of ways.filter((way) => way.count > 0))
      graph.setEdge(from, to, {
        share: count / total,
        weight: count,
        width: count < total ? 28 : 0,
        height: 14,
        labelpos: "c",
      });
  };
  link(
    "start",
    places.map(({ starts }, p) => ({ to: String(p), count: starts })),
  );
  for (const [p, { label, next, ends }] of places.entries()) {
    graph.setNode(String(p), { width: 28 + 7.4 * Math.max(shortened(labels[label]).length, 6), height: 46 });
    link(String(p), [...next.map(({ place, count }) => ({ to: String(place), count })), { to: "end", count: ends }]);
  }
  layout(graph);
  const { width = 0, height = 0 } = graph.graph();
  return (
    <div class="scrolls">
      <svg
        class="graph"
        viewBox={`0 0 ${width} ${height}`}
        style={{ maxWidth: `${1.15 * width}px`, minWidth: `${0.7 * width}px` }}
        role="img"
        aria-label="The task as a graph"
      >
        <marker
          id="arrow"
          viewBox="0 0 8 8"
          refX="8"
          refY="4"
          markerWidth="8"
          markerHeight="8"
          markerUnits="userSpaceOnUse"
          orient="auto"
        >
          <path d="M0 0L8 4L0 8z" />
        </marker>
        {graph.edges().map((edge) => {
          const { points, share, x, y } = graph.edge(edge);
          return (
            <g key={`${edge.v} ${edge.w}`} class="way">
              <path d={curve(points)} stroke-width={1 + share} marker-end="url(#arrow)" />
              {share < 1 && (
                <text x={x} y={y + 4}>
                  {Math.round(100 * share)}%
                </text>
              )}
            </g>
          );
        })}
        {["start", "end"].map((end) => (
          <circle key={end} class={end} cx={graph.node(end).x} cy={graph.node(end).y} r="6">
            <title>{end}</title>
          </circle>
        ))}
        {places.map((place, p) => {
          const [node, label] = [graph.node(String(p)), labels[place.label]];
          return (
            <g
              key={node}
              class="place"
              transform={`translate(${node.x} ${node.y})`}
              style={{ color: inkOn(colourOf(label)) }}
            >
              <title>{label}</title>
              <rect
                x={-node.width / 2}
                y={-node.height / 2}
                width={node.width}
                height={node.height}
                rx="8"
                fill={colourOf(label)}
              />
              <text y="-3" class="name">
                {shortened(label)}
              </text>
              <text y="13">{seconds(place.seconds)}</text>
            </g>
          );
        })}
      </svg>
    </div>
  );
}
