import type { Random } from '@driftgraph/core';
import type { BlockModel } from './block-model.ts';
import { Mover } from './mover.ts';
import { NodeQueue } from './node-queue.ts';
import { NODES_BETWEEN_PAUSES, type Work } from './work.ts';

/** A greedy pass has all but settled by then. */
const MOST_VISITS_PER_NODE = 8;
/** A node whose block has a higher posterior sits out the later sweeps. */
const CERTAIN = 1 - 1e-5;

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
  const stride = Math.min(NODES_BETWEEN_PAUSES, nodeCount);
  for (let left = MOST_VISITS_PER_NODE * nodeCount; left > 0 && queue.length > 0; left -= stride) {
    climbSome(mover, queue, stride);
    mover.estimate();
    yield;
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
  const sweepSome = (some: Int32Array) => {
    for (let i = 0; i < some.length; i++) {
      const node = some[i];
      const drawn = mover.draw(mover.offerStranger(node, mover.lift(node), random), random);
      if (mover.scores[0] < CERTAIN) doubtful[count++] = node;
      observe?.(node);
      mover.place(node, drawn);
    }
  };
  for (let first = 0; first < nodes.length; first += NODES_BETWEEN_PAUSES) {
    sweepSome(nodes.subarray(first, first + NODES_BETWEEN_PAUSES));
    yield;
  }
  mover.estimate();
  return doubtful.subarray(0, count);
}
