/** Gives different whole numbers the rows 0, 1, 2, … in the order in which they come. */
export class Numbering {
  readonly items: number[] = [];
  readonly #rows = new Map<number, number>();

  rowOf(item: number): number {
    let row = this.#rows.get(item);
    if (row === undefined) {
      row = this.items.push(item) - 1;
      this.#rows.set(item, row);
    }
    return row;
  }

  rowsOf(items: Int32Array): Int32Array {
    return items.map((item) => this.rowOf(item));
  }
}
