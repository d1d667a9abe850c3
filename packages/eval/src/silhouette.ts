import { checkInteger, InputError, type Matrix, Random } from '@driftgraph/core';
import { type Labels, partitionOf } from './contingency.ts';

export interface SilhouetteOptions {
  /** Score only this many random points, each still against all of the others. Default: all. */
  sample?: number;
  seed?: number;
}

function distanceBetween({ columns, data }: Matrix, a: number, b: number): number {
  let squares = 0;
  for (let i = a * columns, j = b * columns, end = i + columns; i < end; i++, j++) {
    squares += (data[i] - data[j]) * (data[i] - data[j]);
  }
  return Math.sqrt(squares);
}

/**
 * The mean Euclidean silhouette, from −1 to 1. A point alone in its cluster scores 0, and so do
 * all points when there is only one cluster. Time grows with the points scored times all points.
 */
export function silhouette(
  points: Matrix,
  labels: Labels,
  { sample = points.rows, seed }: SilhouetteOptions = {},
): number {
  if (labels.length !== points.rows) {
    throw new InputError(`The points number ${points.rows}, but the labels ${labels.length}.`);
  }
  const { groups, sizes } = partitionOf(labels);
  if (sizes.length < 2) return 0;
  const scored = new Random(seed)
    .shuffle(groups.map((_, point) => point))
    .subarray(0, checkInteger('sample', sample));
  const distances = new Float64Array(sizes.length);
  let sum = 0;
  for (const point of scored) {
    const own = groups[point];
    if (sizes[own] === 1) continue;
    distances.fill(0);
    for (let other = 0; other < points.rows; other++) {
      distances[groups[other]] += distanceBetween(points, point, other);
    }
    const within = distances[own] / (sizes[own] - 1);
    let nearest = Infinity;
    for (let group = 0; group < sizes.length; group++) {
      if (group !== own) nearest = Math.min(nearest, distances[group] / sizes[group]);
    }
    if (nearest !== within) sum += (nearest - within) / Math.max(nearest, within);
  }
  return sum / scored.length;
}
