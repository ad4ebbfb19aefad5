/** HDF5: robomimic's `data/demo_N` groups, or one episode to a file as ALOHA has it. */
import * as h5 from "h5wasm/node";
import { DockhandError } from "../../errors.ts";
import { argmax } from "../../numeric/statistics.ts";
import { reading } from "../files.ts";
import { LONGEST_LIST } from "../messages/fields.ts";
import type { Reader } from "../reader.ts";
import { byName } from "../sources.ts";
import { runsOf } from "./parts.ts";
import { createSheetBuilder, type Sheet } from "./sheet.ts";

/** The next step's observations, the simulator's state, lists of episodes, and pictures with their lengths. */
const PASSED_OVER = /^(next_obs|states|initial_state|mask|images|compress_len)$/;
const DEEPEST = 8;

export const read: Reader = async ({ path, name }, options) => {
  const { demos, rate } = await withFile(path, (file) => {
    const data = file.get("data");
    if (!(data instanceof h5.Group)) return { demos: [], rate: rateOf(file) };
    return {
      demos: data.keys().filter((key) => /\d$/.test(key) && data.get(key) instanceof h5.Group),
      rate: rateOf(data),
    };
  });
  const runsIn = async (group: string, name: string) => {
    const sheet = await withFile(path, (file) => readSheet(file.get(group) as h5.Group, path));
    const hasTimes = options.time || sheet.columns.some((column) => /^(time|timestamps?)$/.test(column.name));
    return runsOf(sheet, { name, path }, { ...options, rate: options.rate ?? (hasTimes ? undefined : rate) });
  };
  if (demos.length === 0) return runsIn("/", name);
  return demos.sort(byName).map((demo) => {
    const own = `${name}_${demo.replace(/[^\w.-]/g, "_")}`;
    const read = async () => {
      const runs = await runsIn(`data/${demo}`, own);
      if (runs.length === 1) return runs[0].read();
      const fault = runs.length === 0 ? "holds no numeric signal" : "has a clock that is reset; use --rate";
      throw new DockhandError("bad-recording", `${demo} in ${path} ${fault}.`);
    };
    return { name: own, read };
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
    const isSeries = shape.length === 1 || (shape.length === 2 && shape[1] <= LONGEST_LIST);
    return isSeries ? [{ name: [...parents, key].join("."), dataset: item as h5.Dataset, shape }] : [];
  });
}

/** The series are the datasets of the most usual length. */
function readSheet(group: h5.Group, path: string): Sheet {
  const all = datasetsIn(group);
  const rows =
    all[argmax(all.map(({ shape }) => all.filter((other) => other.shape[0] === shape[0]).length + shape[0] / 1e12))]
      ?.shape[0] ?? 0;
  const { set, finish } = createSheetBuilder(rows, path);
  const unreadable: string[] = [];
  for (const { name, dataset, shape } of all.filter(({ shape }) => shape[0] === rows)) {
    const [values, width = 1] = [valuesOf(dataset), shape[1]];
    if (!values) unreadable.push(name);
    for (let c = 0; values && c < width; c++) {
      const column = width === 1 ? name : `${name}.${c}`;
      for (let row = 0; row < rows; row++) {
        const value = values[row * width + c];
        if (typeof value !== "object") set(row, column, value as number | bigint | string);
      }
    }
  }
  const others = all.filter(({ shape }) => shape[0] !== rows).map(({ name }) => name);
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
