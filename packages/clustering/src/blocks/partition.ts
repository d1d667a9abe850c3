/** Each node's block, from 0 to `count` − 1. */
export interface Partition {
  readonly labels: Int32Array;
  readonly count: number;
}

/** The nodes of block `b` are `nodes[starts[b]]` to `nodes[starts[b + 1] − 1]`, in rising order. */
export interface Members {
  readonly starts: Int32Array;
  readonly nodes: Int32Array;
}

export function range(count: number): Int32Array {
  const values = new Int32Array(count);
  for (let i = 0; i < count; i++) values[i] = i;
  return values;
}

export function largestOf(values: Int32Array): number {
  let largest = -1;
  for (let i = 0; i < values.length; i++) if (values[i] > largest) largest = values[i];
  return largest;
}

export const oneBlock = (nodeCount: number): Partition => ({
  labels: new Int32Array(nodeCount),
  count: 1,
});

/** `table[key]` for each key. */
export function lookUp(table: ArrayLike<number>, keys: Int32Array): Int32Array {
  const values = new Int32Array(keys.length);
  for (let i = 0; i < keys.length; i++) values[i] = table[keys[i]];
  return values;
}

/** Sets `table[key]` to the value beside each key. */
export function scatter(values: Int32Array, keys: Int32Array, table: Int32Array): Int32Array {
  for (let i = 0; i < keys.length; i++) table[keys[i]] = values[i];
  return table;
}

/** The nodes that pass a test, in rising order. */
export function nodesWhere(nodeCount: number, passes: (node: number) => boolean): Int32Array {
  const nodes = new Int32Array(nodeCount);
  let count = 0;
  for (let node = 0; node < nodeCount; node++) if (passes(node)) nodes[count++] = node;
  return nodes.subarray(0, count);
}

/** The same blocks without empty ones, numbered in the order of their first nodes. */
export function compact(given: Int32Array): Partition {
  const numbers = new Int32Array(largestOf(given) + 1).fill(-1);
  let count = 0;
  for (let node = 0; node < given.length; node++) {
    if (numbers[given[node]] < 0) numbers[given[node]] = count++;
  }
  return { labels: lookUp(numbers, given), count };
}

/** Puts each node in the group of its block. */
export const coarsen = (blocks: Partition, groups: Partition): Partition => ({
  labels: lookUp(groups.labels, blocks.labels),
  count: groups.count,
});

export function sizesOf({ labels, count }: Partition): Int32Array {
  const sizes = new Int32Array(count);
  for (let node = 0; node < labels.length; node++) sizes[labels[node]]++;
  return sizes;
}

export function membersOf(partition: Partition): Members {
  const { labels, count } = partition;
  const sizes = sizesOf(partition);
  const starts = new Int32Array(count + 1);
  for (let block = 0; block < count; block++) starts[block + 1] = starts[block] + sizes[block];
  const next = starts.slice();
  const nodes = new Int32Array(labels.length);
  for (let node = 0; node < labels.length; node++) nodes[next[labels[node]]++] = node;
  return { starts, nodes };
}

export const nodesOf = ({ starts, nodes }: Members, block: number): Int32Array =>
  nodes.subarray(starts[block], starts[block + 1]);

/** For each block of `fine`, the block of `coarse` that holds it. */
export function parentsOf(fine: Partition, coarse: Partition): Partition {
  const labels = new Int32Array(fine.count);
  for (let node = 0; node < fine.labels.length; node++) {
    labels[fine.labels[node]] = coarse.labels[node];
  }
  return { labels, count: coarse.count };
}

/** Block 0 becomes the largest. Blocks of equal size go in the order of their first nodes. */
export function numberBySize(given: Int32Array): Partition {
  const partition = compact(given);
  const sizes = sizesOf(partition);
  const order = range(partition.count).sort((a, b) => sizes[b] - sizes[a] || a - b);
  const ranks = new Int32Array(order.length);
  for (let rank = 0; rank < order.length; rank++) ranks[order[rank]] = rank;
  return coarsen(partition, { labels: ranks, count: partition.count });
}

/** The partition of some of the nodes. */
export const restrict = ({ labels }: Partition, nodes: Int32Array): Partition =>
  compact(lookUp(labels, nodes));
