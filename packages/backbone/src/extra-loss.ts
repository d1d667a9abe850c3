import type { Matrix } from '@driftgraph/core';
import type { Batch } from '@driftgraph/temporal-graph';

/** The gradient for some rows of a table: `values` holds a row for each of `rows`, all different. */
export interface RowGradient {
  readonly rows: Int32Array;
  readonly values: Float32Array;
}

/** A loss on a batch's embeddings that is handed to a backbone, such as TGC's clustering losses. */
export interface ExtraLoss {
  /**
   * The gradient of the loss, summed over the samples. `rows` is laid out as `batch.nodes` and
   * gives each entry's row in `table`; leave it out if the table has a row for each node.
   * Call it once in a step. The result is valid until the next call.
   */
  gradient(batch: Batch, table: Matrix, rows?: Int32Array): RowGradient;
}
