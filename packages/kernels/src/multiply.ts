import { allocate } from './heap.ts';
import { defineTask, Job, MOST_THREADS, resolveThreads } from './job.ts';
import { wasm } from './runtime.ts';

/** out (rows × columns) = left (rows × inner) × right (inner × columns) */
export interface Product {
  readonly rows: number;
  readonly inner: number;
  readonly columns: number;
  /** `left` is stored as inner × rows. */
  readonly transposeLeft?: boolean;
  /** `right` is stored as columns × inner. */
  readonly transposeRight?: boolean;
  /** Adds to `out` instead of replacing it. */
  readonly add?: boolean;
  readonly threads?: number;
}

/** A packed block of the right matrix stays in the second-level cache. */
const BLOCK_INNER = 256;
const BLOCK_COLUMNS = 128;
const SCRATCH_LENGTH = BLOCK_INNER * (BLOCK_COLUMNS + 8);
/** Below this many multiplications a second thread costs more than it saves. */
const LEAST_SHARED_WORK = 200_000;
const BYTES = Float32Array.BYTES_PER_ELEMENT;

const multiplyBlocks = defineTask(import.meta.url, 'multiply', (scratch: Float32Array, thread) => {
  const ownScratch = scratch.byteOffset + thread * SCRATCH_LENGTH * BYTES;
  return (chunk, values) => {
    const [out, left, right, rows, inner, columns, blockRows, blockColumns, ...flags] = values;
    const [transposeLeft, transposeRight, add] = flags;
    const blocksAcross = Math.ceil(columns / blockColumns);
    const row = Math.floor(chunk / blocksAcross) * blockRows;
    const column = (chunk % blocksAcross) * blockColumns;
    const leftRowStep = BYTES * (transposeLeft ? 1 : inner);
    const leftInnerStep = BYTES * (transposeLeft ? rows : 1);
    const rightInnerStep = BYTES * (transposeRight ? 1 : columns);
    const rightColumnStep = BYTES * (transposeRight ? inner : 1);
    // With no inner dimension, one pass still has to write the zeros.
    for (let done = 0; done === 0 || done < inner; done += BLOCK_INNER) {
      wasm.multiplyBlock(
        out + BYTES * (row * columns + column),
        BYTES * columns,
        left + row * leftRowStep + done * leftInnerStep,
        leftRowStep,
        leftInnerStep,
        right + done * rightInnerStep + column * rightColumnStep,
        rightInnerStep,
        rightColumnStep,
        Math.min(blockRows, rows - row),
        Math.min(BLOCK_INNER, inner - done),
        Math.min(blockColumns, columns - column),
        done > 0 ? 1 : add,
        ownScratch,
      );
    }
  };
});

let job: Job | undefined;

/** The size of the blocks when `length` is cut into `parts`, in whole tiles. */
const blockSize = (length: number, parts: number) => Math.ceil(length / parts / 8) * 8;

/** A matrix product on several threads, of arrays from an Arena. It cannot be called within a task. */
export function multiply(
  out: Float32Array,
  left: Float32Array,
  right: Float32Array,
  product: Product,
): void {
  const { rows, inner, columns } = product;
  if (rows * columns === 0) return;
  job ??= new Job(multiplyBlocks(allocate(Float32Array, MOST_THREADS * SCRATCH_LENGTH, false)));
  const shared = rows * inner * columns >= LEAST_SHARED_WORK;
  const threads = shared ? (product.threads ?? resolveThreads()) : 1;
  const blockColumns = blockSize(columns, Math.ceil(columns / BLOCK_COLUMNS));
  const across = Math.ceil(columns / blockColumns);
  const blockRows = blockSize(rows, Math.max(Math.ceil(threads / across), Math.ceil(rows / 512)));
  job.runOn(threads, across * Math.ceil(rows / blockRows), [
    out.byteOffset,
    left.byteOffset,
    right.byteOffset,
    rows,
    inner,
    columns,
    blockRows,
    blockColumns,
    product.transposeLeft ? 1 : 0,
    product.transposeRight ? 1 : 0,
    product.add ? 1 : 0,
  ]);
}
