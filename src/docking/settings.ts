import * as z from "zod";
import { checkDocument, type DocumentKind } from "../document.ts";
import { topicsSchema } from "./topics.ts";

const between = (low: number, high: number, otherwise: number) => z.number().min(low).max(high).default(otherwise);
const level = z.number().min(0).max(255);
const colourRange = (colour: [number, number, number]) => ({
  colour: z.tuple([level, level, level]).default(colour),
  tolerance: between(1, 255, 40),
  shading: between(1, 10, 1.6),
  hueDegrees: between(2, 40, 14),
  vividness: between(0.1, 1, 0.7),
});

const mirror = z.strictObject({
  width: z.int().positive(),
  height: z.int().positive(),
  centreX: z.number(),
  centreY: z.number(),
  radius: z.number().positive(),
});

const size = z.int().min(16).max(20_000);
const intrinsics = { width: size, height: size, centreX: z.number(), centreY: z.number() };
const focal = { focalX: z.number().positive(), focalY: z.number().positive() };

/** A calibrated lens, as `vision/lenses.ts` describes it. */
export const lensSchema = z.discriminatedUnion("model", [
  z.strictObject({
    model: z.literal("unified"),
    ...intrinsics,
    ...focal,
    skew: z.number().default(0),
    xi: between(0, 10, 0),
    distortion: z.array(z.number()).max(8).default([]),
  }),
  z.strictObject({ model: z.literal("fisheye"), ...intrinsics, ...focal, distortion: z.array(z.number()).max(4) }),
  z.strictObject({
    model: z.literal("polynomial"),
    ...intrinsics,
    depth: z
      .array(z.number())
      .min(2)
      .max(16)
      .refine(([centre]) => centre > 0, "the first must be positive"),
    affine: z.array(z.number()).length(3).default([1, 0, 0]),
  }),
]);

/** What both cameras have. `dock calibrate` finds the angles. */
const mounted = {
  lens: lensSchema.optional(),
  /** How far the camera is turned to the left. For the omnidirectional one, the bearing at the top of the picture. */
  turnDegrees: between(-360, 360, 0),
  /** How far its mount leans forward, and to the right. */
  tiltDegrees: between(-90, 90, 0),
  rollDegrees: between(-45, 45, 0),
};

