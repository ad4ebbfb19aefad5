import { existsSync } from "node:fs";
import { Document, isMap, parseDocument } from "yaml";
import { type RobotSettings, robotDocument, robotSettings } from "../docking/settings.ts";
import { checkDocument } from "../document.ts";
import { DockhandError } from "../errors.ts";
import { readText, writeAtomically } from "./files.ts";

/** Without a path, the paper's robot. */
export async function readRobot(path?: string): Promise<RobotSettings> {
  return path === undefined ? robotSettings() : (await load(path)).settings;
}

/** Sets values in a robot.yaml, which is made if need be. Its other values and its comments are kept. */
export async function updateRobot(
  path: string,
  changes: [section: string, key: string, value: unknown][],
): Promise<void> {
  const { format, version } = robotDocument;
  const document = existsSync(path) ? (await load(path)).document : new Document({ format, version });
  for (const [section, key, value] of changes) {
    if (!isMap(document.get(section))) document.set(section, document.createNode(document.toJS()[section] ?? {}));
    document.setIn([section, key], typeof value === "object" ? document.createNode(value, { flow: true }) : value);
  }
  checkDocument(robotDocument, document.toJS(), path);
  await writeAtomically(path, document.toString({ lineWidth: 0 }));
}

async function load(path: string): Promise<{ document: Document; settings: RobotSettings }> {
  const document = parseDocument(await readText(path));
  let data: unknown;
  try {
    if (document.errors.length > 0) throw document.errors[0];
    data = document.toJS();
  } catch (cause) {
    const reason = (cause as Error).message.split("\n")[0].replace(/:$/, "");
    throw new DockhandError("bad-document", `${path} is damaged or is not YAML: ${reason}.`, { cause });
  }
  return { document, settings: checkDocument(robotDocument, data, path) };
}
