import { counted, InputError } from '@driftgraph/core';
import { usableMemory } from '@driftgraph/core/internal';
import { MOST_PAGES, memory, PAGE_BYTES, wasm, workerSetup } from './runtime.ts';

const CACHE_LINE = 64;
const GROWTH_PAGES = 256;
/** Address 0 means "no list" to the primitives, and the last line keeps addresses from wrapping. */
const FIRST = CACHE_LINE;
const END = MOST_PAGES * PAGE_BYTES - CACHE_LINE;

/** Arrays that are never released lie below this, so that they do not split the room for a large table. */
const LASTING_END = 2 ** 26;

let lasting = FIRST;
/** Free stretches, by address. */
const gaps = [{ start: LASTING_END, end: END }];
/** Memory from here on was never handed out, so it is zero and costs nothing yet. */
let untouched = LASTING_END;
/** The memory gets a new buffer each time that it grows, and the earlier ones stay valid. */
const buffers = new WeakSet<ArrayBufferLike>();

const roundUp = (bytes: number) => Math.ceil(Math.max(bytes, 1) / CACHE_LINE) * CACHE_LINE;
const gigabytes = (bytes: number) => `${(bytes / 2 ** 30).toFixed(1)} GiB`;

/**
 * Says what is lacking, unless `heapBytes` more fit in the kernels' memory, and those with
 * `otherBytes` in the machine.
 */
export function memoryShortage(heapBytes: number, otherBytes: number): string | undefined {
  const free = gaps.reduce((sum, gap) => sum + gap.end - gap.start, 0);
  const machine = usableMemory();
  const needs = (bytes: number) => `This needs about ${gigabytes(bytes)} of memory, but`;
  if (heapBytes > free) return `${needs(heapBytes)} WebAssembly has room for ${gigabytes(free)}.`;
  if (heapBytes + otherBytes <= machine) return undefined;
  return `${needs(heapBytes + otherBytes)} the machine has ${gigabytes(machine)}.`;
}

/** Throws if there is a `memoryShortage`. `remedy` is a sentence that says what to lower. */
export function checkMemory(heapBytes: number, otherBytes: number, remedy: string): void {
  const shortage = memoryShortage(heapBytes, otherBytes);
  if (shortage) throw new InputError(`${shortage} ${remedy}`);
}

export interface TypedArrayClass<T> {
  new (buffer: ArrayBufferLike, byteOffset: number, length: number): T;
  readonly BYTES_PER_ELEMENT: number;
}

function viewAt<T>(Type: TypedArrayClass<T>, start: number, length: number): T {
  const end = start + roundUp(length * Type.BYTES_PER_ELEMENT);
  const pages = memory.buffer.byteLength / PAGE_BYTES;
  // Some memory always follows an array, as `mapArrays` reads a little past the end.
  if (end >= pages * PAGE_BYTES) {
    memory.grow(Math.min(Math.ceil(end / PAGE_BYTES) + GROWTH_PAGES, MOST_PAGES) - pages);
  }
  const { buffer } = memory;
  buffers.add(buffer);
  return new Type(buffer, start, length);
}

/** An array that the primitives and all threads can use, until `release`. Prefer an `Arena`. */
export function allocate<T>(Type: TypedArrayClass<T>, length: number, zeroed = true): T {
  if (workerSetup) throw new Error('A task cannot allocate: put its arrays in its state.');
  const bytes = roundUp(length * Type.BYTES_PER_ELEMENT);
  const position = gaps.findIndex((gap) => gap.end - gap.start >= bytes);
  if (position < 0) {
    throw new InputError(
      `There is no room for ${gigabytes(bytes)} more in WebAssembly's ${gigabytes(END)} of memory. Use a smaller input or fewer dimensions.`,
    );
  }
  const gap = gaps[position];
  const { start } = gap;
  const end = start + bytes;
  const array = viewAt(Type, start, length);
  gap.start = end;
  if (gap.start === gap.end) gaps.splice(position, 1);
  if (zeroed && start < untouched) wasm.clear(start, Math.min(end, untouched) - start);
  untouched = Math.max(untouched, end);
  return array;
}

/** Zeros for a primitive's own scratch space, which lasts as long as the process. */
export function allocateForGood<T>(Type: TypedArrayClass<T>, length: number): T {
  const start = lasting;
  lasting += roundUp(length * Type.BYTES_PER_ELEMENT);
  if (lasting > LASTING_END) throw new Error('The scratch space has outgrown LASTING_END.');
  return viewAt(Type, start, length);
}

/** Throws unless the array is in the kernels' memory and has `length` values or more. */
export function checkArray(name: string, array: Float32Array | Int32Array, length = 0): void {
  // A worker's buffers are clones, but the thread that runs a job checks the same arrays.
  if (!workerSetup && !buffers.has(array?.buffer)) {
    throw new InputError(`${name} must come from an Arena, as arena.float32(values) does.`);
  }
  if (!(array.length >= length)) {
    throw new InputError(`${name} has ${counted(array.length, 'value')}, but needs ${length}.`);
  }
}

/** The size of the arrays within `value` that are not in the kernels' memory. */
export function bytesOutsideHeap(value: unknown): number {
  if (typeof value !== 'object' || value === null) return 0;
  if (ArrayBuffer.isView(value)) return buffers.has(value.buffer) ? 0 : value.byteLength;
  return Object.values(value).reduce((sum, item) => sum + bytesOutsideHeap(item), 0);
}

/** Takes back an array from `allocate`, which must not be used again. */
export function release(array: ArrayBufferView): void {
  if (!buffers.has(array.buffer)) throw new InputError('release takes an array from allocate.');
  const { byteOffset, byteLength } = array;
  const freed = { start: byteOffset, end: byteOffset + roundUp(byteLength) };
  let position = 0;
  for (let end = gaps.length; position < end; ) {
    const middle = (position + end) >> 1;
    if (gaps[middle].start <= freed.start) position = middle + 1;
    else end = middle;
  }
  if (gaps[position - 1]?.end > freed.start) throw new Error('An array was released twice.');
  if (gaps[position]?.start === freed.end) freed.end = gaps.splice(position, 1)[0].end;
  if (gaps[position - 1]?.end === freed.start) freed.start = gaps.splice(--position, 1)[0].start;
  gaps.splice(position, 0, freed);
}
