import { existsSync } from "node:fs";
import { viewPicture } from "../../../docking/picture.ts";
import { readRobot } from "../../../formats/robot-file.ts";
import { type CameraOptions, teachRobot, withCamera } from "../../../formats/teaching.ts";
import { findingStage, floorStage } from "../../../report/docking/stages.ts";
import type { Pixel } from "../../../vision/image.ts";
import type { Sighting } from "../../protocol.ts";
import { embedStages } from "../pictures.ts";

export interface Look {
  picturePath: string;
  robotPath: string;
  camera: CameraOptions;
  /** A pixel on the landmark, to teach it first. */
  at?: Pixel;
}

/** What `dock teach` and `dock look` do. */
export async function look({ picturePath, robotPath, camera, at }: Look): Promise<Sighting> {
  const { readPicture } = await import("../../../formats/picture.ts");
  const image = await readPicture(picturePath);
  const lesson = at && (await teachRobot(robotPath, image, at, camera));
  const { settings, tilt } = await withCamera(
    await readRobot(existsSync(robotPath) ? robotPath : undefined),
    image,
    camera,
  );
  const view = viewPicture(settings, image, tilt);
  const [picture, ...stages] = await embedStages([
    { name: "The picture", image },
    floorStage(view, view.turn),
    findingStage(view.image, view.eye.camera, view.landmark?.blob),
  ]);
  const { width, height } = image;
  return { width, height, picture: picture.url, stages, landmark: view.landmark?.pixel, lesson };
}
