/** The leaves of a decoded message under dotted names, such as `/ft.wrench.force.x` and `/joint_states.elbow.effort`. */

/** A longer list is a picture, a scan or a map rather than a set of signals. */
export const LONGEST_LIST = 512;
const DEEPEST = 32;
const NAME_LISTS = ["name", "joint_names", "names", "interface_names"];
const JOINT_VALUES = /^(positions?|velocity|velocities|accelerations?|efforts?)$/;

/** Booleans come as 0 and 1. */
export type VisitField = (name: string, value: number | bigint | string) => void;
/** Returns whether other messages of the type may hold other fields, as those with named items or empty lists may. */
export type Flatten = (message: unknown, visit: VisitField) => boolean;

/** Each name is built once, not for each message. */
interface Path {
  name: string;
  below: Map<string | number, Path>;
}

type Fields = Record<string, unknown>;

/** Items that have names, such as joints and transforms, go by them, because their order may change between messages. */
export function createFlattener(prefix: string): Flatten {
  const root: Path = { name: prefix, below: new Map() };
  let visit: VisitField;
  let mayVary: boolean;

  function walk(value: unknown, path: Path, depth: number, joints?: string[]): void {
    if (typeof value === "number" || typeof value === "string" || typeof value === "bigint") visit(path.name, value);
    else if (typeof value === "boolean") visit(path.name, Number(value));
    else if (typeof value !== "object" || value === null || depth > DEEPEST) mayVary = true;
    else if (isList(value)) walkList(value, path, depth, joints);
    else walkFields(value as Fields, path, depth, joints);
  }

  function walkList(items: ArrayLike<unknown>, path: Path, depth: number, joints?: string[]): void {
    if (items.length === 0) mayVary = true;
    if (items.length > LONGEST_LIST) return;
    for (let i = 0; i < items.length; i++) {
      const name = nameOf(items[i]);
      if (name) mayVary = true;
      walk(items[i], child(path, name || i), depth + 1, joints);
    }
  }

  function walkFields(fields: Fields, path: Path, depth: number, outerJoints?: string[]): void {
    const names = namesIn(fields);
    const joints = names ?? outerJoints;
    if (names) mayVary = true;
    for (const key in fields) {
      const value = fields[key];
      if (value === names) continue;
      if (joints && isList(value) && (value.length === names?.length || JOINT_VALUES.test(key))) {
        for (let i = 0; i < value.length; i++) walk(value[i], child(child(path, joints[i] || i), key), depth + 1);
      } else walk(value, child(path, key), depth + 1, joints);
    }
  }

  return (message, visitor) => {
    [visit, mayVary] = [visitor, false];
    walk(message, root, 0);
    return mayVary;
  };
}

function child(path: Path, key: string | number): Path {
  let found = path.below.get(key);
  if (!found) {
    found = { name: path.name ? `${path.name}.${key}` : String(key), below: new Map() };
    path.below.set(key, found);
  }
  return found;
}

function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || ArrayBuffer.isView(value);
}

function namesIn(fields: Fields): string[] | undefined {
  for (const key of NAME_LISTS) {
    const names = fields[key];
    if (Array.isArray(names) && typeof names[0] === "string") return names;
  }
  return undefined;
}

function nameOf(item: unknown): string {
  if (typeof item !== "object" || item === null) return "";
  const name = (item as Fields).child_frame_id ?? (item as Fields).name;
  return typeof name === "string" ? name.replace(/^\//, "") : "";
}
