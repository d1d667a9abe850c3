import { type AdamArrays, type AdamStep, stepSize } from '../arrays/backend.ts';
import type { Block } from './memory.ts';
import { type Queue, whole } from './queue.ts';
import { bitsOf, GROUP, shader } from './shader.ts';

// A dispatch writes one array: the means (0), the squares (1), or the values from those two (2).
const ADAM = shader(
  'stage: u32, size: u32, weightDecay: f32, stepSize: f32',
  /* wgsl */ `
fn run(group: u32, thread: u32) {
  let at = group * ${GROUP} + thread;
  if (at >= call.size) { return; }
  let gradient = aAt(at) * cAt(0) + call.weightDecay * bAt(at);
  let old = outAt(at);
  switch (call.stage) {
    case 0: { put(at, old + 0.1 * (gradient - old)); }
    case 1: { put(at, old + 0.001 * (gradient * gradient - old)); }
    default: { put(at, old - call.stepSize * aAt(at) / (sqrt(bAt(at)) + 1e-8)); }
  }
}`,
);

export function adam(
  queue: Queue,
  { values, means, squares, gradients, scale }: AdamArrays<Block>,
  size: number,
  step: AdamStep,
): void {
  const fields = [size, bitsOf(step.weightDecay), bitsOf(stepSize(step))];
  const forMoments = [whole(gradients), whole(values), scale ? whole(scale) : 1];
  const groups = Math.ceil(size / GROUP);
  queue.dispatch(ADAM, groups, whole(means), forMoments, [0, ...fields]);
  queue.dispatch(ADAM, groups, whole(squares), forMoments, [1, ...fields]);
  queue.dispatch(ADAM, groups, whole(values), [whole(means), whole(squares)], [2, ...fields]);
}
