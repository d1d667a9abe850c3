import type { StaticGraph } from '@driftgraph/temporal-graph';

/** Scratch space, for the blocks of a node's neighbours. */
const found = new Int32Array(256);

/** Labels of more nodes than this do not stay in the cache. */
const MOST_CACHED = 2 ** 20;
const NODES_AHEAD = 32;

/**
 * Call before the visit to each node of a list. Now and then it brings the labels of the next
 * nodes' neighbours into the cache, as the processor can wait for many reads together.
 */
export function readAhead(
  { offsets, neighbours }: StaticGraph,
  labels: Int32Array,
  nodes: Int32Array,
  next: number,
): void {
  if (next % NODES_AHEAD !== 0 || labels.length <= MOST_CACHED) return;
  let bits = 0;
  for (let i = next, last = Math.min(next + NODES_AHEAD, nodes.length); i < last; i++) {
    for (let entry = offsets[nodes[i]], end = offsets[nodes[i] + 1]; entry < end; entry++)
      bits ^= labels[neighbours[entry]];
  }
  // Storing the result keeps the compiler from dropping the reads.
  found[0] = bits;
}

/** Sums positive weights by block. It lists the blocks that it met, so the work does not grow with K. */
export class Tally {
  readonly sums: Float64Array;
  /** The first `count` are the blocks met since the last `clear`. */
  readonly blocks: Int32Array;
  count = 0;

  constructor(blockCount: number) {
    this.sums = new Float64Array(blockCount);
    this.blocks = new Int32Array(blockCount + 1);
  }

  add(block: number, weight: number): void {
    if (this.sums[block] === 0) this.blocks[this.count++] = block;
    this.sums[block] += weight;
  }

  /** Adds each of a node's ties to the block at its other end. */
  addTies({ offsets, neighbours, weights }: StaticGraph, node: number, labels: Int32Array): void {
    const { sums, blocks } = this;
    let { count } = this;
    for (let first = offsets[node], end = offsets[node + 1]; first < end; first += found.length) {
      const length = Math.min(end - first, found.length);
      // A loop with nothing else in it lets the processor wait for many reads together.
      for (let i = 0; i < length; i++) found[i] = labels[neighbours[first + i]];
      for (let i = 0; i < length; i++) {
        const block = found[i];
        const sum = sums[block];
        // Without a branch, which no processor could predict.
        blocks[count] = block;
        count += +(sum === 0);
        sums[block] = sum + weights[first + i];
      }
    }
    this.count = count;
  }

  /** The block with the largest sum. There must be one. */
  heaviest(): number {
    const { sums, blocks } = this;
    let best = blocks[0];
    for (let i = 1; i < this.count; i++) if (sums[blocks[i]] > sums[best]) best = blocks[i];
    return best;
  }

  clear(): void {
    for (let i = 0; i < this.count; i++) this.sums[this.blocks[i]] = 0;
    this.count = 0;
  }
}
