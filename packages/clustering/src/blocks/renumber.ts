import { sharedArray } from '@driftgraph/core';
import { inSpans, type Work } from '@driftgraph/core/internal';
import { Arena, defineTask, Job } from '@driftgraph/kernels/internal';
import type { StaticGraph } from '@driftgraph/temporal-graph';
import { costOfRow } from '@driftgraph/temporal-graph/internal';

const NODES_PER_CHUNK = 512;

interface Renumbering {
  readonly from: StaticGraph;
  readonly to: StaticGraph;
  readonly order: Int32Array;
  readonly places: Int32Array;
}

const copyRows = defineTask(
  import.meta.url,
  'copyRows',
  ({ from, to, order, places }: Renumbering) => {
    const { offsets, neighbours, weights } = to;
    return (chunk, [firstChunk]) => {
      const first = (firstChunk + chunk) * NODES_PER_CHUNK;
      const last = Math.min(first + NODES_PER_CHUNK, to.nodeCount);
      let entry = offsets[first];
      for (let place = first; place < last; place++) {
        const node = order[place];
        for (let old = from.offsets[node], end = from.offsets[node + 1]; old < end; old++) {
          neighbours[entry] = from.neighbours[old];
          weights[entry++] = from.weights[old];
        }
        to.degrees[place] = from.degrees[node];
      }
      for (let i = offsets[first]; i < entry; i++) neighbours[i] = places[neighbours[i]];
    };
  },
);

/** The same network in the arena, with node `order[i]` at place `i`. `places` is the inverse. */
export function* renumber(
  arena: Arena,
  from: StaticGraph,
  order: Int32Array,
  places: Int32Array,
  threads?: number,
): Work<StaticGraph> {
  const { nodeCount } = from;
  const offsets = arena.int32(nodeCount + 1);
  yield* inSpans(nodeCount, (first, end) => {
    for (let place = first; place < end; place++) {
      offsets[place + 1] =
        offsets[place] + from.offsets[order[place] + 1] - from.offsets[order[place]];
    }
  });
  const to = {
    nodeCount,
    offsets,
    neighbours: arena.int32(offsets[nodeCount]),
    weights: arena.float32(offsets[nodeCount]),
    degrees: sharedArray(Float64Array, nodeCount),
  };
  using scratch = new Arena();
  using job = new Job(
    copyRows({ from, to, order: scratch.int32(order), places: scratch.int32(places) }),
    threads,
  );
  yield* inSpans(
    Math.ceil(nodeCount / NODES_PER_CHUNK),
    (first, end) => job.run(end - first, first),
    NODES_PER_CHUNK * costOfRow(from),
  );
  return to;
}
