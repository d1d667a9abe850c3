import type { Queries, RecentNeighbours } from '@driftgraph/backbone';
import type { DistinctNodes } from '@driftgraph/backbone/internal';
import { type Items, tf, toTensor, writeTensor } from '@driftgraph/tensor';
import type { Memory } from './memory.ts';

/** Each query's latest encounters. Partners recur, so each one's state is in the table once. */
export function neighbourhoodsOf(
  { nodes, times }: Queries,
  { neighbours, memory }: { neighbours: RecentNeighbours; memory: Memory },
  count: number,
  partners: DistinctNodes,
): Items {
  const detailWidth = memory.messages.columns - memory.states.columns;
  const lengths = new Int32Array(nodes.length);
  const lists = new Int32Array(nodes.length * count);
  const events = new Int32Array(lists.length);
  const gaps = new Float64Array(lists.length);
  // Empty places point at row 0, so there must be one.
  partners.rowOf(0);
  // The look-ups have a short loop of their own, in which their cache misses overlap.
  for (let query = 0; query < nodes.length; query++) {
    const node = nodes[query];
    const earlier = neighbours.countBefore(node, times[query]);
    lengths[query] = Math.min(count, earlier);
    for (let i = 0, place = query * count; i < lengths[query]; i++, place++) {
      const position = earlier - 1 - i;
      events[place] = neighbours.eventAt(node, position);
      gaps[place] = times[query] - neighbours.timeAt(node, position);
      lists[place] = partners.rowOf(neighbours.partnerAt(node, position));
    }
  }
  return {
    table: toTensor(memory.states, partners.nodes),
    lists: tf.tensor2d(lists, [nodes.length, count], 'int32'),
    details: writeTensor([nodes.length, count, detailWidth], (zeros) => {
      for (let query = 0; query < nodes.length; query++) {
        for (let i = 0, place = query * count; i < lengths[query]; i++, place++) {
          memory.writeDetails(nodes[query], events[place], gaps[place], zeros, place * detailWidth);
        }
      }
    }),
    lengths: tf.tensor1d(lengths, 'int32'),
  };
}
