import { atOnce, inSpans, type Work } from '@driftgraph/core/internal';
import { inRows, type StaticGraph } from './static-graph.ts';

/** So many ties of each node already join up most of a giant component. */
const FIRST_TIES = 2;
/** A join reads a few places that are far apart. */
const COST_OF_A_JOIN = 4;

function rootOf(parents: Int32Array, node: number): number {
  let root = node;
  while (parents[root] !== root) {
    parents[root] = parents[parents[root]];
    root = parents[root];
  }
  return root;
}

/** The earlier root stays one, so a node's parent never comes after it. */
function join(parents: Int32Array, a: number, b: number): void {
  const [first, second] = [rootOf(parents, a), rootOf(parents, b)];
  parents[Math.max(first, second)] = Math.min(first, second);
}

/** Points every node at its root, and returns the root that has the most. */
function flatten(parents: Int32Array): number {
  const sizes = new Int32Array(parents.length);
  let largest = 0;
  for (let node = 0; node < parents.length; node++) {
    parents[node] = parents[parents[node]];
    if (++sizes[parents[node]] > sizes[largest]) largest = parents[node];
  }
  return largest;
}

/** `connectedComponents` by Afforest (Sutton et al., 2018), which skips most ties of the largest. */
export function* findComponents(pairs: StaticGraph): Work<Int32Array> {
  const { nodeCount, offsets, neighbours } = pairs;
  const parents = new Int32Array(nodeCount);
  for (let node = 0; node < nodeCount; node++) parents[node] = node;
  const joinTies = (node: number, most: number) => {
    const end = Math.min(offsets[node] + most, offsets[node + 1]);
    for (let entry = offsets[node]; entry < end; entry++) join(parents, node, neighbours[entry]);
  };
  const joinFirstTies = (first: number, end: number) => {
    for (let node = first; node < end; node++) joinTies(node, FIRST_TIES);
  };
  yield* inSpans(nodeCount, joinFirstTies, FIRST_TIES * COST_OF_A_JOIN);
  const largest = flatten(parents);
  yield* inRows(pairs, (first, end) => {
    for (let node = first; node < end; node++) {
      if (parents[node] !== largest) joinTies(node, nodeCount);
    }
  });
  for (let node = 0, count = 0; node < nodeCount; node++) {
    parents[node] = parents[node] === node ? count++ : parents[parents[node]];
  }
  return parents;
}

/** Each node's connected component, numbered from 0 in the order of their first nodes. */
export const connectedComponents = (pairs: StaticGraph): Int32Array =>
  atOnce(findComponents(pairs));
