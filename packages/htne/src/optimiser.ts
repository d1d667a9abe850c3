import {
  type AdamState,
  type Arena,
  adamRows,
  addClippedRows,
  type ChunkWork,
  defineTask,
  type Portable,
  RowMerger,
  type RowUpdates,
} from '@driftgraph/kernels/internal';

export type Optimiser = 'sgd' | 'adam';

/** A table of parameters, with Adam's running means if that is its optimiser. */
export type Parameters = AdamState | Pick<AdamState, 'values'>;

/** `values` must be in the arena. */
export function createParameters(
  arena: Arena,
  values: Float32Array,
  optimiser: Optimiser,
): Parameters {
  if (optimiser === 'sgd') return { values };
  return { values, means: arena.float32(values.length), squares: arena.float32(values.length) };
}

/** A hub appears in so many of a batch's samples that a plain step on their sum would overshoot. */
const LONGEST_SGD_GRADIENT = 16;

interface DescentState {
  readonly parameters: Parameters;
  readonly updates: RowUpdates;
}

/** Sums the chunks' gradients and steps. Run it with one chunk for each share of the rows. */
export const descend: (state: DescentState) => Portable<ChunkWork> = defineTask(
  import.meta.url,
  'descend',
  ({ parameters, updates }: DescentState, thread) => {
    const merger = new RowMerger(updates, thread);
    const { rows, slots } = merger;
    const { values: gradients, width } = updates;
    return (share, values) => {
      const count = merger.merge(values[1] | 0, share, values[0] | 0);
      const learningRate = values[2];
      if ('means' in parameters) {
        adamRows(parameters, rows, gradients, slots, count, width, learningRate, values[3]);
        return;
      }
      const table = parameters.values;
      addClippedRows(
        table,
        rows,
        gradients,
        slots,
        count,
        width,
        -learningRate,
        LONGEST_SGD_GRADIENT,
      );
    };
  },
);
