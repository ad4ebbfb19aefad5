// Lens calibrations as their tools write them: OCamCalib, Kalibr, ROS's camera_info, and two smaller mirror tools.
import { parseAllDocuments } from "yaml";
import type { FrameSize } from "../docking/cameras.ts";
import { lensSchema } from "../docking/settings.ts";
import { DockhandError } from "../errors.ts";
import type { Calibration } from "../vision/lenses.ts";
import { readText } from "./files.ts";

type Fields = Record<string, unknown>;
type Refuse = (cause: string) => DockhandError;

/**
 * `source` is a path, followed by #NAME to choose a camera of a Kalibr chain. A file that does not give its pictures'
 * size is taken to be for `size`. What was assumed comes back as `notes`.
 */
export async function readCalibration(
  source: string,
  size: FrameSize,
): Promise<{ lens: Calibration; notes: string[] }> {
  const [, path, name] = /^(.*?)(?:#(cam\d+))?$/s.exec(source) as string[];
  const refuse: Refuse = (cause) => new DockhandError("bad-document", `${path} ${cause}.`);
  const text = await readText(path);
  const notes: string[] = [];
  const lines = text
    .split(/[\r\n]+/)
    .map((line) => line.trim())
    .filter((line) => line !== "" && !line.startsWith("#"));
  const isOcam = /^\d+\s+-?\d/.test(lines[0] ?? "");
  const fields = isOcam ? fromOcam(lines, refuse) : fromYaml(parseYaml(text, refuse), name, notes, refuse);
  if (fields.width === undefined && fields.height === undefined) {
    notes.push(`${path} does not give its pictures' size, so it is taken to be for ${size.width} x ${size.height}.`);
    Object.assign(fields, { width: size.width, height: size.height });
  }
  return { lens: checkedLens(fields, refuse), notes };
}

/** From a CameraInfo message. `source` names it in errors. */
export function lensOfCameraInfo(message: Fields, source: string): Calibration {
  const refuse: Refuse = (cause) => new DockhandError("bad-document", `${source} ${cause}.`);
  return checkedLens(fromYaml(message, undefined, [], refuse), refuse);
}

function checkedLens(fields: Fields, refuse: Refuse): Calibration {
  const result = lensSchema.safeParse(fields);
  if (result.success) return result.data;
  const [{ path: place, message }] = result.error.issues;
  throw refuse(`is a damaged calibration: ${place.join(".")}: ${message}`);
}

function fromOcam(lines: string[], refuse: Refuse): Fields {
  const rows = lines.map((line) => line.split(/\s+/).map(Number));
  const [[count, ...direct], , centre, affine, size, , [left, right] = [0, 0]] = rows;
  if (count !== direct.length || centre?.length !== 2 || affine?.length !== 3 || size?.length !== 2) {
    throw refuse(
      "is a damaged OCamCalib result: it should hold two polynomials, the centre, the affine terms and the size",
    );
  }
  // Rows come before columns, and its axis points away from the scene. Some tools add how much they cropped from each side.
  const depth = direct.map((coefficient) => coefficient * Math.sign(direct[0]));
  return {
    model: "polynomial",
    width: size[1] + left + right,
    height: size[0],
    centreX: centre[1] + left,
    centreY: centre[0],
    depth,
    affine,
  };
}

function parseYaml(text: string, refuse: Refuse): Fields {
  // OpenCV's header is not YAML, and `rostopic echo` ends each message with a line of dashes.
  const [document] = parseAllDocuments(text.replace(/^%YAML:1\.0/, ""));
  try {
    if (document?.errors.length > 0) throw document.errors[0];
    return Object(document?.toJS());
  } catch (cause) {
    throw refuse(`is damaged or is not a calibration: ${(cause as Error).message.split("\n")[0].replace(/:$/, "")}`);
  }
}

/** A list of numbers, bare or as a matrix's `data`. */
function listOf(value: unknown): number[] {
  return value instanceof Float64Array ? [...value] : [Object(value).data ?? value ?? []].flat(2);
}

function fromYaml(data: Fields, name: string | undefined, notes: string[], refuse: Refuse): Fields {
  const cameras = Object.keys(data).filter((key) => /^cam\d+$/.test(key));
  if (name !== undefined && !cameras.includes(name)) throw refuse(`has no ${name}`);
  if (cameras.length > 1 && name === undefined)
    notes.push(`Took ${cameras[0]} of ${cameras.join(", ")}. Add #${cameras[1]} to the path for another.`);
  if (cameras.length > 0) return fromKalibr(Object(data[name ?? cameras[0]]), refuse);
  if (data.poly_radius_to_z) {
    const [centreX, centreY] = listOf(data.principal_point);
    return { model: "polynomial", centreX, centreY, depth: data.poly_radius_to_z };
  }
  const matrix = listOf(data.camera_matrix ?? data.K ?? data.k);
  if (matrix.length !== 9)
    throw refuse("is not a calibration that dockhand knows: OCamCalib, Kalibr or ROS camera_info");
  const [focalX, skew, centreX, , focalY, centreY] = matrix;
  const distortion = listOf(data.distortion_coefficients ?? data.D ?? data.d);
  const common = {
    width: data.image_width ?? data.width,
    height: data.image_height ?? data.height,
    focalX,
    focalY,
    centreX,
    centreY,
    distortion,
  };
  const model = String(data.distortion_model || "plumb_bob");
  if (model === "equidistant" || model === "fisheye") return { model: "fisheye", ...common };
  if (model !== "plumb_bob" && model !== "rational_polynomial")
    throw refuse(`has the distortion model "${model}", which dockhand does not know`);
  // OpenCV pads the rational model with terms that it did not fit.
  while (distortion.at(-1) === 0) distortion.pop();
  return { model: "unified", ...common, skew, xi: listOf(data.Xi ?? data.xi)[0] };
}

function fromKalibr(camera: Fields, refuse: Refuse): Fields {
  const kind = `${camera.camera_model}-${camera.distortion_model}`;
  const intrinsics = listOf(camera.intrinsics);
  const xi = camera.camera_model === "omni" ? intrinsics.shift() : 0;
  const [focalX, focalY, centreX, centreY] = intrinsics;
  const [width, height] = listOf(camera.resolution);
  const common = { width, height, focalX, focalY, centreX, centreY, distortion: listOf(camera.distortion_coeffs) };
  if (/^pinhole-equi/.test(kind)) return { model: "fisheye", ...common };
  if (/^(pinhole|omni)-(radtan|none)$/.test(kind)) return { model: "unified", ...common, xi };
  throw refuse(`has the model ${kind}; dockhand knows pinhole-radtan, pinhole-equidistant and omni-radtan`);
}
