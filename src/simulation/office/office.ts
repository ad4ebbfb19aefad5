import { fromFrame, intoFrame, type Point, type Pose } from "../../docking/geometry.ts";
import { type RobotSettings, swingMetres } from "../../docking/settings.ts";
import { dockBeside } from "../../docking/station.ts";
import { DockhandError } from "../../errors.ts";
import type { Random } from "../../numeric/random.ts";
import type { Colour } from "../../vision/image.ts";
import { CONDITIONS, type Conditions } from "./conditions.ts";
import { type Footprint, overlap, type Shape } from "./shapes.ts";
import { chooseStart, chooseWalk, reachableFloor } from "./starts.ts";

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
  /** Where the robot is square to the table, with the orange between its fingers or at its standoff from the landmark. */
  dock: Pose;
  start: Pose;
  /** The ends of a line that a person walks to and fro along. */
  walk?: [Point, Point];
}

/** Floor that is kept free of furniture before the table and to each side, as it would be around a real dock. */
const APRON = { frontMetres: 1.2, sideMetres: 0.6 };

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

/** A random office. The table stands against a wall. */
export function randomOffice(settings: RobotSettings, random: Random, conditions = CONDITIONS.nominal): Office {
  // The kind of start is drawn once, or rooms that have no such start would thin it out.
  const startDraw = random.next();
  for (let attempt = 0; attempt < 1000; attempt++) {
    const office = furnish(settings, random, conditions, startDraw);
    if (office) return office;
  }
  throw new DockhandError(
    "bad-option",
    `No simulated office, ${conditions.roomMetres[1]} m across at most, has room for this robot and this table, ` +
      "with a start out of the landmark's range.",
  );
}

export function solidsOf({ walls, furniture, table, landmark }: Office): Shape[] {
  return [...walls, ...furniture.flat(), ...table, landmark];
}

function furnish(
  settings: RobotSettings,
  random: Random,
  conditions: Conditions,
  startDraw: number,
): Office | undefined {
  const { roomMetres, pieces } = conditions;
  const { depthMetres, widthMetres } = settings.table;
  const [length, width] = [random.uniform(...roomMetres), random.uniform(...roomMetres)];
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

  const tablePose = byWall(depthMetres, widthMetres + 2 * APRON.sideMetres);
  const station = buildStation(settings, tablePose, random.uniform(-0.15, 0.15));
  const apron = {
    ...fromFrame(tablePose, { x: -APRON.frontMetres / 2, y: 0 }),
    length: APRON.frontMetres + depthMetres,
    width: widthMetres + 2 * APRON.sideMetres,
  };

  const furniture: Shape[][] = [];
  const taken: Footprint[] = [...walls, apron];
  const wanted = pieces[0] + random.integer(pieces[1] - pieces[0] + 1);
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

  if (conditions.hasLookAlike) {
    const [breadth, height] = [settings.landmark.widthMetres, settings.landmark.heightMetres].map(
      (metres) => metres * random.uniform(1.5, 2.5),
    );
    const board = part(byWall(0.05, breadth), [0, 0], [0.05, breadth], [0, height], settings.landmark.colour);
    if (taken.some((other) => overlap(other, board))) return undefined;
    furniture.push([{ ...board, glows: true }]);
  }

  const carpet = pick(CARPETS);
  const lightHeading = random.uniform(-Math.PI, Math.PI);
  const blocks = [...walls, station.table[0], ...furniture.map(([base]) => base)];
  const room = swingMetres(settings) + 0.12;
  const open = reachableFloor(fromFrame(tablePose, { x: -depthMetres / 2 - room - 0.1, y: 0 }), blocks, room);
  const office = { length, width, carpet, lightHeading, walls, furniture, ...station };
  const start = chooseStart(settings, office, open, conditions.starts, startDraw, random);
  if (!start) return undefined;
  if (!conditions.hasPerson) return { ...office, start };
  const walk = chooseWalk(open, blocks, start, station.dock, random);
  return walk && { ...office, start, walk };
}

function buildStation(settings: RobotSettings, pose: Pose, orangeOffset: number) {
  const { table, object, landmark } = settings;
  const [edge, height, diameter] = [-table.depthMetres / 2, table.heightMetres, 2 * object.radiusMetres];
  const legs = [-1, 1].flatMap((i) =>
    [-1, 1].map((j) =>
      part(
        pose,
        [i * (table.depthMetres / 2 - 0.04), j * (table.widthMetres / 2 - 0.04)],
        [0.06, 0.06],
        [0, height - 0.03],
        STEEL,
      ),
    ),
  );
  const place: Pair = [edge + object.insetMetres, orangeOffset];
  const orange = part(pose, place, [diameter, diameter], [height, height + diameter], object.colour);
  const face = fromFrame(pose, { x: edge + landmark.setbackMetres, y: 0 });
  const { widthMetres, heightMetres } = landmark;
  return {
    table: [
      part(pose, [0, 0], [table.depthMetres, table.widthMetres], [height - 0.03, height], BEECH),
      ...legs,
      part(face, [0.019, 0], [0.03, widthMetres + 0.02], [0, heightMetres + 0.01], STEEL), // The LED board's case.
    ],
    landmark: { ...part(face, [0.002, 0], [0.004, widthMetres], [0, heightMetres], landmark.colour), glows: true },
    orange: { ...orange, isBall: true },
    dock: fromFrame(face, {
      ...dockBeside(settings, intoFrame(face, orange)),
      heading: settings.station.backwards ? Math.PI : 0,
    }),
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
