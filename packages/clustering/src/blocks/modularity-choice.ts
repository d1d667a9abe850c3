// The block that a node would gain the most modularity by joining. Threads can choose side by side.
import { type ChunkWork, defineTask, type Portable } from '@driftgraph/kernels/internal';
import type { StaticGraph } from '@driftgraph/temporal-graph';

export interface Grouping {
  readonly graph: StaticGraph;
  /** The degrees, with any ties inside a node. */
  readonly masses: Float32Array;
  /** What a product of two masses costs. */
  readonly price: number;
  readonly labels: Int32Array;
  readonly volumes: Float32Array;
  /** 1 for a node that may want to move. */
  readonly isAwake: Uint8Array;
}

/** A table with this many slots for each tie has few collisions. */
const SLOTS_PER_TIE = 8;
const FIRST_ROOM = 256;
/** Up to so many blocks each have a slot of their own, as the table stays in the cache. */
const MOST_UNHASHED = 2 ** 18;

export class Chooser {
  readonly #grouping: Grouping;
  /** The blocks of the node's neighbours, and their slots in a table of the weight into each. */
  #found = new Int32Array();
  #slots = new Int32Array();
  /** Each slot's block plus 1, or 0. */
  #keys = new Int32Array();
  #sums = new Float32Array();
  /** The blocks that might be better than its own, and their gains. */
  #rivals = new Int32Array();
  #gains = new Float64Array();

  constructor(grouping: Grouping) {
    this.#grouping = grouping;
  }

  choose(node: number): number {
    const { graph, masses, labels, volumes } = this.#grouping;
    const { offsets, neighbours, weights } = graph;
    const first = offsets[node];
    const length = offsets[node + 1] - first;
    if (length >= this.#found.length) this.#makeRoom(length + 1);
    const found = this.#found;
    const sums = this.#sums;
    const rivals = this.#rivals;
    const gains = this.#gains;
    // Loops with little in them, and no branch to guess, let the processor wait for many reads together.
    for (let i = 0; i < length; i++) found[i] = labels[neighbours[first + i]];
    const own = labels[node];
    found[length] = own;
    const slots = sums.length >= labels.length ? found : this.#hash(length + 1);
    for (let i = 0; i < length; i++) sums[slots[i]] += weights[first + i];

    const price = this.#grouping.price * masses[node];
    let highest = sums[slots[length]] - price * (volumes[own] - masses[node]);
    const least = Math.max(highest, 0);
    let count = 0;
    for (let i = 0; i < length; i++) {
      const weight = sums[slots[i]];
      sums[slots[i]] = 0;
      rivals[count] = found[i];
      gains[count] = weight;
      count += +(weight > least);
    }
    for (let i = 0; i < count; i++) gains[i] -= price * volumes[rivals[i]];
    let best = own;
    for (let i = 0; i < count; i++) {
      if (gains[i] <= highest) continue;
      best = rivals[i];
      highest = gains[i];
    }
    return best;
  }

  /** After `choose`, wakes the neighbours that a move to the block would leave in others. */
  wakeNeighbours(node: number, block: number): void {
    const { graph, isAwake } = this.#grouping;
    const { offsets, neighbours } = graph;
    const found = this.#found;
    const apart = this.#rivals;
    let count = 0;
    for (let entry = offsets[node], end = offsets[node + 1], i = 0; entry < end; entry++) {
      apart[count] = neighbours[entry];
      count += +(found[i++] !== block);
    }
    for (let i = 0; i < count; i++) isAwake[apart[i]] = 1;
  }

  /** A slot for each of the first `count` blocks found. */
  #hash(count: number): Int32Array {
    const found = this.#found;
    const slots = this.#slots;
    const keys = this.#keys;
    const mask = keys.length - 1;
    for (let i = 0; i < count; i++) {
      const key = found[i] + 1;
      let slot = key & mask;
      // The smaller is 0 unless another block has the slot, which is the only branch and a rare one.
      while (Math.min(keys[slot], keys[slot] ^ key) !== 0) slot = (slot + 1) & mask;
      keys[slot] = key;
      slots[i] = slot;
    }
    for (let i = 0; i < count; i++) keys[slots[i]] = 0;
    return slots;
  }

  #makeRoom(ties: number): void {
    const blocks = this.#grouping.labels.length;
    const room = 2 ** Math.ceil(Math.log2(Math.max(ties, FIRST_ROOM)));
    const isHashed = blocks > Math.max(MOST_UNHASHED, SLOTS_PER_TIE * room);
    [this.#found, this.#slots, this.#rivals] = [0, 1, 2].map(() => new Int32Array(room));
    this.#gains = new Float64Array(room);
    this.#keys = new Int32Array(isHashed ? SLOTS_PER_TIE * room : 0);
    this.#sums = new Float32Array(isHashed ? this.#keys.length : blocks);
  }
}

export interface Batch {
  readonly grouping: Grouping;
  readonly nodes: Int32Array;
  readonly choices: Int32Array;
}

export const NODES_PER_CHUNK = 64;

/** Chooses for nodes of a batch, each as if it alone were to move. The values are their number, and whether they wake others. */
export function batchChooser({
  grouping,
  nodes,
  choices,
}: Batch): (chunk: number, values: ArrayLike<number>) => void {
  const chooser = new Chooser(grouping);
  return (chunk, values) => {
    const end = Math.min((chunk + 1) * NODES_PER_CHUNK, values[0]);
    for (let i = chunk * NODES_PER_CHUNK; i < end; i++) {
      choices[i] = chooser.choose(nodes[i]);
      if (values[1] && choices[i] !== grouping.labels[nodes[i]])
        chooser.wakeNeighbours(nodes[i], choices[i]);
    }
  };
}

export const chooseInBatch: (batch: Batch) => Portable<ChunkWork> = defineTask(
  import.meta.url,
  'chooseInBatch',
  batchChooser,
);
