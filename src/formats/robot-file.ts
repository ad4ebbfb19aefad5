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

export type Changes = [path: string[], value: unknown][];

/** Sets values in a robot.yaml, which is made if need be. Its other values and its comments are kept. */
export async function updateRobot(path: string, changes: Changes): Promise<void> {
  const { format, version } = robotDocument;
  const document = existsSync(path) ? (await load(path)).document : new Document({ format, version });
  for (const [keys, value] of changes) {
    const [section] = keys;
    if (keys.length > 1 && !isMap(document.get(section)))
      document.set(section, document.createNode(document.toJS()[section] ?? {}));
    document.setIn(keys, typeof value === "object" ? document.createNode(value, { flow: true }) : value);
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
