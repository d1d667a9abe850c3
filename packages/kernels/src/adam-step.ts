import { checkArray } from './heap.ts';
import { defineTask, Job } from './job.ts';
import { type AdamState, adamRows, addRows } from './primitives.ts';
import { memory } from './runtime.ts';

interface AdamStep {
  readonly learningRate: number;
  /** Counts from 1. */
  readonly step: number;
  /** This times each value is added to its gradient. */
  readonly weightDecay: number;
  readonly threads: number;
}

const CHUNK = 8192;

const stepChunk = defineTask(import.meta.url, 'adam', () => (chunk, numbers) => {
  const { 0: size, 1: learningRate, 2: step, 3: weightDecay } = numbers;
  const length = Math.min(CHUNK, size - chunk * CHUNK);
  const { buffer } = memory;
  const partOf = (at: number) => new Float32Array(buffer, numbers[at] + 4 * chunk * CHUNK, length);
  const [values, means, squares, gradients] = [partOf(4), partOf(5), partOf(6), partOf(7)];
  if (weightDecay > 0) addRows(gradients, null, values, null, 1, length, weightDecay);
  adamRows({ values, means, squares }, null, gradients, null, 1, length, learningRate, step);
});

let job: Job | undefined;

/** `adamRows` for a whole table, on several threads. It overwrites `gradients`. */
export function adamStep(
  { values, means, squares }: AdamState,
  gradients: Float32Array,
  { learningRate, step, weightDecay, threads }: AdamStep,
): void {
  const arrays = [values, means, squares, gradients];
  for (const array of arrays) checkArray('adamStep: each array', array, values.length);
  job ??= new Job(stepChunk(null));
  const addresses = arrays.map((array) => array.byteOffset);
  const numbers = [values.length, learningRate, step, weightDecay, ...addresses];
  job.runOn(threads, Math.ceil(values.length / CHUNK), numbers);
}
