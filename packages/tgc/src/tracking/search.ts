import { ClusterFollower, clusterSizes } from '@driftgraph/clustering';
import { Random, type RunOptions } from '@driftgraph/core';
import { estimateModel, LABEL_PRICE, sumOf } from './block-model.ts';
import { mergeCommunities } from './merging.ts';
import { PathSampler } from './path-sampler.ts';
import { prolongCommunities } from './prolonging.ts';
import { naturalLimit, seedByEmbedding, seedByModularity, stretchCounts } from './seeds.ts';
import type { Labels, SlicedGraph } from './slices.ts';
import { splitCommunities } from './splitting.ts';

const SWEEPS_PER_ROUND = 3;
const ROUNDS_PER_SEED = 2;
const MOST_SPLITTING_ROUNDS = 8;
/** A start has no moves yet, so at first this share of the nodes is expected to move at some time. */
const EXPECTED_MOVERS = 0.3;
/** Of the automatic limit on K. The rest is left for splits. */
const SEEDED_SHARE = 0.8;
/** A given K is itself evidence that there are that many, but not that they change. */
const PRICE_FOR_GIVEN_K = 0.25;
/** Short stretches always fit passing cliques a little better, which is not worth unsteady results. */
const FINER_START_MARGIN = 0.05;
const NODES_BETWEEN_PAUSES = 4096;

const countCommunities = (labels: Labels) =>
  sumOf(labels, (partition) => clusterSizes(partition).filter(Boolean).length);

export interface SearchOptions extends Pick<RunOptions, 'threads' | 'signal'> {
  readonly clusters: number | 'auto';
  readonly seed: number;
  readonly pause: () => Promise<void>;
}

/** Looks for the labels that the block model finds most probable. */
export class Search {
  readonly #graph: SlicedGraph;
  readonly #options: SearchOptions;
  readonly #random: Random;
  #limit?: number;

  constructor(graph: SlicedGraph, options: SearchOptions) {
    this.#graph = graph;
    this.#options = options;
    this.#random = new Random(options.seed);
  }

  get #mostClusters(): number {
    const { clusters } = this.#options;
    this.#limit ??= clusters === 'auto' ? naturalLimit(this.#graph, this.#random) : clusters;
    return this.#limit;
  }

  async #seed(stretches: number): Promise<Labels> {
    const { clusters, seed, threads, signal } = this.#options;
    if (clusters !== 'auto' && stretches === 1) {
      return seedByEmbedding(this.#graph, clusters, { seed, threads, signal });
    }
    const most = clusters === 'auto' ? Math.ceil(SEEDED_SHARE * this.#mostClusters) : clusters;
    return seedByModularity(this.#graph, stretches, most, this.#random);
  }

  /** One step of stochastic EM: estimates the rates, then draws every node's path anew. */
  async sweep(labels: Labels, leastJump = 0): Promise<void> {
    const model = estimateModel(this.#graph, labels, leastJump);
    const sampler = new PathSampler(this.#graph, labels, model, this.#random);
    for (let node = 0; node < this.#graph.nodes.length; node++) {
      if (node % NODES_BETWEEN_PAUSES === 0) await this.#options.pause();
      sampler.sample(node);
    }
  }

  #merge(labels: Labels): Labels {
    prolongCommunities(labels, this.#mostClusters);

    const entering = this.#options.clusters === 'auto' ? LABEL_PRICE : PRICE_FOR_GIVEN_K;
    mergeCommunities(this.#graph, labels, { entering, changing: LABEL_PRICE });
    const follower = new ClusterFollower();
    return labels.map((partition) => follower.next(partition));
  }

  async settle(labels: Labels): Promise<Labels> {
    for (let sweep = 0; sweep < SWEEPS_PER_ROUND; sweep++) {
      await this.sweep(labels, sweep === 0 ? EXPECTED_MOVERS / labels.length : 0);
    }
    return this.#merge(labels);
  }

  /** The best of several starts, from long and short stretches of time, and `rival` if given. */
  async start(rival?: Labels): Promise<Labels> {
    const scoreOf = (labels: Labels) => estimateModel(this.#graph, labels).score;
    let best = { labels: rival ?? [], score: rival ? scoreOf(rival) : -Infinity };
    for (const stretches of stretchCounts(this.#graph)) {
      let labels = await this.#seed(stretches);
      for (let round = 0; round < ROUNDS_PER_SEED; round++) labels = await this.settle(labels);
      const score = scoreOf(labels);
      const margin = stretches > 1 ? FINER_START_MARGIN * Math.abs(best.score) : 0;
      if (score > best.score + margin) best = { labels, score };
    }
    return best.labels;
  }

  /** Splits and merges communities until no further split lasts. */
  async restructure(start: Labels): Promise<Labels> {
    let labels = start;
    for (let round = 0; round < MOST_SPLITTING_ROUNDS; round++) {
      let trial: Labels = labels.map((partition) => partition.slice());
      if (!splitCommunities(this.#graph, trial, this.#mostClusters, this.#random)) break;
      trial = await this.settle(trial);
      if (countCommunities(trial) <= countCommunities(labels)) break;
      labels = trial;
    }
    return labels;
  }

  /** For each of the slices, each node's commonest label over further sweeps, by Boyer and Moore's vote. */
  async vote(labels: Labels, slices: number[], sweeps: number): Promise<Labels> {
    const leaders = slices.map((slice) => labels[slice].slice());
    const leads = leaders.map(({ length }) => new Int32Array(length));
    for (let sweep = 0; sweep < sweeps; sweep++) {
      await this.sweep(labels);
      slices.forEach((slice, index) => {
        const [drawn, leader, lead] = [labels[slice], leaders[index], leads[index]];
        for (let node = 0; node < drawn.length; node++) {
          if (lead[node] === 0) leader[node] = drawn[node];
          lead[node] += leader[node] === drawn[node] ? 1 : -1;
        }
      });
    }
    return leaders;
  }
}
