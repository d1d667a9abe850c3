import type { Queries, RecentNeighbours } from '@driftgraph/backbone';
import type { DistinctNodes } from '@driftgraph/backbone/internal';
import { rowOf } from '@driftgraph/core';
import { gatherRows, tf, writeTensor } from '@driftgraph/tensor';
import type { Memory } from './memory.ts';

/** Each query's latest events. */
export interface Neighbourhoods {
  /** queries × neighbours × the width of an encounter; zeros where there is none. */
  readonly encounters: tf.Tensor;
  /** queries × 1 × neighbours: 0, or hugely negative where there is none. */
  readonly padding: tf.Tensor;
}

const NO_NEIGHBOUR = -1e9;
const NO_EVENT = -1;

/** `count` places for each query, filled with its node's earlier events from the latest back. */
function latestEvents({ nodes, times }: Queries, neighbours: RecentNeighbours, count: number) {
  const events = new Int32Array(nodes.length * count).fill(NO_EVENT);
  for (let query = 0; query < nodes.length; query++) {
    const earlier = neighbours.countBefore(nodes[query], times[query]);
    for (let i = 0; i < Math.min(count, earlier); i++) {
      events[query * count + i] = neighbours.eventAt(nodes[query], earlier - 1 - i);
    }
  }
  return events;
}

/** Partners recur, so each one's state is copied in once and the device spreads it. */
export function neighbourhoodsOf(
  queries: Queries,
  { neighbours, memory }: { neighbours: RecentNeighbours; memory: Memory },
  count: number,
  partners: DistinctNodes,
): Neighbourhoods {
  const { nodes, times } = queries;
  const { log } = neighbours;
  const places = nodes.length * count;
  const stateWidth = memory.states.columns;
  const detailWidth = memory.messages.columns - stateWidth;
  const events = latestEvents(queries, neighbours, count);
  // This loop does little else, so that its cache misses overlap.
  const [met, gaps] = [new Int32Array(places), new Float64Array(places)];
  for (let query = 0, place = 0; query < nodes.length; query++) {
    for (const end = place + count; place < end; place++) {
      if (events[place] === NO_EVENT) continue;
      met[place] = log.partnerOf(nodes[query], events[place]);
      gaps[place] = times[query] - log.times[events[place]];
    }
  }
  const padding = new Float32Array(places).fill(NO_NEIGHBOUR);
  // Row 0 of the partners' states stays zero.
  const partnerRows = new Int32Array(places);
  const details = writeTensor([places, detailWidth], (zeros) => {
    for (let place = 0; place < places; place++) {
      if (events[place] === NO_EVENT) continue;
      const node = nodes[Math.floor(place / count)];
      memory.writeDetails(node, events[place], gaps[place], zeros, place * detailWidth);
      partnerRows[place] = 1 + partners.rowOf(met[place]);
      padding[place] = 0;
    }
  });
  const states = writeTensor([1 + partners.nodes.length, stateWidth], (zeros) => {
    partners.nodes.forEach((node, row) => {
      zeros.set(rowOf(memory.states, node), (1 + row) * stateWidth);
    });
  });
  const encounters = tf.concat([gatherRows(states, partnerRows), details], 1);
  return {
    encounters: tf.reshape(encounters, [nodes.length, count, memory.messages.columns]),
    padding: tf.tensor3d(padding, [nodes.length, 1, count]),
  };
}
