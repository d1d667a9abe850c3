import { checkRows } from './checked-rows.ts';
import { checkArray } from './heap.ts';
import { defineTask, Job } from './job.ts';
import type { RowList } from './primitives.ts';
import { wasm } from './runtime.ts';

interface Scatter {
  readonly to: RowList;
  readonly from: RowList;
  /** Default: all 1. */
  readonly weights?: Float32Array;
  readonly count: number;
  readonly width: number;
  /** Adds to `out`. Otherwise rows are copied bit for bit, without weights. */
  readonly add: boolean;
  readonly threads: number;
}

const LEAST_SHARED_VALUES = 32_768;

const scatterShare = defineTask(import.meta.url, 'scatter', () => (share, values) => {
  const [out, to, table, from, weights, count, width, add, rows, shares] = values;
  const first = Math.floor((share * rows) / shares);
  const end = Math.floor(((share + 1) * rows) / shares);
  wasm.scatterRows(out, to, table, from, weights, count, width, add, first, end);
});

let job: Job | undefined;

/**
 * out[to[i]] += weights[i] × table[from[i]], in order of i, on several threads. Entries of `to`
 * that are not rows of `out` are skipped.
 */
export function scatterRows(
  out: Float32Array,
  table: Float32Array,
  { to, from, weights, count, width, add, threads }: Scatter,
): void {
  checkArray('scatterRows: out', out);
  checkRows('scatterRows: table', table, from, count, width);
  if (to) checkArray('scatterRows: to', to, count);
  if (weights) checkArray('scatterRows: weights', weights, count);
  if (out.length === 0) return;
  job ??= new Job(scatterShare(null));
  const shares = threads > 1 && count * width >= LEAST_SHARED_VALUES ? 2 * threads : 1;
  const addresses = [out, to, table, from, weights].map((array) => array?.byteOffset ?? 0);
  job.runOn(threads, shares, [...addresses, count, width, +add, out.length / width, shares]);
}
