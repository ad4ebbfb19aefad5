import { fromFrame, type Pose } from "../../docking/geometry.ts";
import { type RobotSettings, swingMetres } from "../../docking/settings.ts";
import { DockhandError } from "../../errors.ts";
import type { Random } from "../../numeric/random.ts";
import type { Colour } from "../../vision/image.ts";
import { distanceTo, type Footprint, overlap, type Shape } from "./shapes.ts";

/** A room from (0, 0) to (length, width), in metres. This is the truth, which no robot's code may read. */
export interface Office {
  length: number;
  width: number;
  carpet: Colour;
  /** The direction in which the light grows. */
  lightHeading: number;
  walls: Shape[];
  /** The parts of each piece. The first part covers the floor that the piece takes up. */
  furniture: Shape[][];
  /** The top comes first. Its heading is that of a docked robot. */
  table: Shape[];
  landmark: Shape;
  orange: Shape;
  /** Where the robot has the orange between its fingers and is square to the table. */
  dock: Pose;
  start: Pose;
}

const ROOM_METRES = [4, 6] as const;
const PIECES = [4, 7] as const;
const TABLE = { length: 0.7, width: 1.2 };
/** Floor that is kept free of furniture around the table's front, as it would be around a real dock. */
const APRON = { length: 1.2, width: 2.4 };

const CARPETS: Colour[] = [
  [70, 95, 140],
  [75, 120, 95],
  [105, 110, 125],
  [60, 110, 125],
  [110, 90, 130],
];
const FINISHES: Colour[] = [
  [225, 220, 205],
  [35, 35, 40],
  [125, 85, 55],
  [200, 180, 135],
  [190, 195, 90],
  [215, 215, 225],
];
const BEECH: Colour = [205, 175, 135];
const STEEL: Colour = [30, 30, 32];

/** A random office. The table stands against a wall, and the robot starts with the landmark beyond its range. */
export function randomOffice(settings: RobotSettings, random: Random): Office {
  for (let attempt = 0; attempt < 1000; attempt++) {
    const office = furnish(settings, random);
    if (office) return office;
  }
  throw new DockhandError(
    "bad-option",
    `No simulated office, ${ROOM_METRES[1]} m across at most, lets this robot start out of the landmark's range. ` +
      "Lower omni.rangeMetres.",
  );
}

export function solidsOf({ walls, furniture, table, landmark }: Office): Shape[] {
  return [...walls, ...furniture.flat(), ...table, landmark];
}

function furnish(settings: RobotSettings, random: Random): Office | undefined {
  const [length, width] = [random.uniform(...ROOM_METRES), random.uniform(...ROOM_METRES)];
  const pick = <T>(choices: T[]) => choices[random.integer(choices.length)];
  const anywhere = () => ({
    x: random.uniform(0, length),
    y: random.uniform(0, width),
    heading: random.uniform(-Math.PI, Math.PI),
  });
  // Each faces out of the room, from the middle of a wall.
  const sides = [
    { x: length, y: width / 2, heading: 0, span: width },
    { x: length / 2, y: width, heading: Math.PI / 2, span: length },
    { x: 0, y: width / 2, heading: Math.PI, span: width },
    { x: length / 2, y: 0, heading: -Math.PI / 2, span: length },
  ];
  const byWall = (depth: number, breadth: number) => {
    const side = pick(sides);
    return fromFrame(side, { x: -depth / 2 - 0.02, y: (random.uniform(-1, 1) * (side.span - breadth)) / 2 });
  };
  const walls = sides.map((side) => part(side, [0.05, 0], [0.1, side.span + 0.2], [0, 2.5], [228, 222, 208]));

  const tablePose = byWall(TABLE.length, APRON.width);
  const station = buildStation(settings, tablePose, random.uniform(-0.15, 0.15));
  const apron = {
    ...fromFrame(tablePose, { x: -APRON.length / 2, y: 0 }),
    ...APRON,
    length: APRON.length + TABLE.length,
  };

  const furniture: Shape[][] = [];
  const taken: Footprint[] = [...walls, apron];
  const wanted = PIECES[0] + random.integer(PIECES[1] - PIECES[0] + 1);
  for (let attempt = 0; furniture.length < wanted; attempt++) {
    if (attempt > 200) return undefined;
    const colour = pick(FINISHES);
    const piece = pick([
      () => [part(byWall(0.45, 0.9), [0, 0], [0.45, 0.9], [0, random.uniform(0.7, 1.8)], colour)], // A cabinet.
      () => [part(byWall(0.6, 0.45), [0, 0], [0.6, 0.45], [0, 0.65], colour)], // Drawers.
      () => [part(anywhere(), [0, 0], [0.3, 0.3], [0, 0.4], colour)], // A bin.
      () => armchair(anywhere(), colour),
    ])();
    if (taken.some((other) => overlap(other, piece[0]))) continue;
    furniture.push(piece);
    taken.push(piece[0]);
  }

  const carpet = pick(CARPETS);
  const lightHeading = random.uniform(-Math.PI, Math.PI);
  const blocks = [...walls, station.table[0], ...furniture.map(([base]) => base)];
  const room = swingMetres(settings) + 0.12;
  const open = reachableFloor(fromFrame(tablePose, { x: -TABLE.length / 2 - room - 0.1, y: 0 }), blocks, room);
  const starts = open.filter((place) => distanceTo(station.landmark, place) > settings.omni.rangeMetres + 0.2);
  if (starts.length === 0) return undefined;
  const start = { ...pick(starts), heading: random.uniform(-Math.PI, Math.PI) };
  return { length, width, carpet, lightHeading, walls, furniture, ...station, start };
}

