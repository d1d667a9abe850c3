import { checkRows } from './checked-rows.ts';
import { checkArray } from './heap.ts';
import { defineTask, Job } from './job.ts';
import { wasm } from './runtime.ts';

/** Many small products, each of whose right matrices is `count` listed rows of one table. */
export interface ListedProduct {
  readonly batches: number;
  /** Of each left matrix, which has `count` columns, or with `transposeRight` has `width`. */
  readonly rows: number;
  readonly count: number;
  readonly width: number;
  readonly transposeRight: boolean;
  readonly threads: number;
}

const BYTES = Float32Array.BYTES_PER_ELEMENT;
const WORK_PER_CHUNK = 100_000;

const multiplyChunk = defineTask(import.meta.url, 'listed', () => (chunk, values) => {
  const { 0: out, 1: left, 2: table, 3: lists, 4: batches, 5: rows, 6: count, 7: width } = values;
  const { 8: transposeRight, 9: batchesPerChunk } = values;
  const [narrow, wide] = [BYTES * rows * count, BYTES * rows * width];
  const first = chunk * batchesPerChunk;
  const end = Math.min(first + batchesPerChunk, batches);
  if (!transposeRight) wasm.clear(out + first * wide, (end - first) * wide);
  for (let at = first; at < end; at++) {
    const list = lists + BYTES * at * count;
    if (transposeRight)
      wasm.dotRows(out + at * narrow, left + at * wide, 0, rows, table, list, count, width);
    else wasm.mixRows(out + at * wide, 0, rows, left + at * narrow, 0, table, list, count, width);
  }
});

let job: Job | undefined;

/** As `multiply` by the gathered rows, which are never copied. `lists` has `count` for each batch. */
export function multiplyListed(
  out: Float32Array,
  left: Float32Array,
  table: Float32Array,
  lists: Int32Array,
  { batches, rows, count, width, transposeRight, threads }: ListedProduct,
): void {
  checkArray('multiplyListed: out', out, batches * rows * (transposeRight ? count : width));
  checkArray('multiplyListed: left', left, batches * rows * (transposeRight ? width : count));
  checkRows('multiplyListed: table', table, lists, batches * count, width);
  job ??= new Job(multiplyChunk(null));
  const batchesPerChunk = Math.ceil(WORK_PER_CHUNK / (rows * count * width + 1));
  const addresses = [out, left, table, lists].map((array) => array.byteOffset);
  const shape = [batches, rows, count, width, +transposeRight, batchesPerChunk];
  job.runOn(threads, Math.ceil(batches / batchesPerChunk), [...addresses, ...shape]);
}
