import type { Arena } from '@driftgraph/kernels/internal';
import { CHUNK_SIZE } from './chunks.ts';

/** Rows that a chunk's samples meet. Sample `s` has entries `offsets[s]` to `offsets[s + 1]` − 1. */
export interface Partners {
  readonly offsets: Int32Array;
  /** Each entry's row in the table. */
  readonly rows: Int32Array;
  /** Its place among the chunk's different rows. */
  readonly slots: Int32Array;
  /** Its dot product with the sample's source. */
  readonly dots: Float32Array;
  /** The loss's derivative for each of `dots`. */
  readonly dotSlopes: Float32Array;
}

export function createPartners(arena: Arena, perSample: number): Partners {
  const entries = CHUNK_SIZE * perSample;
  return {
    offsets: arena.int32(CHUNK_SIZE + 1),
    rows: arena.int32(entries),
    slots: arena.int32(entries),
    dots: arena.float32(entries),
    dotSlopes: arena.float32(entries),
  };
}