/** The places, 10 cm apart, that a disc can be moved to. A start that is walled in would be no test of anything. */
function reachableFloor(from: Pose, blocks: Footprint[], radius: number): Pose[] {
  const seen = new Set<string>();
  const places: Pose[] = [];
  const queue = [[0, 0]];
  for (const [i, j] of queue) {
    if (seen.has(`${i},${j}`)) continue;
    seen.add(`${i},${j}`);
    const place = fromFrame(from, { x: i / 10, y: j / 10 });
    if (blocks.some((block) => distanceTo(block, place) < radius)) continue;
    places.push(place);
    queue.push([i + 1, j], [i - 1, j], [i, j + 1], [i, j - 1]);
  }
  return places;
}

function buildStation({ body, table, object, landmark }: RobotSettings, pose: Pose, orangeOffset: number) {
  const [edge, height, diameter] = [-TABLE.length / 2, table.heightMetres, 2 * object.radiusMetres];
  const legs = [-1, 1].flatMap((i) =>
    [-1, 1].map((j) =>
      part(
        pose,
        [i * (TABLE.length / 2 - 0.04), j * (TABLE.width / 2 - 0.04)],
        [0.06, 0.06],
        [0, height - 0.03],
        STEEL,
      ),
    ),
  );
  const place: Pair = [edge + object.insetMetres, orangeOffset];
  const orange = part(pose, place, [diameter, diameter], [height, height + diameter], object.colour);
  return {
    table: [
      part(pose, [0, 0], [TABLE.length, TABLE.width], [height - 0.03, height], BEECH),
      ...legs,
      part(pose, [edge + 0.17, 0], [0.03, 0.32], [0, 0.17], STEEL), // The LED board's case.
    ],
    landmark: { ...part(pose, [edge + 0.153, 0], [0.004, 0.3], [0, 0.16], landmark.colour), glows: true },
    orange: { ...orange, isBall: true },
    dock: fromFrame(orange, { x: -body.reachMetres, y: 0 }),
  };
}

function armchair(pose: Pose, colour: Colour): Shape[] {
  return [
    part(pose, [0, 0], [0.55, 0.55], [0, 0.42], colour),
    part(pose, [-0.22, 0], [0.1, 0.54], [0.42, 0.85], colour),
  ];
}

type Pair = [number, number];

function part(frame: Pose, [x, y]: Pair, [length, width]: Pair, [bottom, top]: Pair, colour: Colour): Shape {
  return { ...fromFrame(frame, { x, y }), length, width, bottom, top, colour };
}
