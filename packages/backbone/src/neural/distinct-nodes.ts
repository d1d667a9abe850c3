/** Gives each different node a row, in the order that they come. */
export class DistinctNodes {
  readonly nodes: number[] = [];
  readonly #rows = new Map<number, number>();

  rowOf(node: number): number {
    let row = this.#rows.get(node);
    if (row === undefined) {
      row = this.nodes.push(node) - 1;
      this.#rows.set(node, row);
    }
    return row;
  }
}
