// What the robot believes: each frame, placed at its own time, updates its surroundings and its idea of the station.
import type { Vector } from "../vision/camera.ts";
import type { Line } from "../vision/edges.ts";
import type { FloorScan } from "../vision/floor.ts";
import type { Colour, Image } from "../vision/image.ts";
import { type Eye, findBoards, findEdge, findObjects, type SeenBoard } from "./eye.ts";
import {
  DEGREE,
  distanceBetween,
  fromFrame,
  intoFrame,
  lengthOf,
  ORIGIN,
  type Point,
  type Pose,
  polar,
} from "./geometry.ts";
import { Reckoner } from "./reckoner.ts";
import type { Detection, Frame, Senses } from "./robot.ts";
import type { RobotSettings } from "./settings.ts";
import { dockBeside, tableOutline } from "./station.ts";
import { outlineOf, Surroundings } from "./surroundings.ts";

/** What was read from one frame. Its pixels last only until that camera's next frame. */
export interface View {
  eye: Eye;
  image: Image;
  scan?: FloorScan;
  boards?: SeenBoard[];
  object?: ReturnType<typeof findObjects>[number];
  edge?: Line<Vector>;
}

/** Sightings must agree this many times before the robot believes them, at first or against what it thought. */
const AGREEING = { count: 3, metres: 0.2 };
/** Once the object shows, it alone places the dock: two cameras never quite agree. */
const OBJECT_TRUSTED_SECONDS = 1;
const JUMP_METRES = 0.05;

export class Perception {
  readonly reckoner: Reckoner;
  readonly surroundings = new Surroundings();
  hasStation = false;
  /** When the station, and the object on it, were last seen. */
  seenSeconds = { station: -Infinity, object: -Infinity };
  /** If this step's sightings put the station somewhere else than the wheels do, how far away. */
  jumpMetres = 0;
  floorColour?: Colour;
  private readonly settings: RobotSettings;
  private readonly table: Point[];
  private rival?: { place: Point; count: number };
  private laser: Point[] = [];
  private hasDetector = false;

  constructor(settings: RobotSettings, senses: Senses) {
    this.settings = settings;
    this.reckoner = new Reckoner(settings, senses);
    this.table = tableOutline(settings);
  }

  /** The robot's pose in the dock's frame. A robot that docks backwards counts as facing the way that it goes. */
  get offset(): Pose {
    const { landmark, object } = this.reckoner;
    const heading = this.settings.station.backwards ? Math.PI : 0;
    return intoFrame(fromFrame(landmark, dockBeside(this.settings, object)), { ...ORIGIN, heading });
  }

  /** The dock, in the frame of the reckoner's pose. */
  get dock(): Pose {
    const { pose, landmark, object } = this.reckoner;
    return fromFrame(fromFrame(pose, landmark), dockBeside(this.settings, object));
  }

  /** All that the robot must keep clear of, in the frame of the reckoner's pose. */
  get obstacles(): Point[] {
    const { pose, landmark } = this.reckoner;
    const station = fromFrame(pose, landmark);
    const table = this.hasStation ? this.table.map((point) => fromFrame(station, point)) : [];
    return [...this.surroundings.obstacles, ...table, ...this.laser];
  }

  feel(senses: Senses): void {
    const { reckoner, surroundings, settings } = this;
    reckoner.advance(senses);
    this.jumpMetres = 0;
    surroundings.standAt(
      reckoner.pose,
      Math.max(settings.body.lengthMetres / 2, settings.camera === "omni" ? settings.omni.blindMetres : 0),
    );
    const returns = senses.laser?.filter((point) => Number.isFinite(lengthOf(point))) ?? [];
    this.laser = returns.map((point) => fromFrame(reckoner.pose, point));
    this.hasDetector = senses.detections !== undefined;
    for (const detection of senses.detections ?? []) this.seeDetection(detection);
  }

  forgetStation(): void {
    this.hasStation = false;
    this.seenSeconds = { station: -Infinity, object: -Infinity };
    this.rival = undefined;
  }

