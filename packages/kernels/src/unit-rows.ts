import { checkArray } from './heap.ts';
import { defineTask, Job } from './job.ts';
import { wasm } from './runtime.ts';

interface Rows {
  /** One for each row. */
  readonly scales: Float32Array;
  readonly width: number;
  readonly threads: number;
}

const BYTES = Float32Array.BYTES_PER_ELEMENT;
const LEAST_SHARED_VALUES = 32_768;

const passOverShare = defineTask(import.meta.url, 'unit', () => (share, values) => {
  const { 0: scales, 1: rows, 2: width, 3: shares, 4: add, 5: out, 6: table, 7: units } = values;
  const first = Math.floor((share * rows) / shares);
  const count = Math.floor(((share + 1) * rows) / shares) - first;
  const [at, own] = [BYTES * first * width, scales + BYTES * first];
  if (units) wasm.rejectRows(out + at, own, table + at, units + at, count, width, add);
  else wasm.unitRows(out + at, own, table + at, count, width);
});

let job: Job | undefined;

function pass(name: string, tables: Float32Array[], rows: Rows, add = false): void {
  const { scales, width, threads } = rows;
  const size = scales.length * width;
  checkArray(name, scales);
  for (const table of tables) checkArray(name, table, size);
  job ??= new Job(passOverShare(null));
  const shares = size >= LEAST_SHARED_VALUES ? threads : 1;
  const [out, table, units = 0] = tables.map((array) => array.byteOffset);
  job.runOn(threads, shares, [
    scales.byteOffset,
    scales.length,
    width,
    shares,
    +add,
    out,
    table,
    units,
  ]);
}

/** out[i] = table[i] / ‖table[i]‖, on several threads, with the factors in `scales`. Zeros stay so. */
export function unitRows(out: Float32Array, table: Float32Array, rows: Rows): void {
  pass('unitRows: each array', [out, table], rows);
}

/** out[i] = scales[i] × (table[i] − (table[i] · units[i]) units[i]), which is the gradient of `unitRows`. */
export function rejectRows(
  out: Float32Array,
  table: Float32Array,
  units: Float32Array,
  rows: Rows & { readonly add?: boolean },
): void {
  pass('rejectRows: each array', [out, table, units], rows, rows.add);
}
