import { toByteArray } from "base64-js";
import { DockhandError } from "../errors.ts";

const PAGE_BYTES = 65536;
/** Addresses then stay positive as 32-bit integers. */
const MOST_BYTES = 2 ** 31;

const modules = new Map<string, WebAssembly.Module>();

type ArrayType = Float64ArrayConstructor | Float32ArrayConstructor | Int32ArrayConstructor | Uint8ArrayConstructor;
type ArrayOf<T> = T extends { prototype: infer A } ? A : never;
type Layout = Record<string, readonly [type: ArrayType, length: number]>;

/** A kernel module's functions, and named arrays in its memory. Pass an array to a kernel as its `byteOffset`. */
export interface Workspace<Kernels, L extends Layout> {
  kernels: Kernels;
  arrays: { [Name in keyof L]: ArrayOf<L[Name][0]> };
}

/**
 * Instantiates a module from `compiled/` over a memory of its own that holds `layout`, zeroed.
 * The memory never grows, so the arrays stay valid, and it is collected along with them.
 * Arrays are 64-byte aligned and at least 64 bytes apart: a SIMD loop may run past the end of one.
 */
export function createWorkspace<Kernels, const L extends Layout>(
  kernel: KernelModule<Kernels>,
  layout: L,
): Workspace<Kernels, L> {
  let bytes = PAGE_BYTES; // The first page is left to the module's own constants.
  const places = Object.entries(layout).map(([name, [type, length]]) => {
    const offset = bytes;
    bytes += 64 * Math.ceil((type.BYTES_PER_ELEMENT * length) / 64 + 1);
    return { name, type, length, offset };
  });
  if (bytes > MOST_BYTES) {
    throw new DockhandError("too-large", `This needs ${(bytes / 2 ** 30).toFixed(1)} GiB at once; the limit is 2 GiB.`);
  }
  const memory = new WebAssembly.Memory({ initial: Math.ceil(bytes / PAGE_BYTES) });
  const { exports } = new WebAssembly.Instance(compile(kernel.binary), { env: { memory } });
  const arrays = places.map(({ name, type, length, offset }) => [name, new type(memory.buffer, offset, length)]);
  return { kernels: exports as Kernels, arrays: Object.fromEntries(arrays) };
}

/** A compiled module in base64, with the signatures of the functions that it exports. */
export interface KernelModule<Kernels> {
  binary: string;
  /** Never set: it only carries the type. */
  signatures?: Kernels;
}

function compile(binary: string): WebAssembly.Module {
  const module = modules.get(binary) ?? new WebAssembly.Module(toByteArray(binary) as BufferSource);
  modules.set(binary, module);
  return module;
}
