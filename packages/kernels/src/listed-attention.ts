import { checkRows } from './checked-rows.ts';
import { fastExp } from './fast-math.ts';
import { allocate, checkArray, release } from './heap.ts';
import { defineTask, Job } from './job.ts';
import { memory, wasm } from './runtime.ts';

/** Queries that each attend to a few items. An item is a listed row of `table`, then its own details. */
export interface ListedAttention {
  readonly heads: number;
  /** The number of probes for each head. */
  readonly probeCount: number;
  /** Each query's probe. */
  readonly rows: Int32Array;
  /** Each query has `count` places, of which the first `lengths[query]` hold items. */
  readonly count: number;
  readonly lengths: Int32Array;
  readonly lists: Int32Array;
  readonly table: Float32Array;
  readonly tableWidth: number;
  readonly details: Float32Array;
  readonly detailWidth: number;
  /** queries × heads × count: the softmax, which the forward pass writes and the backward pass reads. */
  readonly shares: Float32Array;
  /** Laid out as `shares`, which they multiply. Default: all 1. */
  readonly factors?: Float32Array;
  readonly threads: number;
}

const BYTES = Float32Array.BYTES_PER_ELEMENT;
const CHUNKS = 8;
/** Keeps the threads' scratch space on separate cache lines. */
const SPARE_VALUES = 32;

function softmax(
  scores: Float32Array,
  from: number,
  length: number,
  out: Float32Array,
  at: number,
) {
  let [highest, total] = [-Infinity, 0];
  for (let i = 0; i < length; i++) highest = Math.max(highest, scores[from + i]);
  for (let i = 0; i < length; i++) {
    out[at + i] = fastExp(scores[from + i] - highest);
    total += out[at + i];
  }
  for (let i = 0; i < length; i++) {
    out[at + i] /= total;
    scores[from + i] = out[at + i];
  }
}

/** Turns the gradient of a softmax's result into that of its scores, in place. */
function passBack(
  slopes: Float32Array,
  from: number,
  length: number,
  shares: Float32Array,
  at: number,
) {
  let mean = 0;
  for (let i = 0; i < length; i++) mean += slopes[from + i] * shares[at + i];
  for (let i = 0; i < length; i++) slopes[from + i] = shares[at + i] * (slopes[from + i] - mean);
}

function scale(values: Float32Array, from: number, length: number, by: Float32Array, at: number) {
  for (let i = 0; i < length; i++) values[from + i] *= by[at + i];
}

/**
 * Both passes take a vector's dot products with a query's items, turn those into weights, and mix
 * the items. A chunk owns a range of the output's rows, so a probe's gradient has a fixed order.
 */
