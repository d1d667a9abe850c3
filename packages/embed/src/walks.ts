import { checkInteger, checkNumber, type Random, sharedArray } from '@driftgraph/core';
import {
  type StaticGraph,
  staticGraph,
  type TemporalGraph,
  type Weighting,
} from '@driftgraph/temporal-graph';

export interface WalkOptions {
  /** Nodes in a walk. Default 80. */
  walkLength?: number;
  /** A step straight back is 1/p times as likely as one to a shared neighbour. Default 1. */
  p?: number;
  /** A step further away is 1/q times as likely. Default 1. */
  q?: number;
  /** Default `log`. */
  weighting?: Weighting;
}

/** Plain data, which threads can share. */
export interface Walker {
  readonly graph: StaticGraph;
  /** For each entry, the share of its node's weight in it and the entries before it. */
  readonly shares: Float32Array;
  readonly walkLength: number;
  readonly p: number;
  readonly q: number;
}

const MOST_WALK_LENGTH = 10_000;
const MOST_BIAS = 1e6;
const MOST_REJECTIONS = 32;

export function createWalker(temporal: TemporalGraph, options: WalkOptions): Walker {
  const walkLength = checkInteger('walkLength', options.walkLength ?? 80, 2, MOST_WALK_LENGTH);
  const p = checkNumber('p', options.p ?? 1, 1 / MOST_BIAS, MOST_BIAS);
  const q = checkNumber('q', options.q ?? 1, 1 / MOST_BIAS, MOST_BIAS);
  const graph = staticGraph(temporal, options.weighting);
  const { nodeCount, offsets, weights, degrees } = graph;
  const shares = sharedArray(Float32Array, weights.length);
  for (let node = 0; node < nodeCount; node++) {
    for (let entry = offsets[node], sum = 0; entry < offsets[node + 1]; entry++) {
      sum += weights[entry];
      shares[entry] = sum / degrees[node];
    }
  }
  return { graph, shares, walkLength, p, q };
}

function drawNeighbour({ graph, shares }: Walker, node: number, uniform: number): number {
  const first = graph.offsets[node];
  const last = graph.offsets[node + 1] - 1;
  // Weights differ little, so the entry is near where equal weights would put it.
  let entry = first + ((uniform * (last - first + 1)) | 0);
  while (entry > first && shares[entry - 1] > uniform) entry--;
  while (entry < last && shares[entry] <= uniform) entry++;
  return graph.neighbours[entry];
}

function bias({ graph, p, q }: Walker, previous: number, next: number): number {
  if (next === previous) return 1 / p;
  let low = graph.offsets[previous];
  let high = graph.offsets[previous + 1];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (graph.neighbours[middle] === next) return 1;
    if (graph.neighbours[middle] < next) low = middle + 1;
    else high = middle;
  }
  return 1 / q;
}

/** Draws by rejection, which needs no table for each edge, and by a full scan if that is slow. */
function drawBiased(walker: Walker, previous: number, node: number, random: Random): number {
  const ceiling = Math.max(1, 1 / walker.p, 1 / walker.q);
  for (let attempt = 0; attempt < MOST_REJECTIONS; attempt++) {
    const next = drawNeighbour(walker, node, random.next());
    if (random.next() * ceiling < bias(walker, previous, next)) return next;
  }
  const { offsets, neighbours, weights } = walker.graph;
  let [chosen, total] = [previous, 0];
  for (let entry = offsets[node]; entry < offsets[node + 1]; entry++) {
    const weight = weights[entry] * bias(walker, previous, neighbours[entry]);
    total += weight;
    if (random.next() * total < weight) chosen = neighbours[entry];
  }
  return chosen;
}

/** Fills `walk` with node2vec's second-order walk from `start`, which must have a neighbour. */
export function fillWalk(walker: Walker, walk: Int32Array, start: number, random: Random): void {
  const biased = walker.p !== 1 || walker.q !== 1;
  walk[0] = start;
  for (let step = 1; step < walk.length; step++) {
    walk[step] =
      biased && step > 1
        ? drawBiased(walker, walk[step - 2], walk[step - 1], random)
        : drawNeighbour(walker, walk[step - 1], random.next());
  }
}
