import type { Scatter } from '../arrays/backend.ts';
import type { Block } from './memory.ts';
import { type Queue, whole } from './queue.ts';
import { GROUP, powerOfTwo, shader } from './shader.ts';

/** Threads share the sum of a row with more entries than this, up to so many threads in all. */
const ENTRIES_PER_THREAD = 32;
const MOST_THREADS = 2 ** 22;

// a is the table, b the weights, and c what `listByRow` gives. `lanes` threads share one sum.
const SCATTER = shader(
  'size: u32, width: u32, add: u32, lanes: u32',
  /* wgsl */ `
var<workgroup> sums: array<f32, ${GROUP}>;
fn run(group: u32, thread: u32) {
  let slots = ${GROUP} / call.lanes;
  let lane = thread / slots;
  let at = group * slots + thread % slots;
  let row = min(at, call.size - 1) / call.width;
  let end = cWord(row + 1);
  var sum = 0.0;
  for (var pair = cWord(row) + 2 * lane; pair < end; pair += 2 * call.lanes) {
    sum += bAt(cWord(pair)) * aAt(cWord(pair + 1) * call.width + at % call.width);
  }
  for (var half = call.lanes / 2; half > 0; half /= 2) {
    if (lane >= half && lane < 2 * half) { sums[thread] = sum; }
    workgroupBarrier();
    if (lane < half) { sum += sums[thread + half * slots]; }
  }
  if (lane == 0 && at < call.size) { put(at, sum + select(0, outAt(at), call.add == 1)); }
}`,
);

/** Where each output row's pairs start and the last one's end, and then the (entry, source) pairs. */
function listByRow({ from, to, count }: Scatter<Block>, rows: number) {
  const list = new Int32Array(rows + 1 + 2 * count);
  for (let entry = 0; entry < count; entry++) {
    const row = to ? to[entry] : entry;
    if (row >= 0) list[row]++;
  }
  let longest = 0;
  for (let row = 0, end = rows + 1; row <= rows; row++) {
    longest = Math.max(longest, list[row]);
    end += 2 * list[row];
    list[row] = end;
  }
  for (let entry = count - 1; entry >= 0; entry--) {
    const row = to ? to[entry] : entry;
    if (row < 0) continue;
    const pair = list[row] - 2;
    list[row] = pair;
    list[pair] = entry;
    list[pair + 1] = from ? from[entry] : entry;
  }
  return { list, longest };
}

/** Each output value is summed in a fixed order, with no atomics, so the result is always the same. */
export function scatter(
  queue: Queue,
  out: Block,
  size: number,
  table: Block,
  entries: Scatter<Block>,
): void {
  if (size === 0) return;
  const { width, weights, add } = entries;
  const { list, longest } = listByRow(entries, size / width);
  const lanes = powerOfTwo(Math.min(longest / ENTRIES_PER_THREAD, MOST_THREADS / size, GROUP));
  const block = queue.upload(list);
  const operands = [whole(table), weights ? whole(weights) : 1, whole(block)];
  const groups = Math.ceil((size * lanes) / GROUP);
  queue.dispatch(SCATTER, groups, whole(out), operands, [size, width, +add, lanes]);
  queue.memory.release(block);
}
