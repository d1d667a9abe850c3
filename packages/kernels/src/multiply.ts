import { InputError } from '@driftgraph/core';
import { allocate, allocateForGood, checkArray, release } from './heap.ts';
import { defineTask, Job, MOST_THREADS, resolveThreads } from './job.ts';
import { mapArrays } from './map.ts';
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
  /** A row to add to each of the product's, where `add` is not set. */
  readonly bias?: Float32Array;
  /** The negative values of `left` count as 0, and cost nothing. Not with `transposeRight`. */
  readonly rectifyLeft?: boolean;
  /** Laid out as `out`, which gets 0 at no cost where this is not positive. Only with `transposeRight` alone. */
  readonly mask?: Float32Array;
  /** Each array holds this many matrices, one after another. Default 1. */
  readonly batches?: number;
  /** It may be left to idle threads: keep the arrays as they are, and `out` unread, until `finishDeferred`. */
  readonly deferred?: boolean;
  readonly threads?: number;
}

/** A packed block of the right matrix stays in the second-level cache. */
const BLOCK_INNER = 256;
const BLOCK_COLUMNS = 256;
const BLOCK_ROWS = 512;
/** A masked product packs nothing, so its block has to stay in the first-level cache. */
const MASKED_COLUMNS = 48;
const [TILE_ROWS, TILE_COLUMNS] = [4, 8];
/** Room for that block, and for the lists of a rectified product. */
const SCRATCH_LENGTH = BLOCK_INNER * (BLOCK_COLUMNS + 136);
/** Below this many multiplications a second thread costs more than it saves. */
const LEAST_SHARED_WORK = 200_000;
/** An output this small cannot be shared out, so a long inner dimension is cut into slabs instead. */
const MOST_SLAB_VALUES = 65_536;
const MOST_DOT_LINES = 16;
const MOST_MIXED_ROWS = 2;
const MOST_SLABS = 16;
/** Slabs must be summed at once, so a deferred product goes without them unless it is very long. */
const MOST_DEFERRED_SLABS = 4;
const BYTES = Float32Array.BYTES_PER_ELEMENT;

/** `matrix` counts the batches and, within each, the slabs. */
function multiplyBlock(values: Float64Array, matrix: number, block: number, scratch: number): void {
  const { 0: out, 1: left, 2: right, 3: bias, 4: rows, 5: inner, 6: columns } = values;
  const { 7: transposeLeft, 8: transposeRight, 9: add } = values;
  const { 10: blockRows, 11: blockColumns, 12: slabs, 16: rectifyLeft, 17: mask } = values;
  const batch = Math.floor(matrix / slabs);
  const first = Math.floor(((matrix % slabs) * inner) / slabs);
  const length = Math.floor((((matrix % slabs) + 1) * inner) / slabs) - first;
  const blocksAcross = Math.ceil(columns / blockColumns);
  const row = Math.floor(block / blocksAcross) * blockRows;
  const column = (block % blocksAcross) * blockColumns;
  const leftRowStep = BYTES * (transposeLeft ? 1 : inner);
  const leftInnerStep = BYTES * (transposeLeft ? rows : 1);
  const rightInnerStep = BYTES * (transposeRight ? 1 : columns);
  const rightColumnStep = BYTES * (transposeRight ? inner : 1);
  const to = out + BYTES * ((matrix * rows + row) * columns + column);
  const height = Math.min(blockRows, rows - row);
  const breadth = Math.min(blockColumns, columns - column);
  const leftRows = left + BYTES * batch * rows * inner + row * leftRowStep;
  const rightColumns = right + BYTES * batch * inner * columns + column * rightColumnStep;
  if (mask) {
    const [within, rowBytes] = [mask + to - out, BYTES * columns];
    wasm.maskedDots(to, within, rowBytes, leftRows, rightColumns, height, inner, breadth, scratch);
    return;
  }
  const plain = blocksAcross === 1 && slabs === 1 && !bias && !rectifyLeft;
  const thin = plain && Math.min(rows, columns) <= MOST_DOT_LINES;
  // Where both matrices run along the inner dimension, a few dot products need no packing.
  if (thin && leftInnerStep === BYTES && rightInnerStep === BYTES && !add) {
    wasm.dotRows(to, leftRows, 0, height, rightColumns, 0, columns, inner);
    return;
  }
  if (plain && rows <= MOST_MIXED_ROWS && !transposeLeft && !transposeRight) {
    // A tile would be half empty.
    if (!add) wasm.clear(to, BYTES * rows * columns);
    wasm.mixRows(to, 0, rows, leftRows, 0, rightColumns, 0, inner, columns);
    return;
  }
  const primitive = rectifyLeft ? wasm.multiplyRectifiedBlock : wasm.multiplyBlock;
  const depth = Math.ceil(length / Math.ceil(length / BLOCK_INNER)) || 1;
  // With no inner dimension, one pass still has to write the zeros.
  for (let done = 0; done === 0 || done < length; done += depth) {
    const adds = done > 0 || add;
    primitive(
      to,
      BYTES * columns,
      leftRows + (first + done) * leftInnerStep,
      leftRowStep,
      leftInnerStep,
      rightColumns + (first + done) * rightInnerStep,
      rightInnerStep,
      rightColumnStep,
      height,
      Math.min(depth, length - done),
      breadth,
      adds ? to : bias && bias + BYTES * column,
      adds ? BYTES * columns : 0,
      scratch,
    );
  }
}

