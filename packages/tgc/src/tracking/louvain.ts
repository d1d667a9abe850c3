import type { Random } from '@driftgraph/core';
import { type Adjacency, adjacencyOf, createLinks, type Links, sliceLinks } from './links.ts';

/** A graph whose nodes are groups of the first graph's. */
interface Level {
  readonly links: Links;
  readonly adjacency: Adjacency;
  /** The weight of each node's link ends, those inside it too. */
  readonly volumes: Float64Array;
}

const MOST_PASSES = 10;

/** Returns a function that gives the group to which a node is drawn most, by some measure. */
function createChooser({ adjacency, volumes }: Level, groupOf: Int32Array) {
  const { starts, neighbours, weights } = adjacency;
  const pulls = new Float64Array(volumes.length);
  return (node: number, fallback: number, worth: (pull: number, group: number) => number) => {
    for (let end = starts[node]; end < starts[node + 1]; end++) {
      pulls[groupOf[neighbours[end]]] += weights[end];
    }
    let best = fallback;
    let most = worth(pulls[fallback], fallback);
    for (let end = starts[node]; end < starts[node + 1]; end++) {
      const group = groupOf[neighbours[end]];
      const value = pulls[group] > 0 ? worth(pulls[group], group) : most;
      if (value > most) {
        best = group;
        most = value;
      }
      pulls[group] = 0;
    }
    return best;
  };
}

/** Moves nodes one by one to the neighbouring group that raises modularity most. */
function moveNodes(level: Level, random: Random): Int32Array {
  const { volumes } = level;
  const groupOf = Int32Array.from(volumes.keys());
  const order = random.shuffle(groupOf.slice());
  const groupVolumes = volumes.slice();
  const total = volumes.reduce((sum, volume) => sum + volume, 0);
  const choose = createChooser(level, groupOf);
  let share = 0;
  const gain = (pull: number, group: number) => pull - share * groupVolumes[group];
  for (let pass = 0, moved = Infinity; pass < MOST_PASSES && moved > order.length / 200; pass++) {
    moved = 0;
    for (const node of order) {
      groupVolumes[groupOf[node]] -= volumes[node];
      share = volumes[node] / total;
      const group = choose(node, groupOf[node], gain);
      if (group !== groupOf[node]) moved++;
      groupOf[node] = group;
      groupVolumes[group] += volumes[node];
    }
  }
  return groupOf;
}

/** Joins the smallest nodes, half of the excess, each to the larger one that it links to most densely. */
function absorbSmallest(level: Level, excess: number): Int32Array {
  const { volumes } = level;
  const groupOf = Int32Array.from(volumes.keys());
  const bySize = groupOf.toSorted((a, b) => volumes[a] - volumes[b] || a - b);
  const leaving = new Set(bySize.subarray(0, Math.ceil(excess / 2)));
  const choose = createChooser(level, groupOf.slice());
  const density = (pull: number, group: number) => (leaving.has(group) ? 0 : pull / volumes[group]);
  for (const node of leaving) groupOf[node] = choose(node, bySize[bySize.length - 1], density);
  return groupOf;
}

/** Numbers the groups from 0, in place, and makes each a node. */
function contract({ links, volumes }: Level, groupOf: Int32Array): Level {
  const numberOf = new Int32Array(volumes.length).fill(-1);
  const merged: number[] = [];
  groupOf.forEach((group, node) => {
    if (numberOf[group] < 0) numberOf[group] = merged.push(0) - 1;
    groupOf[node] = numberOf[group];
    merged[groupOf[node]] += volumes[node];
  });
  const kept = createLinks(links.sources.length);
  let count = 0;
  for (let link = 0; link < links.sources.length; link++) {
    kept.sources[count] = groupOf[links.sources[link]];
    kept.targets[count] = groupOf[links.targets[link]];
    kept.weights[count] = links.weights[link];
    if (kept.sources[count] !== kept.targets[count]) count++;
  }
  const between = sliceLinks(kept, 0, count);
  const adjacency = adjacencyOf(between, merged.length);
  return { links: between, adjacency, volumes: Float64Array.from(merged) };
}

/** The Louvain method's communities, joined further if there are more than `most`. */
export function louvain(links: Links, nodeCount: number, most: number, random: Random): Int32Array {
  const volumes = new Float64Array(nodeCount);
  links.weights.forEach((weight, link) => {
    volumes[links.sources[link]] += weight;
    volumes[links.targets[link]] += weight;
  });
  let level: Level = { links, adjacency: adjacencyOf(links, nodeCount), volumes };
  let communityOf = Int32Array.from(volumes.keys());
  const regroup = (groupOf: Int32Array) => {
    level = contract(level, groupOf);
    communityOf = communityOf.map((community) => groupOf[community]);
  };
  for (let before = Infinity; level.volumes.length < before; regroup(moveNodes(level, random))) {
    before = level.volumes.length;
  }
  while (level.volumes.length > most) regroup(absorbSmallest(level, level.volumes.length - most));
  return communityOf;
}
