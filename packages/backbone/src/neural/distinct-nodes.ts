/** Gives each different node a row, in the order that they come. */
export class DistinctNodes {
  nodes: number[] = [];
  /** A node's row counts only if `nodes` agrees, so starting over costs nothing. */
  readonly #rows: Int32Array;

  constructor(nodeCount: number) {
    this.#rows = new Int32Array(nodeCount);
  }

  startOver(): this {
    this.nodes = [];
    return this;
  }

  rowOf(node: number): number {
    const { nodes } = this;
    const row = this.#rows[node];
    if (row < nodes.length && nodes[row] === node) return row;
    this.#rows[node] = nodes.length;
    return nodes.push(node) - 1;
  }

  rowsOf(nodes: ArrayLike<number>): Int32Array {
    const rows = new Int32Array(nodes.length);
    for (let i = 0; i < rows.length; i++) rows[i] = this.rowOf(nodes[i]);
    return rows;
  }
}