  seeRoom(eye: Eye, { image, timeSeconds }: Frame): Pick<View, "scan" | "boards"> {
    this.reckoner.catchUp(timeSeconds);
    const scan = eye.scanFloor(image, this.floorColour);
    this.floorColour = scan.colour;
    this.reckoner.seeOutline(outlineOf(scan), timeSeconds);
    this.surroundings.see(scan, this.reckoner.poseAt(timeSeconds));
    if (this.hasDetector || this.goesByObject(timeSeconds)) return { scan };
    const boards = findBoards(this.settings, eye, image);
    const expected = this.hasStation ? this.reckoner.landmarkAt(timeSeconds) : ORIGIN;
    const [nearest] = boards
      .filter(({ isLandmark }) => isLandmark)
      .sort((a, b) => distanceBetween(a, expected) - distanceBetween(b, expected));
    if (nearest) this.seeBoard(nearest, timeSeconds);
    return { scan, boards };
  }

  seeTable(eye: Eye, { image, timeSeconds }: Frame): Pick<View, "object" | "edge"> {
    const { reckoner, settings } = this;
    reckoner.catchUp(timeSeconds);
    const station = reckoner.landmarkAt(timeSeconds);
    const expected = fromFrame(station, reckoner.object);
    const [object] = findObjects(settings, eye, image).sort(
      (a, b) => distanceBetween(a.place, expected) - distanceBetween(b.place, expected),
    );
    if (!object) return {};
    const metres = lengthOf(object.place);
    const jump = distanceBetween(object.place, expected);
    if (timeSeconds - this.seenSeconds.object <= OBJECT_TRUSTED_SECONDS && jump > JUMP_METRES) this.jumpMetres = jump;
    // The landmark's sightings share their errors, which the filter cannot know, so it is too sure of them by now.
    if (timeSeconds - this.seenSeconds.object > OBJECT_TRUSTED_SECONDS) reckoner.doubt();
    if (!reckoner.seeObject(object.place, timeSeconds, 0.00015 + 0.0006 * metres ** 2)) return {};
    this.seenSeconds = { station: timeSeconds, object: timeSeconds };

    const edge = findEdge(
      settings,
      eye,
      image,
      fromFrame(station, { x: reckoner.object.x - settings.object.insetMetres, y: 0 }),
    );
    if (!edge) return { object };
    const ends = [-0.2, 0.2].map((along) => {
      const { x, y } = polar(along, edge.angle);
      return { x: edge.x + x, y: edge.y + y, z: settings.table.heightMetres };
    });
    return reckoner.seeEdge(ends, timeSeconds, (0.02 + 0.05 * metres ** 2) * DEGREE) ? { object, edge } : { object };
  }

  private goesByObject(timeSeconds: number): boolean {
    return timeSeconds - this.seenSeconds.object < OBJECT_TRUSTED_SECONDS;
  }

  private seeDetection({ timeSeconds, ...pose }: Detection): void {
    if (this.goesByObject(timeSeconds)) return;
    const metres = lengthOf(pose);
    this.reckoner.catchUp(timeSeconds);
    // A detector does not say how sure it is. These allow for a marker of about 15 cm.
    this.seeLandmark(pose, timeSeconds, 0.004 + 0.004 * metres ** 2, (1 + metres) * DEGREE);
  }

  private seeBoard(board: SeenBoard, timeSeconds: number): void {
    const { widthMetres } = this.settings.landmark;
    // A board that looks too narrow is partly hidden, which moves its middle.
    const metres = 0.002 + board.grainMetres + Math.abs(board.widthMetres - widthMetres) / 2;
    this.seeLandmark(board, timeSeconds, metres, DEGREE + board.grainMetres / widthMetres);
  }

  private seeLandmark(board: Pose, timeSeconds: number, metres: number, radians: number): void {
    const { reckoner } = this;
    const takeIn = () => {
      if (!reckoner.seeLandmark(board, timeSeconds, metres, radians)) return false;
      this.seenSeconds.station = timeSeconds;
      this.rival = undefined;
      return true;
    };
    if (this.hasStation && takeIn()) return;

    const place = fromFrame(reckoner.poseAt(timeSeconds), board);
    const agrees = this.rival && distanceBetween(this.rival.place, place) < AGREEING.metres;
    this.rival = { place, count: agrees && this.rival ? this.rival.count + 1 : 1 };
    if (this.rival.count < AGREEING.count) return;
    const isFresh = timeSeconds - this.seenSeconds.station < 1;
    if (isFresh) this.jumpMetres = distanceBetween(board, reckoner.landmarkAt(timeSeconds));
    this.forgetStation();
    this.hasStation = true;
    reckoner.placeLandmark(board, timeSeconds);
    takeIn();
  }
}
