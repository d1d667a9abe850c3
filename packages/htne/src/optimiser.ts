import {
  type AdamState,
  type Arena,
  adamRows,
  addRows,
  type ChunkWork,
  defineTask,
  type Portable,
  pairedDots,
  RowMerger,
  type RowUpdates,
} from '@driftgraph/kernels/internal';

export type Optimiser = 'sgd' | 'adam';

/** A table of parameters, with Adam's running means if that is its optimiser. */
export type Parameters = AdamState | Pick<AdamState, 'values'>;

export function createParameters(
  arena: Arena,
  values: ArrayLike<number>,
  optimiser: Optimiser,
): Parameters {
  const copy = arena.float32(values);
  if (optimiser === 'sgd') return { values: copy };
  return { values: copy, means: arena.float32(copy.length), squares: arena.float32(copy.length) };
}

/** A hub appears in so many of a batch's samples that a plain step on their sum would overshoot. */
const LONGEST_SGD_GRADIENT = 16;

interface DescentState {
  readonly parameters: Parameters;
  readonly updates: RowUpdates;
  /** For each thread, a value for each slot. */
  readonly scratch: Float32Array[];
}

/** Sums the chunks' gradients and steps. Run it with one chunk for each share of the rows. */
export const descend: (state: DescentState) => Portable<ChunkWork> = defineTask(
  import.meta.url,
  'descend',
  ({ parameters, updates, scratch }: DescentState, thread) => {
    const merger = new RowMerger(updates, thread);
    const { rows, slots } = merger;
    const { values: gradients, width } = updates;
    const scales = scratch[thread];
    return (share, [shares, chunks, learningRate, step]) => {
      const count = merger.merge(chunks, share, shares);
      if ('means' in parameters) {
        adamRows(parameters, rows, gradients, slots, count, width, learningRate, step);
        return;
      }
      pairedDots(scales, gradients, slots, gradients, slots, count, width);
      for (let i = 0; i < count; i++) {
        scales[i] = -learningRate * Math.min(1, LONGEST_SGD_GRADIENT / Math.sqrt(scales[i]));
      }
      addRows(parameters.values, rows, gradients, slots, count, width, scales);
    };
  },
);