const attendChunk = defineTask(import.meta.url, 'attend', (_: null, thread) => (chunk, values) => {
  const [out, given, rowsAt, lengthsAt, lists, table, details, sharesAt, factorsAt, scratch] =
    values;
  const [scratchLength, queries, heads, probes, count, tableWidth, detailWidth, backward] =
    Array.from(values.subarray(10, 18), (value) => value | 0);
  const { buffer } = memory;
  const rows = new Int32Array(buffer, rowsAt, queries);
  const lengths = new Int32Array(buffer, lengthsAt, queries);
  const shares = new Float32Array(buffer, sharesAt, queries * heads * count);
  const factors = factorsAt ? new Float32Array(buffer, factorsAt, shares.length) : undefined;
  const weightsAt = scratch + BYTES * thread * scratchLength;
  const weights = new Float32Array(buffer, weightsAt, 2 * heads * count);
  const forTable = weightsAt + weights.byteLength;
  const forDetails = forTable + BYTES * heads * tableWidth;
  const [tableBytes, detailBytes] = [BYTES * tableWidth, BYTES * detailWidth];
  const rowBytes = tableBytes + detailBytes;
  const [givenRows, outRows] = backward ? [queries, probes] : [probes, queries];
  const first = Math.floor((chunk * outRows) / CHUNKS);
  const end = Math.floor(((chunk + 1) * outRows) / CHUNKS);
  for (let head = 0; head < heads; head++) {
    wasm.clear(out + (head * outRows + first) * rowBytes, (end - first) * rowBytes);
  }

  for (let query = 0; query < queries; query++) {
    const length = lengths[query];
    const outRow = backward ? rows[query] : query;
    if (outRow < first || outRow >= end || length === 0) continue;
    const list = lists + BYTES * query * count;
    const ownDetails = details + query * count * detailBytes;
    for (let head = 0; head < heads; head++) {
      const from = given + (head * givenRows + (backward ? query : rows[query])) * rowBytes;
      wasm.scatterRows(forTable + head * tableBytes, 0, from, 0, 0, 1, tableWidth, 0, 0, 1);
      const to = forDetails + head * detailBytes;
      wasm.scatterRows(to, 0, from + tableBytes, 0, 0, 1, detailWidth, 0, 0, 1);
    }
    const size = heads * length;
    wasm.dotRows(weightsAt, forTable, 0, heads, table, list, length, tableWidth);
    wasm.dotRows(
      weightsAt + BYTES * size,
      forDetails,
      0,
      heads,
      ownDetails,
      0,
      length,
      detailWidth,
    );
    for (let i = 0; i < size; i++) weights[i] += weights[size + i];
    for (let head = 0; head < heads; head++) {
      const at = (query * heads + head) * count;
      if (!backward) softmax(weights, head * length, length, shares, at);
      if (factors) scale(weights, head * length, length, factors, at);
      if (backward) passBack(weights, head * length, length, shares, at);
    }
    wasm.clear(forTable, heads * rowBytes);
    wasm.mixRows(forTable, 0, heads, weightsAt, 0, table, list, length, tableWidth);
    wasm.mixRows(forDetails, 0, heads, weightsAt, 0, ownDetails, 0, length, detailWidth);
    for (let head = 0; head < heads; head++) {
      const to = out + (head * outRows + outRow) * rowBytes;
      wasm.addRows(to, 0, forTable + head * tableBytes, 0, 1, tableWidth, 1, 0);
      wasm.addRows(to + tableBytes, 0, forDetails + head * detailBytes, 0, 1, detailWidth, 1, 0);
    }
  }
});

let job: Job | undefined;

/**
 * From probes (heads × probeCount × an item's width) to each query's mean item under the softmax
 * of probe · item (heads × queries × that width). With `backward`, from the gradient of the means
 * to that of the probes.
 */
export function attendListed(
  out: Float32Array,
  given: Float32Array,
  attention: ListedAttention,
  backward = false,
): void {
  const { heads, probeCount, rows, count, lengths, lists, table, tableWidth } = attention;
  const { details, detailWidth, shares, factors, threads } = attention;
  const [queries, width] = [rows.length, tableWidth + detailWidth];
  const [probes, means] = backward ? [out, given] : [given, out];
  checkArray('attendListed: probes', probes, heads * probeCount * width);
  checkRows('attendListed: probes', probes.subarray(0, probeCount * width), rows, queries, width);
  checkArray('attendListed: means', means, heads * queries * width);
  checkArray('attendListed: lengths', lengths, queries);
  checkRows('attendListed: table', table, lists, queries * count, tableWidth);
  checkArray('attendListed: details', details, queries * count * detailWidth);
  for (const array of [shares, factors ?? shares]) {
    checkArray('attendListed: shares and factors', array, queries * heads * count);
  }
  if (lengths.some((length) => length < 0 || length > count)) {
    throw new RangeError(`attendListed: each length must be from 0 to ${count}.`);
  }
  job ??= new Job(attendChunk(null));
  const scratchLength = heads * (2 * count + width) + SPARE_VALUES;
  const scratch = allocate(Float32Array, threads * scratchLength, false);
  const arrays = [out, given, rows, lengths, lists, table, details, shares, factors, scratch];
  const shape = [scratchLength, queries, heads, probeCount, count, tableWidth, detailWidth];
  job.runOn(threads, CHUNKS, [
    ...arrays.map((array) => array?.byteOffset ?? 0),
    ...shape,
    +backward,
  ]);
  release(scratch);
}
