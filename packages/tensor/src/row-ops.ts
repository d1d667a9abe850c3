import * as tf from '@tensorflow/tfjs-core';
import {
  type Entries,
  hasPrimitives,
  listedDots,
  map,
  scatter,
  toUnit,
  unitGradient,
} from './primitives.ts';
import { fused } from './tape.ts';

/** Row numbers. */
export type Rows = Int32Array | tf.Tensor;

function toList(rows: Rows): tf.Tensor {
  if (!(rows instanceof tf.Tensor)) return tf.tensor1d(rows, 'int32');
  if (rows.dtype !== 'int32') throw new Error(`Row numbers must be int32, not ${rows.dtype}.`);
  return rows.rank === 1 ? rows : tf.reshape(rows, [rows.size]);
}

function scattered<T extends tf.Tensor>(table: tf.Tensor, entries: Entries, count: number): T {
  const { from, to, weights } = entries;
  const length = from?.size ?? table.shape[0];
  if ([to, weights].some((list) => list && list.size !== length)) {
    throw new Error(`There are ${length} rows to add, so each list must be that long.`);
  }
  return fused({ table, weights }, (save) => {
    const saved = save({ ...entries, table: weights && table });
    return {
      value: scatter(table, entries, table.shape.with(0, count)),
      gradients: (dy) => ({
        table: (into) =>
          scatter(
            dy,
            { from: saved.to, to: saved.from, weights: saved.weights },
            table.shape,
            into,
          ),
        weights: () =>
          tf.reshape(
            listedDots(saved.table as tf.Tensor, dy, saved, length),
            (weights as tf.Tensor).shape,
          ),
      }),
    };
  });
}

/** out[i] = table[rows[i]] */
export function gatherRows<T extends tf.Tensor>(table: T, rows: Rows): T {
  if (rows instanceof tf.Tensor && rows.rank !== 1) return tf.gather(table, rows);
  return tf.tidy(() => {
    const from = toList(rows);
    return scattered<T>(table, { from }, from.size);
  });
}

/** `table`, but with out[rows[i]] += x[i]. */
export function addToRows<T extends tf.Tensor>(table: T, rows: Rows, x: T): T {
  return fused({ table, x }, (save) => {
    const { to } = save({ to: toList(rows) });
    tf.util.assertShapesMatch(x.shape, table.shape.with(0, to.size), 'Each row needs a place.');
    return {
      value: hasPrimitives()
        ? scatter(x, { to }, table.shape, map('multiply', [table, 1]))
        : tf.add(table, scatter(x, { to }, table.shape)),
      gradients: (dy) => ({
        table: (into) => map('copy', [dy], table.shape, into),
        x: (into) => scatter(dy, { from: to }, x.shape, into),
      }),
    };
  });
}

/** out[segments[i]] += x[i], where out has `count` rows. */
export function segmentSum<T extends tf.Tensor>(x: T, segments: Rows, count: number): T {
  return tf.tidy(() => scattered<T>(x, { to: toList(segments) }, count));
}

/** out[to[i]] += weights[i] × table[from[i]], where out has `count` rows. `from` defaults to 0, 1, 2, … and weights to 1. */
export function sparseProduct(
  table: tf.Tensor,
  { from, to, weights }: { from?: Rows; to: Rows; weights?: Float32Array | tf.Tensor },
  count: number,
): tf.Tensor2D {
  return tf.tidy(() => {
    const scales = weights instanceof Float32Array ? tf.tensor1d(weights) : weights;
    const entries = { from: from && toList(from), to: toList(to), weights: scales };
    return scattered<tf.Tensor2D>(table, entries, count);
  });
}

/** Σ a × b along the last axis, which is dropped. The two broadcast. */
export function rowDots(a: tf.Tensor, b: tf.Tensor): tf.Tensor {
  const kept = tf.backend_util.assertAndGetBroadcastShape(a.shape, b.shape).with(-1, 1);
  return fused({ a, b }, (save) => {
    const saved = save({ a, b });
    return {
      value: tf.reshape(map('multiply', [a, b], kept), kept.slice(0, -1)),
      gradients: (dy) => ({
        a: (into) => map('multiply', [saved.b, tf.reshape(dy, kept)], a.shape, into),
        b: (into) => map('multiply', [saved.a, tf.reshape(dy, kept)], b.shape, into),
      }),
    };
  });
}

/** Scales to length 1 along the last axis. Zeros stay so. */
export function normalise<T extends tf.Tensor>(x: T): T {
  return fused({ x }, (save) => {
    const unit = toUnit(x);
    const saved = save(unit);
    return {
      value: unit.value,
      gradients: (dy) => ({ x: (into) => unitGradient(dy, saved, into) }),
    };
  });
}