// The defaults are the paper's PeopleBot. Unknown keys are refused: a misspelt speed limit must not pass in silence.
const schema = z
  .strictObject({
    format: z.literal("dockhand-robot"),
    version: z.literal(1),
    /** The camera that searches. With "pinhole" the robot has only its forward camera, which need not pan. */
    camera: z.enum(["omni", "pinhole"]).default("omni"),
    body: z
      .strictObject({
        lengthMetres: between(0.1, 1, 0.513),
        widthMetres: between(0.1, 1, 0.425),
        /** From the centre of the wheels to the point between the fingers. */
        reachMetres: between(0.1, 1.5, 0.45),
        /** How far ahead of the body the table beams run. */
        beamMetres: between(0.02, 0.3, 0.06),
        topMetresPerSecond: between(0.02, 2, 0.3),
        topDegreesPerSecond: between(5, 180, 50),
        /** The slowest that a wheel is sure to turn, which must be above the motors' dead band. */
        slowestMetresPerSecond: between(0.005, 0.2, 0.05),
      })
      .prefault({}),
    omni: z
      .strictObject({
        /** Without it, the largest disc in the middle of the picture. */
        mirror: mirror.optional(),
        mirrored: z.boolean().default(true),
        ...mounted,
        /** How far from straight down the mirror's rim looks. */
        rimDegrees: between(30, 140, 68),
        heightMetres: between(0.1, 3, 1.2),
        /** The robot hides the floor nearer than this. */
        blindMetres: between(0, 2, 0.36),
        /** How far obstacles are heeded. */
        rangeMetres: between(0.5, 20, 2),
        /** The bearings of the struts that hold the mirror. */
        strutDegrees: z.array(z.number()).max(16).default([]),
        strutWidthDegrees: between(0, 30, 5),
      })
      .refine((omni) => omni.blindMetres < omni.rangeMetres, "blindMetres must be less than rangeMetres")
      .prefault({}),
    panTilt: z
      .strictObject({
        ...mounted,
        forwardMetres: between(-1, 1, 0.1),
        heightMetres: between(0.1, 3, 1.15),
        fieldDegrees: between(20, 140, 65),
        /** It cannot be aimed, and points down by `tiltDegrees`. */
        fixed: z.boolean().default(false),
      })
      .prefault({}),
    floor: z
      .strictObject({
        tolerance: between(1, 255, 25),
        shading: between(1, 10, 1.5),
        markingMetres: between(0, 1, 0.25),
      })
      .prefault({}),
    landmark: z
      .strictObject({
        ...colourRange([235, 25, 30]),
        widthMetres: between(0.05, 2, 0.3),
        heightMetres: between(0.03, 0.6, 0.16),
        /** From the table's edge back to the landmark's face. */
        setbackMetres: between(0, 1, 0.15),
        /** From `dock teach`. */
        look: z
          .strictObject({
            size: z.number().positive(),
            elongation: z.number().min(1),
            onFloor: z.number().min(0).max(1),
            floor: z.tuple([level, level, level]),
          })
          .optional(),
      })
      .prefault({}),
    station: z
      .strictObject({
        task: z.enum(["pick", "charge"]).default("pick"),
        backwards: z.boolean().default(false),
        /** For a charger: from the landmark's face to the centre of the docked robot. */
        standoffMetres: between(0.1, 2, 0.5),
      })
      .prefault({}),
    table: z
      .strictObject({
        heightMetres: between(0.3, 1.5, 0.72),
        widthMetres: between(0.2, 3, 1.2),
        depthMetres: between(0.1, 2, 0.7),
      })
      .prefault({}),
    object: z
      .strictObject({
        ...colourRange([240, 135, 20]),
        hueDegrees: between(2, 40, 20),
        radiusMetres: between(0.01, 0.1, 0.04),
        /** From the table's edge to the object's centre. */
        insetMetres: between(0, 0.5, 0.1),
      })
      .prefault({}),
    ros: topicsSchema,
  })
  .refine(
    ({ body, object }) => body.reachMetres - object.insetMetres >= body.lengthMetres / 2 + body.beamMetres + 0.03,
    {
      path: ["body", "reachMetres"],
      message: "too short to reach the object with the beams 3 cm clear of the table",
    },
  )
  .refine(({ station, camera }) => !station.backwards || (station.task === "charge" && camera === "omni"), {
    path: ["station", "backwards"],
    message: "only a robot with an omnidirectional camera can dock backwards, and only to charge",
  })
  .refine(
    ({ station, body, landmark }) =>
      station.task === "pick" ||
      station.standoffMetres - landmark.setbackMetres >= body.lengthMetres / 2 + body.beamMetres + 0.02,
    { path: ["station", "standoffMetres"], message: "too short to keep the beams 2 cm clear of the station" },
  )
  .refine(
    ({ panTilt, table, station }) => station.task === "charge" || panTilt.heightMetres >= table.heightMetres + 0.2,
    {
      path: ["panTilt", "heightMetres"],
      message: "the camera must be at least 20 cm above the table",
    },
  );

/** What robot.yaml says: the robot, and the station that it looks for. */
export type RobotSettings = z.infer<typeof schema>;

export const robotDocument: DocumentKind<RobotSettings> = {
  format: "dockhand-robot",
  version: 1,
  title: "robot description",
  schema,
};

/** Checks settings and fills in the rest. */
export function robotSettings(given: Omit<z.input<typeof schema>, "format" | "version"> = {}): RobotSettings {
  const { format, version } = robotDocument;
  return checkDocument(robotDocument, { format, version, ...given }, "This");
}

export function usesForwardCamera({ camera, station }: RobotSettings): boolean {
  return camera === "pinhole" || station.task === "pick";
}

/** The radius that the body sweeps when it turns on the spot. */
export function swingMetres({ body }: RobotSettings): number {
  return Math.hypot(body.lengthMetres, body.widthMetres) / 2;
}
