import { z } from "zod";
import { checkDocument, type DocumentKind } from "../document.ts";

const between = (low: number, high: number, otherwise: number) => z.number().min(low).max(high).default(otherwise);
const level = z.number().min(0).max(255);
const colourRange = (colour: [number, number, number]) => ({
  colour: z.tuple([level, level, level]).default(colour),
  tolerance: between(1, 255, 40),
  shading: between(1, 10, 1.6),
});

const mirror = z.strictObject({
  width: z.int().positive(),
  height: z.int().positive(),
  centreX: z.number(),
  centreY: z.number(),
  radius: z.number().positive(),
});

// The defaults are the paper's PeopleBot. Unknown keys are refused: a misspelt speed limit must not pass in silence.
const schema = z
  .strictObject({
    format: z.literal("dockhand-robot"),
    version: z.literal(1),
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
      })
      .prefault({}),
    omni: z
      .strictObject({
        /** Without it, the largest disc in the middle of the picture. */
        mirror: mirror.optional(),
        mirrored: z.boolean().default(true),
        /** The bearing, to the left of straight ahead, that the top of the picture shows. */
        turnDegrees: between(-360, 360, 0),
        /** How far from straight down the mirror's rim looks. */
        rimDegrees: between(30, 140, 68),
        heightMetres: between(0.1, 3, 1.2),
        /** The robot hides the floor nearer than this. */
        blindMetres: between(0, 2, 0.36),
        rangeMetres: between(0.5, 20, 2),
        /** The bearings of the struts that hold the mirror. */
        strutDegrees: z.array(z.number()).max(16).default([]),
        strutWidthDegrees: between(0, 30, 5),
      })
      .refine((omni) => omni.blindMetres < omni.rangeMetres, "blindMetres must be less than rangeMetres")
      .prefault({}),
    panTilt: z
      .strictObject({
        forwardMetres: between(-1, 1, 0.1),
        heightMetres: between(0.1, 3, 1.15),
        fieldDegrees: between(20, 140, 65),
      })
      .prefault({}),
    floor: z.strictObject({ tolerance: between(1, 255, 25), shading: between(1, 10, 1.5) }).prefault({}),
    landmark: z.strictObject(colourRange([235, 25, 30])).prefault({}),
    table: z.strictObject({ heightMetres: between(0.3, 1.5, 0.72) }).prefault({}),
    object: z
      .strictObject({
        ...colourRange([240, 135, 20]),
        radiusMetres: between(0.01, 0.1, 0.04),
        /** From the table's edge to the object's centre. */
        insetMetres: between(0, 0.5, 0.1),
      })
      .prefault({}),
  })
  .refine(
    ({ body, object }) => body.reachMetres - object.insetMetres >= body.lengthMetres / 2 + body.beamMetres + 0.03,
    {
      path: ["body", "reachMetres"],
      message: "too short to reach the object with the beams 3 cm clear of the table",
    },
  )
  .refine(({ panTilt, table }) => panTilt.heightMetres >= table.heightMetres + 0.2, {
    path: ["panTilt", "heightMetres"],
    message: "the camera must be at least 20 cm above the table",
  });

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

/** The radius that the body sweeps when it turns on the spot. */
export function swingMetres({ body }: RobotSettings): number {
  return Math.hypot(body.lengthMetres, body.widthMetres) / 2;
}
