import { deriveSeed, InputError, type Matrix, Random } from '@driftgraph/core';
import type { Arena, Control } from '@driftgraph/kernels';
import {
  connectedComponents,
  type StaticGraph,
  staticGraph,
  type TemporalGraph,
} from '@driftgraph/temporal-graph';
import { type Cut, measureCut, tiesBetween } from './cuts.ts';
import { refineCentres } from './lloyd.ts';
import type { Pieces } from './merging.ts';
import { assignPoints } from './nearest-centres.ts';
import { loadPoints, type PointSet, samplePoints } from './point-set.ts';
import { seedCentres } from './seeding.ts';

/** Centres are fitted to a sample of this many nodes, or this many for each cluster. */
const SAMPLE = 8000;
const SAMPLE_PER_CLUSTER = 200;
const COMPONENTS_PER_CLUSTER = 3;
const PIECE_ITERATIONS = 10;

/** One way to group the nodes, with how it fares in the embedding and in the graph. */
export interface Proposal extends Cut {
  readonly centres: Matrix;
  /** Nodes without neighbours are not counted. */
  readonly sizes: Int32Array;
  /** The share of the embedding's variance that lies between the clusters. */
  readonly explained: number;
}

/** The nodes of the heaviest components. A crowd of loners and stray pairs would take a cluster. */
function mainNodes(pairs: StaticGraph, mostComponents: number): Int32Array {
  const components = connectedComponents(pairs);
  const volumes = new Float64Array(components.reduce((a, b) => Math.max(a, b)) + 1);
  for (let node = 0; node < pairs.nodeCount; node++)
    volumes[components[node]] += pairs.degrees[node];
  const tied = Array.from(volumes.keys()).filter((component) => volumes[component] > 0);
  const main = new Set(tied.sort((a, b) => volumes[b] - volumes[a]).slice(0, mostComponents));
  return components.map((_, node) => node).filter((node) => main.has(components[node]));
}

/** Makes groupings of one graph cheaply. Their centres are relative to the points' mean. */
export class Proposer {
  readonly points: PointSet;
  readonly pairs: StaticGraph;
  /** The points that centres are fitted to. */
  readonly sample: PointSet;
  readonly #random: Random;
  readonly #control: Control;

  constructor(
    arena: Arena,
    embedding: Matrix,
    graph: TemporalGraph,
    { mostClusters, seed, control }: { mostClusters: number; seed?: number; control: Control },
  ) {
    if (embedding.rows !== graph.nodeCount) {
      throw new InputError(
        `The embedding has ${embedding.rows} rows, but the graph has ${graph.nodeCount} nodes.`,
      );
    }
    this.points = loadPoints(arena, embedding);
    this.pairs = staticGraph(graph);
    // A generator given the same seed would have shuffled the nodes in the same way as the sample.
    this.#random = new Random(deriveSeed(seed ?? 0, 1));
    this.#control = control;
    const size = Math.max(SAMPLE, SAMPLE_PER_CLUSTER * mostClusters);
    const main = mainNodes(this.pairs, COMPONENTS_PER_CLUSTER * mostClusters);
    const enough = main.length >= mostClusters;
    this.sample = samplePoints(arena, this.points, size, this.#random, enough ? main : undefined);
  }

  /** Centres by k-means++. */
  seed(clusters: number): Promise<Matrix> {
    return seedCentres(this.sample, clusters, this.#random, this.#control);
  }

  /** Lets the centres settle, and measures the grouping of all nodes by them. */
  async propose(start: Matrix, iterations?: number): Promise<Proposal> {
    const { centres } = await refineCentres(this.sample, start, this.#control, iterations);
    const { assignments, sizes, inertia } = this.#assign(centres);
    return {
      ...measureCut(this.pairs, assignments, centres.rows),
      centres,
      sizes,
      explained: 1 - inertia / this.points.scatter || 0,
    };
  }

  async cutIntoPieces(count: number): Promise<Pieces> {
    const start = await this.seed(count);
    const { centres } = await refineCentres(this.sample, start, this.#control, PIECE_ITERATIONS);
    const { assignments, sizes } = this.#assign(centres);
    return { centres, sizes, ties: tiesBetween(this.pairs, assignments, count) };
  }

  #assign(centres: Matrix): { assignments: Int32Array; sizes: Int32Array; inertia: number } {
    const { assignments, inertia } = assignPoints(this.points, centres, this.#control.threads);
    const sizes = new Int32Array(centres.rows);
    for (let node = 0; node < assignments.length; node++) {
      if (this.pairs.degrees[node] > 0) sizes[assignments[node]]++;
    }
    return { assignments, sizes, inertia };
  }
}
