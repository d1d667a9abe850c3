import type { Scatter } from '../arrays/backend.ts';
import type { Block } from './memory.ts';
import { type Queue, whole } from './queue.ts';
import { GROUP, shader } from './shader.ts';

// a is the table, b the weights, and c what `listByRow` gives.
const SCATTER = shader(
  'size: u32, width: u32, add: u32',
  /* wgsl */ `
fn run(group: u32, thread: u32) {
  let at = group * ${GROUP} + thread;
  if (at >= call.size) { return; }
  var sum = select(0, outAt(at), call.add == 1);
  let row = at / call.width;
  let end = cWord(row + 1);
  for (var pair = cWord(row); pair < end; pair += 2) {
    sum += bAt(cWord(pair)) * aAt(cWord(pair + 1) * call.width + at % call.width);
  }
  put(at, sum);
}`,
);

/** Where each output row's pairs start and the last one's end, and then the (entry, source) pairs. */
function listByRow({ from, to, count }: Scatter<Block>, rows: number): Int32Array {
  const list = new Int32Array(rows + 1 + 2 * count);
  for (let entry = 0; entry < count; entry++) {
    const row = to ? to[entry] : entry;
    if (row >= 0) list[row] += 2;
  }
  for (let row = 0, end = rows + 1; row <= rows; row++) end = list[row] += end;
  for (let entry = count - 1; entry >= 0; entry--) {
    const row = to ? to[entry] : entry;
    if (row < 0) continue;
    list[--list[row]] = from ? from[entry] : entry;
    list[--list[row]] = entry;
  }
  return list;
}

/** One thread sums each output value, in the order of the entries, so the result is always the same. */
export function scatter(
  queue: Queue,
  out: Block,
  size: number,
  table: Block,
  entries: Scatter<Block>,
): void {
  if (size === 0) return;
  const { width, weights, add } = entries;
  const list = queue.upload(listByRow(entries, size / width));
  const operands = [whole(table), weights ? whole(weights) : 1, whole(list)];
  queue.dispatch(SCATTER, Math.ceil(size / GROUP), whole(out), operands, [size, width, +add]);
  queue.memory.release(list);
}
