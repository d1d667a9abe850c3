import { createMatrix, deriveSeed, type Matrix, Random, rowOf } from '@driftgraph/core';

/** E0: random rows of variance 1/d, equal for entities of equal degree. */
export function startByDegree(degrees: Int32Array, width: number, seed: number): Matrix {
  const table = createMatrix(degrees.length, width);
  const firstOfDegree = new Map<number, Float32Array>();
  degrees.forEach((degree, entity) => {
    const random = new Random(deriveSeed(seed, degree));
    const row = rowOf(table, entity);
    row.set(firstOfDegree.get(degree) ?? row.map(() => random.normal() / Math.sqrt(width)));
    firstOfDegree.set(degree, row);
  });
  return table;
}

/** E0 for `count` entities. Those not seen in training get the least-connected ones' mean row. */
export function withNewcomers(trained: Matrix, degrees: Int32Array, count: number): Matrix {
  const least = degrees.reduce((low, degree) => (degree ? Math.min(low, degree) : low), Infinity);
  const donors = [...degrees.keys()].filter((entity) => degrees[entity] === least);
  const mean = new Float32Array(trained.columns);
  for (const donor of donors) {
    rowOf(trained, donor).forEach((value, i) => {
      mean[i] += value / donors.length;
    });
  }
  const table = createMatrix(count, trained.columns, trained.data);
  for (let entity = 0; entity < count; entity++) {
    if (!degrees[entity]) rowOf(table, entity).set(mean);
  }
  return table;
}
