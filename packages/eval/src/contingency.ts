import { InputError } from '@driftgraph/core';

/** One label for each item. Only equality between labels matters. */
export type Labels = ArrayLike<string | number>;

/** Items in groups that are numbered from 0, in order of appearance. */
interface Partition {
  readonly groups: Int32Array;
  readonly sizes: number[];
}

export function partitionOf(labels: Labels): Partition {
  const numbers = new Map<string | number, number>();
  const groups = new Int32Array(labels.length);
  const sizes: number[] = [];
  for (let item = 0; item < labels.length; item++) {
    let group = numbers.get(labels[item]);
    if (group === undefined) {
      group = sizes.push(0) - 1;
      numbers.set(labels[item], group);
    }
    groups[item] = group;
    sizes[group]++;
  }
  return { groups, sizes };
}

/** How many items each class shares with each cluster. Empty cells are left out. */
export interface Contingency {
  readonly total: number;
  readonly classSizes: number[];
  readonly clusterSizes: number[];
  /** In the order of their classes. */
  readonly cells: { readonly row: number; readonly column: number; readonly count: number }[];
}

export function contingencyOf(truth: Labels, predicted: Labels): Contingency {
  if (truth.length !== predicted.length) {
    throw new InputError(
      `The true labels number ${truth.length}, but the predicted ones ${predicted.length}. Give one of each for every item.`,
    );
  }
  if (truth.length === 0) throw new InputError('There are no labels to score.');
  const classes = partitionOf(truth);
  const clusters = partitionOf(predicted);
  const width = clusters.sizes.length;
  const keys = new Float64Array(truth.length);
  for (let item = 0; item < keys.length; item++) {
    keys[item] = classes.groups[item] * width + clusters.groups[item];
  }
  keys.sort();
  const cells: Contingency['cells'] = [];
  for (let from = 0, to = 0; from < keys.length; from = to) {
    while (to < keys.length && keys[to] === keys[from]) to++;
    const row = Math.floor(keys[from] / width);
    cells.push({ row, column: keys[from] - row * width, count: to - from });
  }
  return { total: keys.length, classSizes: classes.sizes, clusterSizes: clusters.sizes, cells };
}
