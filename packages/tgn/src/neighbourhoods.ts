import type { Queries, RecentNeighbours } from '@driftgraph/backbone';
import type { DistinctNodes } from '@driftgraph/backbone/internal';
import { rowOf } from '@driftgraph/core';
import { tf, writeTensor } from '@driftgraph/tensor';
import type { Memory } from './memory.ts';

/** Each query's latest events. */
export interface Neighbourhoods {
  /** Partners recur, so each one's state is here once. Row 0 is zeros, for where there is none. */
  readonly states: tf.Tensor;
  /** queries × neighbours: rows of `states`. */
  readonly partners: tf.Tensor2D;
  /** queries × neighbours × the rest of an encounter; zeros where there is none. */
  readonly details: tf.Tensor;
  /** queries × 1 × neighbours: 0, or hugely negative where there is none. */
  readonly padding: tf.Tensor;
}

const NO_NEIGHBOUR = -1e9;

export function neighbourhoodsOf(
  { nodes, times }: Queries,
  { neighbours, memory }: { neighbours: RecentNeighbours; memory: Memory },
  count: number,
  partners: DistinctNodes,
): Neighbourhoods {
  const places = nodes.length * count;
  const stateWidth = memory.states.columns;
  const detailWidth = memory.messages.columns - stateWidth;
  const padding = new Float32Array(places).fill(NO_NEIGHBOUR);
  const partnerRows = new Int32Array(places);
  const details = writeTensor([nodes.length, count, detailWidth], (zeros) => {
    for (let query = 0; query < nodes.length; query++) {
      const node = nodes[query];
      const earlier = neighbours.countBefore(node, times[query]);
      for (let i = 0, place = query * count; i < Math.min(count, earlier); i++, place++) {
        const position = earlier - 1 - i;
        const gap = times[query] - neighbours.timeAt(node, position);
        memory.writeDetails(
          node,
          neighbours.eventAt(node, position),
          gap,
          zeros,
          place * detailWidth,
        );
        partnerRows[place] = 1 + partners.rowOf(neighbours.partnerAt(node, position));
        padding[place] = 0;
      }
    }
  });
  const states = writeTensor([1 + partners.nodes.length, stateWidth], (zeros) => {
    partners.nodes.forEach((node, row) => {
      zeros.set(rowOf(memory.states, node), (1 + row) * stateWidth);
    });
  });
  return {
    states,
    partners: tf.tensor2d(partnerRows, [nodes.length, count], 'int32'),
    details,
    padding: tf.tensor3d(padding, [nodes.length, 1, count]),
  };
}
