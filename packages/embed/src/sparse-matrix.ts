import type { Work } from '@driftgraph/core/internal';
import { type Arena, sumRows } from '@driftgraph/kernels/internal';
import type { StaticGraph } from '@driftgraph/temporal-graph';
import { inRows } from '@driftgraph/temporal-graph/internal';

export const NODES_PER_CHUNK = 256;

/** A graph's weights, rescaled, in the kernels' memory. */
export interface SparseMatrix {
  readonly rows: number;
  readonly offsets: Int32Array;
  readonly neighbours: Int32Array;
  readonly weights: Float32Array;
}

/** The weight from `node` to `other` is multiplied by `scale(node, other)`. */
export function* loadSparse(
  arena: Arena,
  graph: StaticGraph,
  scale: (node: number, other: number) => number,
): Work<SparseMatrix> {
  const offsets = arena.int32(graph.offsets);
  const neighbours = arena.int32(graph.neighbours.length);
  const weights = arena.float32(neighbours.length);
  yield* inRows(graph, (first, end) => {
    for (let node = first; node < end; node++) {
      for (let entry = offsets[node]; entry < offsets[node + 1]; entry++) {
        neighbours[entry] = graph.neighbours[entry];
        weights[entry] = graph.weights[entry] * scale(node, neighbours[entry]);
      }
    }
  });
  return { rows: graph.nodeCount, offsets, neighbours, weights };
}

/** The first row of a chunk, and the one after its last. */
export function rowsOfChunk({ rows }: SparseMatrix, chunk: number): [number, number] {
  return [chunk * NODES_PER_CHUNK, Math.min((chunk + 1) * NODES_PER_CHUNK, rows)];
}

/** Sets one chunk's rows of `out` to those of matrix × table. */
export function multiplyChunk(
  out: Float32Array,
  matrix: SparseMatrix,
  table: Float32Array,
  width: number,
  chunk: number,
): void {
  const [first, end] = rowsOfChunk(matrix, chunk);
  // Filling shared memory is far quicker by the byte.
  new Uint8Array(out.buffer, out.byteOffset + 4 * first * width, 4 * (end - first) * width).fill(0);
  sumRows(out, matrix.offsets, first, end, matrix.weights, table, matrix.neighbours, width);
}
