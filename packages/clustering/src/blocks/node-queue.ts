import type { StaticGraph } from '@driftgraph/temporal-graph';

/** The nodes that may want to move, each at most once. */
export class NodeQueue {
  readonly #nodes: Int32Array;
  readonly #isQueued: Uint8Array;
  #head = 0;
  length = 0;

  constructor(nodeCount: number, first: Int32Array) {
    this.#nodes = new Int32Array(nodeCount);
    this.#isQueued = new Uint8Array(nodeCount);
    for (let i = 0; i < first.length; i++) this.#push(first[i]);
  }

  pop(): number {
    const node = this.#nodes[this.#head];
    if (++this.#head === this.#nodes.length) this.#head = 0;
    this.length--;
    this.#isQueued[node] = 0;
    return node;
  }

  /** After a node has moved, its neighbours in other blocks may want to follow. */
  wakeNeighbours({ offsets, neighbours }: StaticGraph, node: number, labels: Int32Array): void {
    const block = labels[node];
    for (let entry = offsets[node], end = offsets[node + 1]; entry < end; entry++) {
      const other = neighbours[entry];
      if (this.#isQueued[other] === 0 && labels[other] !== block) this.#push(other);
    }
  }

  #push(node: number): void {
    if (this.#isQueued[node]) return;
    const place = this.#head + this.length++;
    this.#nodes[place < this.#nodes.length ? place : place - this.#nodes.length] = node;
    this.#isQueued[node] = 1;
  }
}
