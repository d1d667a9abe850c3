import type { Queries, RecentNeighbours } from '@driftgraph/backbone';
import { DistinctNodes } from '@driftgraph/backbone/internal';
import { createMatrix, rowOf } from '@driftgraph/core';
import { gatherRows, tf, toTensor } from '@driftgraph/tensor';
import type { Memory } from './memory.ts';

/** Each query's latest events. */
export interface Neighbourhoods {
  /** queries × neighbours × the width of an encounter; zeros where there is none. */
  readonly encounters: tf.Tensor;
  /** queries × 1 × neighbours: 0, or hugely negative where there is none. */
  readonly padding: tf.Tensor;
}

const NO_NEIGHBOUR = -1e9;

/** Partners recur, so each one's state is copied in once and the device spreads it. */
export function neighbourhoodsOf(
  { nodes, times }: Queries,
  { neighbours, memory }: { neighbours: RecentNeighbours; memory: Memory },
  count: number,
): Neighbourhoods {
  const { log } = neighbours;
  const places = nodes.length * count;
  const details = createMatrix(places, memory.messages.columns - memory.states.columns);
  const padding = new Float32Array(places).fill(NO_NEIGHBOUR);
  const partners = new DistinctNodes();
  // Row 0 of the partners' states stays zero.
  const partnerRows = new Int32Array(places);
  for (let query = 0; query < nodes.length; query++) {
    const node = nodes[query];
    const earlier = neighbours.countBefore(node, times[query]);
    for (let i = 0, place = query * count; i < Math.min(count, earlier); i++, place++) {
      const event = neighbours.eventAt(node, earlier - 1 - i);
      const gap = times[query] - log.times[event];
      memory.writeDetails(node, event, gap, details.data, place * details.columns);
      partnerRows[place] = 1 + partners.rowOf(log.partnerOf(node, event));
      padding[place] = 0;
    }
  }
  const states = createMatrix(1 + partners.nodes.length, memory.states.columns);
  for (const [row, node] of partners.nodes.entries()) {
    states.data.set(rowOf(memory.states, node), (1 + row) * states.columns);
  }
  const encounters = tf.concat([gatherRows(toTensor(states), partnerRows), toTensor(details)], 1);
  return {
    encounters: tf.reshape(encounters, [nodes.length, count, memory.messages.columns]),
    padding: tf.tensor3d(padding, [nodes.length, 1, count]),
  };
}
