import { attendListed } from '@driftgraph/kernels/internal';
import * as tf from '@tensorflow/tfjs-core';
import { ArrayBackend, backend } from './arrays/backend.ts';
import { gatherRows } from './row-ops.ts';
import { fused, stopGradient } from './tape.ts';

/** What each query attends to. All are constants. An item is a row of `table`, then its details. */
export interface Items {
  readonly table: tf.Tensor;
  /** queries × places, int32: rows of `table`. */
  readonly lists: tf.Tensor;
  /** queries × places × the rest of an item. */
  readonly details: tf.Tensor;
  /** int32: how many of each query's places, from the first on, hold an item. */
  readonly lengths: tf.Tensor;
}

const NO_ITEM = -1e9;

function attendAnywhere(probes: tf.Tensor, rows: Int32Array, items: Items, factors?: tf.Tensor) {
  const { table, lists, details, lengths } = items;
  const swapFirstAxes = (x: tf.Tensor) => tf.transpose(x, [1, 0, 2]);
  const whole = stopGradient(tf.concat([tf.gather(table, lists), details], 2));
  const places = tf.range(0, lists.shape[1] as number, 1, 'int32');
  const held = tf.cast(tf.less(places, tf.reshape(lengths, [-1, 1, 1])), 'float32');
  const scores = tf.matMul(gatherRows(swapFirstAxes(probes), rows), whole, false, true);
  const shares = tf.softmax(tf.add(scores, tf.mul(tf.sub(1, held), NO_ITEM)));
  return swapFirstAxes(tf.matMul(tf.mul(shares, factors ? tf.mul(held, factors) : held), whole));
}

/**
 * Each query's mean item under the softmax of probe · item, or zeros if it has none. `probes` is
 * heads × any × an item's width, and `rows` picks each query's. The result is heads × queries × that
 * width. Constant `factors`, queries × heads × places, multiply the softmax.
 */
export function attend(
  probes: tf.Tensor,
  rows: Int32Array,
  items: Items,
  factors?: tf.Tensor,
): tf.Tensor {
  const [heads, probeCount] = probes.shape as number[];
  const [queries, count, detailWidth] = items.details.shape as number[];
  const tableWidth = items.table.shape[1] as number;
  const width = tableWidth + detailWidth;
  tf.util.assertShapesMatch(probes.shape, [heads, probeCount, width], 'A probe must fit an item.');
  tf.util.assertShapesMatch(items.lists.shape, [rows.length, count], 'Each query needs a list.');
  if (!(tf.backend() instanceof ArrayBackend)) return attendAnywhere(probes, rows, items, factors);
  return fused({ probes }, (save) => {
    const shares = backend().blank([queries, heads, count]);
    const saved = save({ ...items, factors, shares, rows: tf.tensor1d(rows, 'int32') });
    const pass = (given: tf.Tensor, backward: boolean) => {
      const arrays = backend();
      const out = arrays.blank([heads, backward ? probeCount : queries, width]);
      const attention = {
        heads,
        probeCount,
        count,
        tableWidth,
        detailWidth,
        rows: arrays.integers(saved.rows),
        lengths: arrays.integers(saved.lengths),
        lists: arrays.integers(saved.lists),
        table: arrays.floats(saved.table),
        details: arrays.floats(saved.details),
        shares: arrays.floats(saved.shares),
        factors: saved.factors && arrays.floats(saved.factors),
        threads: arrays.threads,
      };
      attendListed(arrays.floats(out), arrays.floats(given), attention, backward);
      return out;
    };
    return { value: pass(probes, false), gradients: (dy) => ({ probes: () => pass(dy, true) }) };
  });
}
