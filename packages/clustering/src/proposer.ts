import { InputError, type Matrix, Random } from '@driftgraph/core';
import { Arena, type Control } from '@driftgraph/kernels';
import { type StaticGraph, staticGraph, type TemporalGraph } from '@driftgraph/temporal-graph';
import { type Cut, measureCut, tiesBetween } from './cuts.ts';
import { refineCentres } from './lloyd.ts';
import type { Pieces } from './merging.ts';
import { NearestCentres } from './nearest-centres.ts';
import { loadPoints, type PointSet, samplePoints } from './point-set.ts';
import { seedCentres } from './seeding.ts';

/** Centres are fitted to a sample of this many nodes, or this many for each cluster. */
const SAMPLE = 8000;
const SAMPLE_PER_CLUSTER = 200;
const PIECE_ITERATIONS = 10;

/** One way to group the nodes, with how it fares in the embedding and in the graph. */
export interface Proposal extends Cut {
  readonly centres: Matrix;
  readonly sizes: Int32Array;
  /** The share of the embedding's variance that lies between the clusters. */
  readonly explained: number;
}

/** Makes groupings of one graph cheaply. Their centres are relative to the points' mean. */
export class Proposer {
  readonly points: PointSet;
  readonly pairs: StaticGraph;
  readonly #sample: PointSet;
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
    this.#random = new Random(seed);
    this.#control = control;
    const size = Math.max(SAMPLE, SAMPLE_PER_CLUSTER * mostClusters);
    this.#sample = samplePoints(arena, this.points, size, this.#random);
  }

  /** Centres by k-means++. */
  seed(clusters: number): Promise<Matrix> {
    return seedCentres(this.#sample, clusters, this.#random, this.#control);
  }

  /** Lets the centres settle, and measures the grouping of all nodes by them. */
  async propose(start: Matrix, iterations?: number): Promise<Proposal> {
    const { centres } = await refineCentres(this.#sample, start, this.#control, iterations);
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
    const { centres } = await refineCentres(this.#sample, start, this.#control, PIECE_ITERATIONS);
    const { assignments, sizes } = this.#assign(centres);
    return { centres, sizes, ties: tiesBetween(this.pairs, assignments, count) };
  }

  #assign(centres: Matrix): { assignments: Int32Array; sizes: Int32Array; inertia: number } {
    using arena = new Arena();
    const search = new NearestCentres(arena, this.points, centres, this.#control.threads);
    search.measureAll();
    const inertia = search.gaps.reduce((sum, gap) => sum + gap, 0);
    const sizes = new Int32Array(centres.rows);
    for (const cluster of search.nearest) sizes[cluster]++;
    return { assignments: search.nearest.slice(), sizes, inertia };
  }
}
