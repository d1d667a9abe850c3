import { ClusterFollower } from '@driftgraph/clustering';
import type { Random } from '@driftgraph/core';
import { estimateModel } from './block-model.ts';
import { mergeCommunities } from './merging.ts';
import { PathSampler } from './path-sampler.ts';
import { seedLabels, stretchCounts } from './seeds.ts';
import type { Labels, SlicedGraph } from './slices.ts';
import { splitCommunities } from './splitting.ts';

const SWEEPS_PER_ROUND = 3;
const ROUNDS_PER_SEED = 2;
const MOST_SPLITTING_ROUNDS = 8;
/** A start has no moves yet, so at first this share of the nodes is expected to move at some time. */
const EXPECTED_MOVERS = 0.3;
const NODES_BETWEEN_PAUSES = 4096;

/** Looks for the labels that the block model finds most probable. */
export class Search {
  readonly #graph: SlicedGraph;
  readonly #mostClusters: number;
  readonly #random: Random;
  readonly #pause: () => Promise<void>;

  constructor(
    graph: SlicedGraph,
    mostClusters: number,
    random: Random,
    pause: () => Promise<void>,
  ) {
    this.#graph = graph;
    this.#mostClusters = mostClusters;
    this.#random = random;
    this.#pause = pause;
  }

  /** One step of stochastic EM: estimates the rates, then draws every node's path anew. */
  async sweep(labels: Labels, leastJump = 0): Promise<void> {
    const model = estimateModel(this.#graph, labels, leastJump);
    const sampler = new PathSampler(this.#graph, labels, model, this.#random);
    for (let node = 0; node < this.#graph.nodes.length; node++) {
      if (node % NODES_BETWEEN_PAUSES === 0) await this.#pause();
      sampler.sample(node);
    }
  }

  #merge(labels: Labels): Labels {
    // A given K is itself evidence that there are that many.
    mergeCommunities(this.#graph, labels, Number.isFinite(this.#mostClusters) ? 0.25 : 0.75);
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
      let labels = seedLabels(this.#graph, stretches, this.#mostClusters, this.#random);
      for (let round = 0; round < ROUNDS_PER_SEED; round++) labels = await this.settle(labels);
      const score = scoreOf(labels);
      if (score > best.score) best = { labels, score };
    }
    return best.labels;
  }

  /** Splits and merges communities until no split is left to make. */
  async restructure(start: Labels): Promise<Labels> {
    let labels = start;
    for (let round = 0; round < MOST_SPLITTING_ROUNDS; round++) {
      if (!splitCommunities(this.#graph, labels, this.#mostClusters, this.#random)) break;
      labels = await this.settle(labels);
    }
    return labels;
  }

  /** For each of the slices, each node's commonest label over further sweeps, by Boyer and Moore's vote. */
  async vote(labels: Labels, slices: number[], sweeps: number): Promise<Labels> {
    const leaders = slices.map((slice) => labels[slice].slice());
    const leads = leaders.map(({ length }) => new Uint8Array(length));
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
