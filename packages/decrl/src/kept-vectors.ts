import { createMatrix, type Matrix, rowOf } from '@driftgraph/core';
import { tf, toTensor, writeTensor } from '@driftgraph/tensor';
import { MOST_ANALOGUES } from './analogues.ts';
import { toMatrix } from './encoder/layers.ts';
import type { Encode } from './head.ts';
import type { Network } from './network.ts';

/** Reading the window costs about as much as encoding this many entities, so fewer are never encoded. */
const LEAST_ENCODED = MOST_ANALOGUES;

const copyOf = (table: tf.Tensor2D): Matrix => {
  const { rows, columns, data } = toMatrix(table);
  return createMatrix(rows, columns, data);
};

/** Encodes for one snapshot, and keeps each entity's vector, which no question changes. */
export function keptVectors(open: () => Network, snapshot: number, entityCount: number): Encode {
  const vectors = new Array<Float32Array | undefined>(entityCount);
  let relations: Matrix;
  let next = 0;

  function encode(missing: Set<number>): void {
    for (; next < entityCount && missing.size < LEAST_ENCODED; next++) {
      if (!vectors[next]) missing.add(next);
    }
    const entities = [...missing];
    using network = open();
    tf.tidy(() => {
      const encoding = network.encode(snapshot, entities);
      const table = copyOf(encoding.entities);
      for (const [row, entity] of entities.entries()) vectors[entity] = rowOf(table, row);
      relations = copyOf(encoding.relations);
    });
  }

  return ({ items }) => {
    const missing = items.filter((entity) => !vectors[entity]);
    if (missing.length > 0) encode(new Set(missing));
    const { columns } = relations;
    const entities = writeTensor<tf.Tensor2D>([items.length, columns], (rows) => {
      items.forEach((entity, row) => {
        rows.set(vectors[entity] as Float32Array, row * columns);
      });
    });
    return { entities, relations: toTensor(relations), clusters: [] };
  };
}
