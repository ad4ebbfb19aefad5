/** HDF5: a group for each episode, such as robomimic's `data/demo_N`, or one episode to a file as ALOHA has it. */
import * as h5 from "h5wasm/node";
import { DockhandError } from "../../errors.ts";
import { argmax } from "../../numeric/statistics.ts";
import { byName } from "../../recording/order.ts";
import { reading } from "../files.ts";
import { LONGEST_LIST } from "../messages/fields.ts";
import type { Reader } from "../reader.ts";
import { onlyRun, runsOf } from "./parts.ts";
import { createSheetBuilder, type Sheet } from "./sheet.ts";

/** The next step's observations, the simulator's state, lists of episodes, and pictures with their lengths. */
const PASSED_OVER = /^(next_obs|states|initial_state|mask|images|compress_len)$/;
const EPISODE_GROUP = /^(demo|traj|trajectory|episode|ep|trial|run)[_-]?\d+$/i;
/** A pose is a matrix of 4 by 4. A larger one is a picture. */
const LARGEST_MATRIX = 16;
/** A list as short as this may be a setting, so only its exact length makes it a series. */
const SHORT = 10;
const DEEPEST = 8;

export const read: Reader = async ({ path, name }, options) => {
  const { folder, demos, rate } = await withFile(path, (file) => {
    const data = file.get("data");
    const [parent, pattern] = data instanceof h5.Group ? [data, /\d$/] : [file, EPISODE_GROUP];
    const demos = parent.keys().filter((key) => pattern.test(key) && parent.get(key) instanceof h5.Group);
    return { folder: parent === file ? "" : "data/", demos, rate: rateOf(parent) ?? rateOf(file) };
  });
  const runsIn = async (group: string, name: string) => {
    const sheet = await withFile(path, (file) => readSheet(file.get(group) as h5.Group, path));
    const hasTimes = options.time || sheet.columns.some((column) => /^(time|timestamps?)$/.test(column.name));
    return runsOf(sheet, { name, path }, { ...options, rate: options.rate ?? (hasTimes ? undefined : rate) });
  };
  if (demos.length === 0) return runsIn("/", name);
  return demos.sort(byName).map((demo) => {
    const own = `${name}_${demo.replace(/[^\w.-]/g, "_")}`;
    return { name: own, read: async () => onlyRun(await runsIn(folder + demo, own), `${demo} in ${path}`).read() };
  });
};

function withFile<T>(path: string, use: (file: h5.File) => T): Promise<T> {
  return reading(path, async () => {
    // Left alone, the library prints its errors and carries on.
    (await h5.ready).activate_throwing_error_handler();
    let file: h5.File | undefined;
    try {
      file = new h5.File(path, "r");
      return use(file);
    } catch (cause) {
      if (cause instanceof DockhandError) throw cause;
      const [, detail = "it is damaged"] = [...String(cause).matchAll(/\(\): (.*)/g)].at(-1) ?? [];
      throw new DockhandError("bad-recording", `${path} cannot be read as HDF5: ${detail}.`, { cause });
    } finally {
      file?.close();
    }
  });
}

/** robosuite keeps its control rate among the environment's arguments. */
function rateOf({ attrs }: h5.Group): number | undefined {
  const stated =
    (attrs.fps ?? attrs.frame_rate)?.value ?? /"control_freq": *([\d.]+)/.exec(String(attrs.env_args?.value))?.[1];
  return Number(stated) > 0 ? Number(stated) : undefined;
}

function datasetsIn(group: h5.Group, parents: string[] = []): { name: string; dataset: h5.Dataset; shape: number[] }[] {
  return group.keys().flatMap((key) => {
    const item = PASSED_OVER.test(key) || parents.length > DEEPEST ? undefined : group.get(key);
    if (item instanceof h5.Group) return datasetsIn(item, [...parents, key]);
    const shape = item instanceof h5.Dataset ? (item.shape ?? []) : [];
    const isSeries = shape.length > 0 && widthOf(shape) <= (shape.length > 2 ? LARGEST_MATRIX : LONGEST_LIST);
    return isSeries ? [{ name: [...parents, key].join("."), dataset: item as h5.Dataset, shape }] : [];
  });
}

function widthOf(shape: number[]): number {
  return shape.slice(1).reduce((product, size) => product * size, 1);
}

/** The series are the datasets of the most usual length, give or take the observation that follows the last action. */
function readSheet(group: h5.Group, path: string): Sheet {
  const all = datasetsIn(group);
  const rows =
    all[argmax(all.map(({ shape }) => all.filter((other) => other.shape[0] === shape[0]).length + shape[0] / 1e12))]
      ?.shape[0] ?? 0;
  const { set, finish } = createSheetBuilder(rows, path);
  const setCell = (row: number, column: string, value: unknown) =>
    typeof value === "object" || set(row, column, value as number | bigint | string);
  const unreadable: string[] = [];
  const isSeries = ({ shape }: { shape: number[] }) => Math.abs(shape[0] - rows) <= Number(rows > SHORT);
  for (const { name, dataset, shape } of all.filter(isSeries)) {
    const [values, width] = [valuesOf(dataset), widthOf(shape)];
    const members = dataset.metadata.compound_type?.members;
    if (!values) unreadable.push(name);
    for (let c = 0; values && c < width; c++) {
      const column = width === 1 ? name : `${name}.${c}`;
      for (let row = 0; row < Math.min(rows, shape[0]); row++) {
        const value = values[row * width + c];
        if (!members) setCell(row, column, value);
        else
          for (const [m, member] of members.entries())
            setCell(row, all.length === 1 ? member.name : `${column}.${member.name}`, (value as unknown[])[m]);
      }
    }
  }
  const others = all.filter((each) => !isSeries(each)).map(({ name }) => name);
  const faults = {
    [`not ${rows} rows long`]: others,
    "of a number type or a compression, such as lzf, that cannot be read": unreadable,
  };
  const repairs = Object.entries(faults).flatMap(([fault, names]) =>
    names.length > 0 ? `${fault}, left out: ${names.join(", ")}` : [],
  );
  return { ...finish(), repairs };
}

function valuesOf(dataset: h5.Dataset): ArrayLike<unknown> | undefined {
  try {
    return dataset.value as ArrayLike<unknown>;
  } catch {
    return undefined;
  }
}
