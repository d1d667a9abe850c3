// A quick search within each block. They are independent, so threads share them.
import { deriveSeed, Random, sharedArray } from '@driftgraph/core';
import { atOnce, ITEMS_PER_SPAN, type Work } from '@driftgraph/core/internal';
import { defineTask, Job } from '@driftgraph/kernels/internal';
import type { StaticGraph } from '@driftgraph/temporal-graph';
import { costOfRow } from '@driftgraph/temporal-graph/internal';
import { FEWEST_TO_DIVIDE, withPieces } from './divide.ts';
import { isShared, subnetworksOf } from './network.ts';
import { type Members, membersOf, nodesOf, type Partition, scatter } from './partition.ts';
import { proposeBlocks } from './refine.ts';

interface Proposals {
  readonly network: StaticGraph;
  readonly members: Members;
  readonly dispersion?: number;
  readonly seed: number;
  /** The result: each node's piece of its block. */
  readonly pieces: Int32Array;
}

function proposer({ network, members, dispersion, seed, pieces }: Proposals) {
  const subnetwork = subnetworksOf(network);
  return function* (block: number): Work {
    const nodes = nodesOf(members, block);
    if (nodes.length < FEWEST_TO_DIVIDE) return;
    const random = new Random(deriveSeed(seed, block));
    const found = yield* proposeBlocks(yield* subnetwork(nodes), random, dispersion);
    if (found) scatter(found.labels, nodes, pieces);
  };
}

const proposeInBlocks = defineTask(import.meta.url, 'proposeInBlocks', (proposals: Proposals) => {
  const propose = proposer(proposals);
  return (chunk, [first]) => atOnce(propose(first + chunk));
});

function shared(values: Int32Array): Int32Array {
  const copy = sharedArray(Int32Array, values.length);
  copy.set(values);
  return copy;
}

/** Threads cannot pause, so they get as many blocks at once as come to a span for each. */
function* proposeOnThreads(proposals: Proposals, threads: number): Work {
  const { network, members } = proposals;
  const { starts, nodes } = members;
  const state = { ...proposals, members: { starts: shared(starts), nodes: shared(nodes) } };
  using job = new Job(proposeInBlocks(state), threads);
  const propose = proposer(proposals);
  const cost = costOfRow(network);
  const itemsIn = (first: number, end: number) => (starts[end] - starts[first]) * cost;
  for (let first = 0, end = 1; end < starts.length; first = end++) {
    while (end + 1 < starts.length && itemsIn(first, end + 1) <= threads * ITEMS_PER_SPAN) end++;
    if (end - first === 1) yield* propose(first);
    else job.run(end - first, first);
    yield itemsIn(first, end);
  }
}

/** The blocks within each block, as far as the ties among its own nodes support any. */
export function* proposeWithin(
  network: StaticGraph,
  blocks: Partition,
  random: Random,
  { dispersion, threads = 1 }: { dispersion?: number; threads?: number },
): Work<Partition> {
  yield network.nodeCount;
  const onThreads = threads > 1 && isShared(network);
  const { nodeCount } = network;
  const pieces = onThreads ? sharedArray(Int32Array, nodeCount) : new Int32Array(nodeCount);
  const seed = random.below(2 ** 32);
  const proposals = { network, members: membersOf(blocks), dispersion, seed, pieces };
  yield nodeCount;
  if (onThreads) yield* proposeOnThreads(proposals, threads);
  else {
    const propose = proposer(proposals);
    for (let block = 0; block < blocks.count; block++) yield* propose(block);
  }
  return withPieces(blocks, pieces);
}
