import {
  checkInteger,
  createMatrix,
  deriveSeed,
  type Matrix,
  Random,
  type RunOptions,
} from '@driftgraph/core';
import {
  Arena,
  checkMemory,
  createControl,
  createRowUpdates,
  Job,
} from '@driftgraph/kernels/internal';
import { negativeTable, type TemporalGraph } from '@driftgraph/temporal-graph';
import { applyWalks, learnWalk, type SkipGram } from './skip-gram.ts';
import { createPairLists } from './walk-pairs.ts';
import { createWalker, type WalkOptions } from './walks.ts';

export interface Node2vecOptions extends WalkOptions, RunOptions {
  /** Default 128. */
  dimensions?: number;
  /** Default 10. */
  walksPerNode?: number;
  /** The most steps between a centre and its context. Default 10. */
  window?: number;
  /** For each pair. Default 5. */
  negatives?: number;
}

/** word2vec's, which falls to nothing over the one pass. */
const LEARNING_RATE = 0.025;
/** A walk draws this many times `negatives` nodes for its pairs to share. */
const NEGATIVE_POOL = 4;
const MOST_WALKS_PER_STEP = 16;
/** Few walks at once on a small graph, where they would meet the same rows and take too few steps. */
const NODES_PER_WALK = 200;

/**
 * node2vec (Grover and Leskovec, 2016): one pass of skip-gram over biased random walks, which
 * ignore times and directions. Rows keep their trained lengths.
 *
 * @example const embedding = await node2vec(graph, { p: 1, q: 0.5 });
 */
export async function node2vec(
  graph: TemporalGraph,
  options: Node2vecOptions = {},
): Promise<Matrix> {
  const { nodeCount, eventCount } = graph;
  const { seed = 0 } = options;
  const width = checkInteger('dimensions', options.dimensions ?? 128);
  const walksPerNode = checkInteger('walksPerNode', options.walksPerNode ?? 10);
  const window = checkInteger('window', options.window ?? 10, 1, 100);
  const negatives = checkInteger('negatives', options.negatives ?? 5, 1, 100);
  const tableBytes = 4 * nodeCount * width;
  checkMemory(
    2 * tableBytes,
    tableBytes + 40 * eventCount,
    'Use a smaller graph or fewer dimensions.',
  );
  const walker = createWalker(graph, options);
  const { degrees } = walker.graph;
  const random = new Random(seed);

  using arena = new Arena();
  const starts = random.shuffle(arena.int32([...degrees.keys()].filter((node) => degrees[node])));
  const walks = walksPerNode * starts.length;
  const control = createControl(options, 'node2vec', walks + 1);
  const { threads } = control;
  const table = arena.matrix(2 * nodeCount, width);
  const centres = table.data.subarray(0, nodeCount * width);
  for (let i = 0; i < centres.length; i++) centres[i] = (2 * random.next() - 1) / width;

  const chunks = Math.min(Math.ceil(starts.length / NODES_PER_WALK), MOST_WALKS_PER_STEP);
  const shared = 4 * Math.ceil((NEGATIVE_POOL * negatives) / 4);
  const slotsPerChunk = 2 * walker.walkLength + shared;
  const updates = createRowUpdates(arena, { chunks, slotsPerChunk, width, threads });
  const scratch = Array.from({ length: threads }, () => {
    const lists = createPairLists(arena, walker.walkLength, window);
    const pairs = lists.byCentre.rows.length;
    return {
      lists,
      pairCentres: arena.int32(pairs),
      negativeRows: arena.int32(shared),
      negativeSlots: arena.int32(shared),
      dots: arena.float32(Math.max(pairs, walker.walkLength * shared, chunks * slotsPerChunk)),
    };
  });
  const noise = negativeTable(degrees);
  const settings = { window, negatives, seed: deriveSeed(seed, 0) };
  const model: SkipGram = { walker, starts, noise, table, updates, scratch, ...settings };
  const learn = arena.adopt(new Job(learnWalk(model), threads));
  const apply = arena.adopt(new Job(applyWalks(model), threads));
  for (let done = 0; done < walks; done += chunks) {
    const count = Math.min(chunks, walks - done);
    const shares = Math.min(threads, count);
    learn.run(count, done);
    apply.run(shares, count, shares, LEARNING_RATE * (1 - done / walks));
    await control.pause(count);
  }
  await control.finish();
  return createMatrix(nodeCount, width, centres);
}
