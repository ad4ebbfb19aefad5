import { useRef } from "preact/hooks";
import { bearingOf, DEGREE, type Point, type Pose } from "../../../docking/geometry.ts";
import { clamp } from "../../../numeric/statistics.ts";
import { phaseColour } from "../../../report/docking/mission.ts";
import type { Footprint, Shape } from "../../../simulation/office/shapes.ts";
import type { Layout, Scene } from "../../protocol.ts";
import type { Events, Mission } from "./mission.ts";

interface Props {
  scene: Scene;
  layout: Layout;
  mission?: Mission;
  onChange: (layout: Layout) => void;
}

const placed = ({ x, y, heading }: Pose) => `translate(${x} ${y}) rotate(${heading / DEGREE})`;
const pointsOf = (points: Point[]) => points.map(({ x, y }) => `${x},${y}`).join(" ");

function Box({ shape, radius = 0.02 }: { shape: Footprint & Partial<Shape>; radius?: number }) {
  const { length, width, colour } = shape;
  const fill = colour && `rgb(${colour.join(" ")})`;
  return (
    <rect
      transform={placed(shape)}
      x={-length / 2}
      y={-width / 2}
      width={length}
      height={width}
      rx={radius}
      fill={fill}
    />
  );
}

function Robot({ pose, body }: { pose: Pose; body: Scene["body"] }) {
  return (
    <>
      <Box shape={{ ...pose, ...body }} radius={0.1} />
      <path transform={placed(pose)} d="M0.02 -0.11L0.15 0L0.02 0.11" />
    </>
  );
}

/** The office from above, in metres with y up. The robot's start and the furniture can be dragged. */
export function Room({ scene: { office, body }, layout, mission, onChange }: Props) {
  const floor = useRef<SVGGElement>(null);
  const { start, furniture } = layout;
  const grip = useRef<Point>({ x: 0, y: 0 });
  const pointAt = ({ clientX, clientY }: PointerEvent) =>
    new DOMPoint(clientX, clientY).matrixTransform(floor.current?.getScreenCTM()?.inverse());
  const draggable = (from: Point, moved: (to: Point) => Partial<Layout>) => ({
    onPointerDown(event: PointerEvent) {
      const { x, y } = pointAt(event);
      grip.current = { x: from.x - x, y: from.y - y };
      (event.currentTarget as Element).setPointerCapture(event.pointerId);
    },
    onPointerMove(event: PointerEvent) {
      if (!(event.currentTarget as Element).hasPointerCapture(event.pointerId)) return;
      const { x, y } = pointAt(event);
      const to = { x: clamp(x + grip.current.x, 0, office.length), y: clamp(y + grip.current.y, 0, office.width) };
      onChange({ ...layout, ...moved(to) });
    },
  });
  const nose = { x: start.x + 0.48 * Math.cos(start.heading), y: start.y + 0.48 * Math.sin(start.heading) };
  const turned = (to: Point) => ({ start: { ...start, heading: bearingOf({ x: to.x - start.x, y: to.y - start.y }) } });
  return (
    <svg
      class="room"
      viewBox={`-0.1 -0.1 ${office.length + 0.2} ${office.width + 0.2}`}
      role="img"
      aria-label="The room from above"
    >
      <g ref={floor} transform={`translate(0 ${office.width}) scale(1 -1)`}>
        <pattern id="metres" width="1" height="1" patternUnits="userSpaceOnUse">
          <path d="M1 0H0V1" />
        </pattern>
        <rect class="floor" width={office.length} height={office.width} />
        <rect class="walls" width={office.length} height={office.width} />
        <Box shape={office.table[0]} />
        <Box shape={{ ...office.landmark, length: 0.06 }} />
        <Box shape={office.orange} radius={0.1} />
        {office.walk && (
          <polyline class="walk" points={pointsOf(office.walk)}>
            <title>A person walks to and fro here</title>
          </polyline>
        )}
        {office.furniture.map((parts, i) => (
          <g
            key={parts}
            class="piece"
            transform={`translate(${furniture[i].x - parts[0].x} ${furniture[i].y - parts[0].y})`}
            {...draggable(furniture[i], (to) => ({ furniture: furniture.with(i, to) }))}
          >
            {parts.map((part) => (
              <Box key={part} shape={part} />
            ))}
          </g>
        ))}
        <g
          class={`robot start ${mission ? "left" : ""}`}
          {...draggable(start, (to) => ({ start: { ...start, ...to } }))}
        >
          <Robot pose={start} body={body} />
        </g>
        <circle class="nose" cx={nose.x} cy={nose.y} r="0.07" {...draggable(nose, turned)}>
          <title>Drag to turn the robot</title>
        </circle>
        {mission && <Journey mission={mission} body={body} />}
      </g>
    </svg>
  );
}

/** Runs of steps in one phase. Each starts with the last step of the one before. */
export function stretchesOf(steps: Events<"step">) {
  const starts = steps.flatMap(({ phase }, i) => (phase === steps[i - 1]?.phase ? [] : i));
  return starts.map((start, k) => ({
    phase: steps[start].phase,
    steps: steps.slice(Math.max(start - 1, 0), starts[k + 1]),
  }));
}

function Journey({ mission, body }: { mission: Mission; body: Scene["body"] }) {
  const now = mission.past.value.at(-1);
  return (
    <g class="journey">
      {stretchesOf(mission.past.value).map(({ phase, steps }) => (
        <polyline
          key={phase + steps[0].seconds}
          stroke={phaseColour(phase)}
          points={pointsOf(steps.map(({ pose }) => pose))}
        />
      ))}
      {now && (
        <g class="robot">
          <Robot pose={now.pose} body={body} />
        </g>
      )}
    </g>
  );
}