const multiplyBlocks = defineTask(import.meta.url, 'multiply', (scratch: Float32Array, thread) => {
  const ownScratch = scratch.byteOffset + thread * SCRATCH_LENGTH * BYTES;
  return (chunk, values) => {
    const { 13: blocksPerMatrix, 14: blocks, 15: blocksPerChunk } = values;
    const end = Math.min((chunk + 1) * blocksPerChunk, blocks);
    for (let i = chunk * blocksPerChunk; i < end; i++) {
      multiplyBlock(values, Math.floor(i / blocksPerMatrix), i % blocksPerMatrix, ownScratch);
    }
  };
});

let job: Job | undefined;

/** The size of the blocks when `length` is cut into `parts`, in whole tiles. */
const blockSize = (length: number, parts: number, tile: number) =>
  Math.ceil(length / parts / tile) * tile;

function multiplySlabs(
  out: Float32Array,
  left: Float32Array,
  right: Float32Array,
  product: Product,
  slabs: number,
): void {
  const { rows, inner, columns, batches = 1 } = product;
  job ??= new Job(multiplyBlocks(allocateForGood(Float32Array, MOST_THREADS * SCRATCH_LENGTH)));
  const work = batches * rows * inner * columns;
  const threads = work >= LEAST_SHARED_WORK ? (product.threads ?? resolveThreads()) : 1;
  const blockColumns = blockSize(
    columns,
    Math.ceil(columns / (product.mask ? MASKED_COLUMNS : BLOCK_COLUMNS)),
    TILE_COLUMNS,
  );
  const across = Math.ceil(columns / blockColumns);
  // A multiple of this many blocks down gives each thread the same share.
  const even = Math.ceil(threads / (across * batches * slabs));
  const blockRows = blockSize(rows, even * Math.ceil(rows / BLOCK_ROWS / even), TILE_ROWS);
  const blocksPerMatrix = across * Math.ceil(rows / blockRows);
  const blocks = batches * slabs * blocksPerMatrix;
  const blocksPerChunk = Math.ceil((blocks * LEAST_SHARED_WORK) / 4 / (work + 1));
  job[product.deferred ? 'deferOn' : 'runOn'](threads, Math.ceil(blocks / blocksPerChunk), [
    out.byteOffset,
    left.byteOffset,
    right.byteOffset,
    product.bias?.byteOffset ?? 0,
    rows,
    inner,
    columns,
    product.transposeLeft ? 1 : 0,
    product.transposeRight ? 1 : 0,
    product.add ? 1 : 0,
    blockRows,
    blockColumns,
    slabs,
    blocksPerMatrix,
    blocks,
    blocksPerChunk,
    product.rectifyLeft ? 1 : 0,
    product.mask?.byteOffset ?? 0,
  ]);
}

function checkLayout(product: Product): void {
  const { transposeLeft, transposeRight, rectifyLeft, mask, add, bias } = product;
  if (rectifyLeft && transposeRight) {
    throw new InputError('multiply: rectifyLeft does not go with transposeRight.');
  }
  if (mask && (!transposeRight || transposeLeft || add || bias)) {
    throw new InputError(
      'multiply: a mask needs transposeRight, and no transposeLeft, add or bias.',
    );
  }
}

/** A matrix product on several threads, of arrays from an Arena. It cannot be called within a task. */
export function multiply(
  out: Float32Array,
  left: Float32Array,
  right: Float32Array,
  product: Product,
): void {
  const { rows, inner, columns, batches = 1, bias, add, mask } = product;
  const size = batches * rows * columns;
  checkArray('multiply: out', out, size);
  checkArray('multiply: left', left, batches * rows * inner);
  checkArray('multiply: right', right, batches * inner * columns);
  if (bias) checkArray('multiply: bias', bias, columns);
  if (mask) checkArray('multiply: mask', mask, size);
  checkLayout(product);
  if (size === 0) return;
  const slabs = Math.min(2 * Math.floor(inner / (4 * BLOCK_INNER)), MOST_SLABS);
  const whole = slabs < 2 || (product.deferred && slabs <= MOST_DEFERRED_SLABS);
  if (whole || size > MOST_SLAB_VALUES || batches > 1 || bias || mask) {
    multiplySlabs(out, left, right, product, 1);
    return;
  }
  const partials = allocate(Float32Array, slabs * size, false);
  multiplySlabs(partials, left, right, { ...product, add: false, deferred: false }, slabs);
  const sum = { data: out.subarray(0, size), offset: 0, steps: [0, 1] };
  const terms = { data: partials, offset: 0, steps: [size, 1] };
  mapArrays('copy', [slabs, size], sum, [terms], { add, threads: resolveThreads(product.threads) });
  release(partials);
}
