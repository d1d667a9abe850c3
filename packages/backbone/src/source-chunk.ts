import type { Arena } from '@driftgraph/kernels/internal';
import { SOURCE } from '@driftgraph/temporal-graph';
import type { ChunkView } from './chunk-view.ts';
import { CHUNK_SIZE } from './chunks.ts';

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

/** One thread's working space, in the kernels' memory. */
export type SourceScratch = Pick<SourceChunk, 'nodes' | 'rows' | 'slots'>;

export function createSourceScratch(arena: Arena): SourceScratch {
  return {
    nodes: arena.int32(CHUNK_SIZE),
    rows: arena.int32(CHUNK_SIZE),
    slots: arena.int32(CHUNK_SIZE),
  };
}

export class DistinctSources implements SourceChunk {
  chunk = 0;
  count = 0;
  gradients: Float32Array;
  readonly nodes: Int32Array;
  readonly weights: Float64Array = new Float64Array(CHUNK_SIZE);
  readonly table: Float32Array;
  readonly rows: Int32Array;
  readonly slots: Int32Array;
  readonly #view: ChunkView;
  /** Where a slot is among the sources. An entry left by an earlier chunk fails the check in `load`. */
  readonly #sourceOfSlot: Int32Array;

  constructor(view: ChunkView, { nodes, rows, slots }: SourceScratch) {
    this.gradients = view.gradients;
    this.table = view.table;
    this.nodes = nodes;
    this.rows = rows;
    this.slots = slots;
    this.#view = view;
    this.#sourceOfSlot = new Int32Array(view.squares.length);
  }

  /** Lists the sources of the chunk that the view has loaded. */
  load(chunk: number): void {
    const { nodes, weights, rows, slots } = this;
    const { batch, first, count, sourceRows, sourceSlots, gradients } = this.#view;
    const sourceOfSlot = this.#sourceOfSlot;
    let found = 0;
    for (let sample = 0; sample < count; sample++) {
      const slot = sourceSlots[sample];
      const node = batch.nodes[(first + sample) * batch.stride + SOURCE];
      let source = sourceOfSlot[slot];
      if (source >= found || slots[source] !== slot || nodes[source] !== node) {
        source = found++;
        sourceOfSlot[slot] = source;
        nodes[source] = node;
        weights[source] = 0;
        rows[source] = sourceRows[sample];
        slots[source] = slot;
      }
      weights[source] += batch.weights[first + sample];
    }
    this.chunk = chunk;
    this.count = found;
    this.gradients = gradients;
  }
}
