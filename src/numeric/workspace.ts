import { toByteArray } from "base64-js";
import { DockhandError } from "../errors.ts";

const PAGE_BYTES = 65536;
/** Addresses then stay positive as 32-bit integers. */
const MOST_BYTES = 2 ** 31;

const modules = new Map<string, WebAssembly.Module>();
const spares = new Map<string, WeakRef<Instance>>();

/** Of a byte in a kernel's memory. */
export type Address = number;

interface Instance {
  exports: WebAssembly.Exports;
  buffer: ArrayBuffer;
}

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
  return arrange(layout, (bytes) => instantiate(kernel, bytes));
}

/**
 * The same for work that ends before the next call: fresh memory costs more than most such work does.
 * The arrays hold whatever the last borrower left in them.
 */
export function borrowWorkspace<Kernels, const L extends Layout>(
  kernel: KernelModule<Kernels>,
  layout: L,
): Workspace<Kernels, L> {
  return arrange(layout, (bytes) => {
    const spare = spares.get(kernel.binary)?.deref();
    if (spare && spare.buffer.byteLength >= bytes) return spare;
    const fresh = instantiate(kernel, Math.min(2 * bytes, MOST_BYTES));
    spares.set(kernel.binary, new WeakRef(fresh));
    return fresh;
  });
}

function arrange<Kernels, L extends Layout>(layout: L, provide: (bytes: number) => Instance): Workspace<Kernels, L> {
  let bytes = PAGE_BYTES; // The first page is left to the module's own constants.
  const places = Object.entries(layout).map(([name, [type, length]]) => {
    const offset = bytes;
    bytes += 64 * Math.ceil((type.BYTES_PER_ELEMENT * length) / 64 + 1);
    return { name, type, length, offset };
  });
  if (bytes > MOST_BYTES) {
    throw new DockhandError("too-large", `This needs ${(bytes / 2 ** 30).toFixed(1)} GiB at once; the limit is 2 GiB.`);
  }
  const { exports, buffer } = provide(bytes);
  const arrays = places.map(({ name, type, length, offset }) => [name, new type(buffer, offset, length)]);
  return { kernels: exports as Kernels, arrays: Object.fromEntries(arrays) };
}

function instantiate({ binary }: KernelModule<unknown>, bytes: number): Instance {
  const memory = new WebAssembly.Memory({ initial: Math.ceil(bytes / PAGE_BYTES) });
  return { exports: new WebAssembly.Instance(compile(binary), { env: { memory } }).exports, buffer: memory.buffer };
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
