import { type Matrix, rowOf } from '@driftgraph/core';
import { Arena, addRows, clear, RowMerger } from '@driftgraph/kernels/internal';
import type { Batch } from '@driftgraph/temporal-graph';
import { GradientPass, type RowGradient } from './gradient-pass.ts';
import type { LossTerm } from './loss-term.ts';

/** A loss on a batch's embeddings that is handed to a backbone, such as TGC's clustering losses. */
export interface ExtraLoss {
  /**
   * The gradient of the loss, summed over the samples. `rows` is laid out as `batch.nodes` and
   * gives each entry's row in `table`; leave it out if the table has a row for each node.
   * Call it once in a step. The result is valid until the next call.
   */
  gradient(batch: Batch, table: Matrix, rows?: Int32Array): RowGradient;
  /** The same loss, for a backbone that would rather run it within its own `GradientPass`. */
  readonly terms?: readonly LossTerm[];
}

/** Evaluates loss terms on a table in ordinary memory, by copying a batch's rows to the kernels. */
class Evaluator {
  readonly batch: Batch;
  readonly #copies: Matrix;
  readonly #copyOfEntry: Int32Array;
  readonly #sums: Float32Array;
  readonly #pass: GradientPass;
  readonly #merger: RowMerger;

  constructor(
    arena: Arena,
    batch: Batch,
    width: number,
    terms: readonly LossTerm[],
    threads: number,
  ) {
    this.batch = batch;
    this.#copies = arena.matrix(batch.nodes.length, width);
    this.#copyOfEntry = arena.int32(batch.nodes.length);
    this.#sums = arena.float32(batch.nodes.length * width);
    const options = { batch, table: this.#copies, rows: this.#copyOfEntry, terms, threads };
    this.#pass = arena.adopt(new GradientPass(options));
    this.#merger = new RowMerger(this.#pass.updates, 0);
  }

  gradient(table: Matrix, rows: Int32Array): RowGradient {
    const width = table.columns;
    const copyOfRow = new Map<number, number>();
    for (let at = 0; at < this.batch.size * this.batch.stride; at++) {
      let copy = copyOfRow.get(rows[at]);
      if (copy === undefined) {
        if (!(rows[at] >= 0 && rows[at] < table.rows)) {
          throw new RangeError(`rows[${at}] is ${rows[at]}, but the table has ${table.rows} rows.`);
        }
        copy = copyOfRow.size;
        copyOfRow.set(rows[at], copy);
        this.#copies.data.set(rowOf(table, rows[at]), copy * width);
      }
      this.#copyOfEntry[at] = copy;
    }
    const merger = this.#merger;
    const count = merger.merge(this.#pass.run(), 0, 1);
    const values = this.#sums.subarray(0, count * width);
    clear(values);
    addRows(values, merger.rows, this.#pass.updates.values, merger.slots, count, width);
    return { rows: Int32Array.from(copyOfRow.keys()), values };
  }
}

/** The extra loss that is the sum of `terms`. */
export function extraLossOf(terms: readonly LossTerm[], threads: number): ExtraLoss & Disposable {
  const arena = new Arena();
  let evaluator: Evaluator | undefined;
  return {
    terms,
    gradient(batch, table, rows = batch.nodes) {
      if (evaluator?.batch !== batch) {
        arena[Symbol.dispose]();
        evaluator = new Evaluator(arena, batch, table.columns, terms, threads);
      }
      return evaluator.gradient(table, rows);
    },
    [Symbol.dispose]: () => arena[Symbol.dispose](),
  };
}
