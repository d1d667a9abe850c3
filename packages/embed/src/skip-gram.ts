// Skip-gram with negative sampling, a walk at a time. One table holds every node's vector as a
// centre and, after those, as a context. A step takes the gradients of a few walks at once.
import { deriveSeed, type Matrix, Random } from '@driftgraph/core';
import {
  addRows,
  type ChunkWork,
  defineTask,
  dotRows,
  mixRows,
  type Portable,
  pairedDots,
  RowMerger,
  type RowUpdates,
  RowWriter,
  readAhead,
  sumRows,
} from '@driftgraph/kernels/internal';
import { type AliasTable, drawAlias } from '@driftgraph/temporal-graph';
import { type PairLists, WalkPairs } from './walk-pairs.ts';
import { fillWalk, type Walker } from './walks.ts';

/** One thread's room. */
export interface Scratch {
  readonly lists: PairLists;
  /** The table row of each pair's centre. */
  readonly pairCentres: Int32Array;
  readonly negativeRows: Int32Array;
  readonly negativeSlots: Int32Array;
  readonly dots: Float32Array;
}

export interface SkipGram {
  readonly walker: Walker;
  /** The nodes that walks start from, in turn. */
  readonly starts: Int32Array;
  readonly noise: AliasTable;
  readonly table: Matrix;
  readonly updates: RowUpdates;
  readonly scratch: Scratch[];
  readonly window: number;
  readonly negatives: number;
  readonly seed: number;
}

type SkipGramTask = (model: SkipGram) => Portable<ChunkWork>;

/** A row moves at most this many learning rates in a step, however many pairs it is in. */
const LONGEST_STEP = 150;
const SIGMOID_REACH = 12;
const SIGMOID_STEPS = 64;
const SIGMOID = Float32Array.from(
  { length: 2 * SIGMOID_REACH * SIGMOID_STEPS + 1 },
  (_, i) => 1 / (1 + Math.exp(SIGMOID_REACH - (i + 0.5) / SIGMOID_STEPS)),
);

function sigmoid(value: number): number {
  const index = ((value + SIGMOID_REACH) * SIGMOID_STEPS) | 0;
  return index >>> 0 < SIGMOID.length ? SIGMOID[index] : +(value > 0);
}

/** Chunk c finds the ascent direction of walk `firstWalk` + c. */
export const learnWalk: SkipGramTask = defineTask(
  import.meta.url,
  'learnWalk',
  (model: SkipGram, thread) => {
    const { walker, starts, noise, updates, window, negatives, seed } = model;
    const { data: table, columns: width } = model.table;
    const { lists, pairCentres, negativeRows, negativeSlots, dots } = model.scratch[thread];
    const { byCentre, byContext } = lists;
    const { nodeCount } = walker.graph;
    const shared = negativeRows.length;
    const writer = new RowWriter(updates);
    const pairs = new WalkPairs(lists, walker.walkLength, window);
    const walk = new Int32Array(walker.walkLength);
    const random = new Random();

    const pullPairs = (rows: Int32Array, count: number, firstSlot: number) => {
      const { offsets, weights } = byCentre;
      const pairCount = offsets[count];
      for (let centre = 0, pair = 0; centre < count; centre++) {
        for (const end = offsets[centre + 1]; pair < end; pair++) pairCentres[pair] = rows[centre];
      }
      pairedDots(dots, table, pairCentres, table, byCentre.rows, pairCount, width);
      for (let pair = 0; pair < pairCount; pair++) weights[pair] *= 1 - sigmoid(dots[pair]);
      pairs.transpose(count, rows);
      for (const [index, list] of [byCentre, byContext].entries()) {
        const out = updates.values.subarray((firstSlot + index * count) * width);
        sumRows(out, list.offsets, 0, count, list.weights, table, list.rows, width);
      }
    };

    // The walk's centres share their negatives, weighted to count as `negatives` for each pair.
    const pushNegatives = (rows: Int32Array, count: number, firstSlot: number) => {
      dotRows(dots, table, rows, count, table, negativeRows, shared, width);
      for (let centre = 0, i = 0; centre < count; centre++) {
        const weight = (-pairs.totals[centre] * negatives) / shared;
        for (const end = i + shared; i < end; i++) dots[i] = weight * sigmoid(dots[i]);
      }
      const out = updates.values.subarray(firstSlot * width);
      mixRows(out, null, count, dots, table, negativeRows, shared, width);
      mixRows(updates.values, negativeSlots, shared, dots, table, rows, count, width, true);
    };

    return (chunk, values) => {
      const walkNumber = values[0] + chunk;
      const firstSlot = chunk * updates.slotsPerChunk;
      random.reseed(deriveSeed(seed, walkNumber));
      fillWalk(walker, walk, starts[walkNumber % starts.length], random);
      writer.open(chunk);
      let count = 0;
      for (let position = 0; position < walk.length; position++) {
        walk[position] = writer.slotOf(walk[position]) - firstSlot;
        if (walk[position] === count) count++;
      }
      for (let i = 0; i < count; i++) writer.slotOf(nodeCount + updates.slotRows[firstSlot + i]);
      for (let i = 0; i < shared; i++) {
        negativeRows[i] = nodeCount + drawAlias(noise, random.next());
        negativeSlots[i] = writer.slotOf(negativeRows[i]);
      }
      const rows = writer.seal();
      readAhead(table, rows, rows.length, width);
      pairs.collect(walk, count, rows.subarray(count), random);
      pullPairs(rows, count, firstSlot);
      pushNegatives(rows, count, firstSlot);
    };
  },
);

/** Chunk c sums and applies the walks' updates for share c of the rows. */
export const applyWalks: SkipGramTask = defineTask(
  import.meta.url,
  'applyWalks',
  (model: SkipGram, thread) => {
    const { values } = model.updates;
    const { data: table, columns: width } = model.table;
    const squares = model.scratch[thread].dots;
    const merger = new RowMerger(model.updates, thread);
    const { rows, slots } = merger;
    return (share, [walks, shares, learningRate]) => {
      const count = merger.merge(walks, share, shares);
      pairedDots(squares, values, slots, values, slots, count, width);
      for (let i = 0; i < count; i++) {
        if (squares[i] <= LONGEST_STEP ** 2) continue;
        const slot = slots.subarray(i);
        addRows(values, slot, values, slot, 1, width, LONGEST_STEP / Math.sqrt(squares[i]) - 1);
      }
      addRows(table, rows, values, slots, count, width, learningRate);
    };
  },
);
