import type { Random } from '@driftgraph/core';
import { ITEMS_PER_SPAN, inSpans, type Work } from '@driftgraph/core/internal';
import { costOfRow } from '@driftgraph/temporal-graph/internal';
import type { BlockModel } from './block-model.ts';
import { Mover } from './mover.ts';
import { NodeQueue } from './node-queue.ts';
import { readAhead } from './tally.ts';

/** A greedy pass has all but settled by then. */
const MOST_VISITS_PER_NODE = 8;
/** A node whose block has a higher posterior sits out the later sweeps. */
const CERTAIN = 1 - 1e-4;

function climbSome(mover: Mover, queue: NodeQueue, visits: number): void {
  const { network, labels } = mover.model;
  for (let i = 0; i < visits && queue.length > 0; i++) {
    const node = queue.pop();
    const best = mover.lift(node);
    mover.place(node, best);
    if (best > 0) queue.wakeNeighbours(network, node, labels);
  }
}

/** Moves these nodes, and then any that they disturb, each to its likeliest block. */
export function* climb(model: BlockModel, nodes: Int32Array): Work {
  const { nodeCount } = model.network;
  const mover = new Mover(model);
  const queue = new NodeQueue(nodeCount, nodes);
  const cost = costOfRow(model.network);
  const stride = Math.min(Math.ceil(ITEMS_PER_SPAN / cost), nodeCount);
  for (let left = MOST_VISITS_PER_NODE * nodeCount; left > 0 && queue.length > 0; left -= stride) {
    climbSome(mover, queue, stride);
    mover.estimate();
    yield stride * cost;
  }
}

/**
 * A sweep of Gibbs sampling: draws each node's block from its posterior given the others'. `observe`
 * sees each posterior in the mover. Returns the nodes that are still in doubt.
 */
export function* sweep(
  mover: Mover,
  nodes: Int32Array,
  random: Random,
  observe?: (node: number) => void,
): Work<Int32Array> {
  const doubtful = new Int32Array(nodes.length);
  let count = 0;
  const sweepSome = (first: number, end: number) => {
    for (let i = first; i < end; i++) {
      const node = nodes[i];
      readAhead(mover.model.network, mover.model.labels, nodes, i);
      const best = mover.lift(node);
      const tied = mover.tally.count;
      const drawn = mover.draw(mover.offerStranger(node, best, random), random);
      // Until a stranger has been tried, nothing is known of the blocks that the node has no tie to.
      const hasTriedAll = mover.tally.count > tied || tied >= mover.model.count;
      if (mover.scores[0] < CERTAIN || !hasTriedAll) doubtful[count++] = node;
      observe?.(node);
      mover.place(node, drawn);
    }
  };
  yield* inSpans(nodes.length, sweepSome, costOfRow(mover.model.network));
  mover.estimate();
  return doubtful.subarray(0, count);
}
