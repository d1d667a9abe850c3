import { createMatrix, type Matrix, rowOf } from '@driftgraph/core';
import type { StaticGraph } from '@driftgraph/temporal-graph';
import { sumOf } from './network.ts';

/** The most variance that features add to rows of length 1. */
const MOST_VARIANCE = 2;

/** Each column less its mean, over its deviation. A constant column becomes 0. */
function standardise({ rows, columns, data }: Matrix): Matrix {
  const [means, variances] = [new Float64Array(columns), new Float64Array(columns)];
  for (let i = 0; i < data.length; i++) means[i % columns] += data[i];
  const offsetOf = (i: number) => data[i] - means[i % columns] / rows;
  for (let i = 0; i < data.length; i++)
    variances[i % columns] += (offsetOf(i) * offsetOf(i)) / rows;
  return {
    rows,
    columns,
    data: data.map((_, i) => offsetOf(i) / Math.sqrt(variances[i % columns]) || 0),
  };
}

/** The embedding with the features beside it, each weighted by its correlation across the ties. */
export function joinFeatures(
  embedding: Matrix,
  features: Matrix,
  { nodeCount, offsets, neighbours }: StaticGraph,
): Matrix {
  const { columns, data } = standardise(features);
  const [products, squares] = [new Float64Array(columns), new Float64Array(columns)];
  for (let node = 0; node < nodeCount; node++) {
    for (let entry = offsets[node]; entry < offsets[node + 1]; entry++) {
      for (let i = 0, own = node * columns, other = neighbours[entry] * columns; i < columns; i++) {
        products[i] += data[own + i] * data[other + i];
        squares[i] += data[own + i] * data[own + i];
      }
    }
  }
  const agreements = products.map((product, i) => Math.max(product / squares[i] || 0, 0));
  const scale = Math.sqrt(MOST_VARIANCE / (1 + sumOf(agreements.map((share) => share * share))));
  const joined = createMatrix(nodeCount, embedding.columns + columns);
  for (let node = 0; node < nodeCount; node++) {
    const row = rowOf(joined, node);
    row.set(rowOf(embedding, node));
    for (let i = 0; i < columns; i++)
      row[embedding.columns + i] = scale * agreements[i] * data[node * columns + i];
  }
  return joined;
}
