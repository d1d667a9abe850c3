import * as operations from '../assembly/operations.ts';
import { allocateForGood } from './heap.ts';
import { defineTask, Job, MOST_THREADS } from './job.ts';
import { wasm } from './runtime.ts';

/** The output, and then a, b and c. */
export const ARRAYS = 4;
const MOST_AXES = 16;
/** What `mapRows` takes, padded to whole cache lines. */
const BLOCK_WORDS = 32;

/** A map as all threads see it. Steps are in bytes: `ARRAYS` for each axis, the innermost first. */
export interface Plan {
  readonly lengths: Int32Array;
  readonly steps: Int32Array;
  readonly addresses: Int32Array;
  /** Where operands that are plain numbers are put. */
  readonly constants: Float32Array;
  readonly blocks: Int32Array;
}

const mapParts = defineTask(import.meta.url, 'map', (plan: Plan, thread) => {
  const { lengths, steps, addresses } = plan;
  const block = plan.blocks.subarray(thread * BLOCK_WORDS);
  const blockAddress = block.byteOffset;
  const primitives: ((block: number) => void)[] = [];
  for (const [name, code] of Object.entries(operations)) primitives[code] = wasm[`${name}Map`];
  const ownLengths = new Int32Array(MOST_AXES);

  function walk(operation: number, axis: number): void {
    if (axis < 2) {
      primitives[operation](blockAddress);
      return;
    }
    for (let i = 0; i < ownLengths[axis]; i++) {
      walk(operation, axis - 1);
      advance(axis, 1);
    }
    advance(axis, -ownLengths[axis]);
  }

  function advance(axis: number, count: number): void {
    for (let i = 0; i < ARRAYS; i++) block[3 * i] += count * steps[axis * ARRAYS + i];
  }

  // Destructuring a typed array would take longer than a small map does.
  function mapOnePart(part: number, values: Float64Array): void {
    const axes = values[1];
    const cutAxis = values[2];
    const partLength = values[3];
    for (let axis = 0; axis < axes; axis++) ownLengths[axis] = lengths[axis];
    ownLengths[cutAxis] = Math.min(partLength, lengths[cutAxis] - part * partLength);
    for (let i = 0; i < ARRAYS; i++) {
      block[3 * i] = addresses[i];
      block[3 * i + 1] = steps[ARRAYS + i];
      block[3 * i + 2] = steps[i];
    }
    advance(cutAxis, part * partLength);
    block[0] += part * values[4];
    block[12] = ownLengths[1];
    block[13] = 4 * ownLengths[0];
    block[14] = values[5];
    block[15] = addresses[0];
    walk(values[0], axes - 1);
  }

  return (chunk, values) => {
    const end = Math.min((chunk + 1) * values[7], values[6]);
    for (let part = chunk * values[7]; part < end; part++) mapOnePart(part, values);
  };
});

/**
 * The job's values: operation, axes, the axis to cut, a part's length, its output's bytes, whether
 * to fold, the number of parts, and the parts in a chunk.
 */
export function createMapJob(): { plan: Plan; job: Job } {
  const plan = {
    lengths: allocateForGood(Int32Array, MOST_AXES),
    steps: allocateForGood(Int32Array, MOST_AXES * ARRAYS),
    addresses: allocateForGood(Int32Array, ARRAYS),
    constants: allocateForGood(Float32Array, ARRAYS),
    blocks: allocateForGood(Int32Array, MOST_THREADS * BLOCK_WORDS),
  };
  return { plan, job: new Job(mapParts(plan)) };
}
