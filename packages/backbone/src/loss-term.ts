import type { Portable } from '@driftgraph/kernels';
import type { SampleView } from './sample-view.ts';

/** The `count` different sources of one chunk. The lists have an entry for each. */
export interface SourceChunk {
  chunk: number;
  count: number;
  readonly nodes: Int32Array;
  /** The summed weight of its samples. */
  readonly weights: Float64Array;
  readonly table: Float32Array;
  /** Its row in `table`. */
  readonly rows: Int32Array;
  gradients: Float32Array;
  /** Its row in `gradients`. */
  readonly slots: Int32Array;
}

/** One thread's part in a loss. */
export interface TermWork {
  /** Returns one sample's loss and adds its derivatives to the view, both before the sample's weight. */
  ofSample?(sample: SampleView): number;
  /** For a loss on the sources alone: returns the chunk's weighted loss, and adds to `gradients`. */
  ofSources?(chunk: SourceChunk): number;
}

/** A loss that runs on the fast path, where several share one pass over a batch's rows. */
export interface LossTerm {
  readonly name: string;
  readonly work: Portable<TermWork>;
  /** Set by each pass to its loss, summed over the batch. */
  value: number;
}
