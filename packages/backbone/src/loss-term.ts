import type { Portable } from '@driftgraph/kernels';
import type { ChunkView } from './chunk-view.ts';
import type { SampleView } from './sample-view.ts';
import type { SourceChunk } from './source-chunk.ts';

/** One thread's part in a loss. */
export interface TermWork {
  /** Returns the chunk's loss and adds its derivatives to the view, both with the samples' weights. */
  ofChunk?(chunk: ChunkView): number;
  /** Simpler and slower: returns one sample's loss and adds its derivatives to the view, both before the sample's weight. */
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
