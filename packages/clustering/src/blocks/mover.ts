import type { Random } from '@driftgraph/core';
import type { BlockModel } from './block-model.ts';
import { Tally } from './tally.ts';

/** e to the minus this is lost beside 1. */
const NEGLIGIBLE = 16;

/** The log-likelihood of whatever is known of a node beside its ties, if it is in the block. */
export type SideEvidence = (node: number, block: number) => number;

/** Scores the blocks that a node may join, with the densities held as they were last estimated. */
export class Mover {
  readonly model: BlockModel;
  /** The lifted node's weight into each block. Its `blocks` are the choices, the node's own first. */
  readonly tally: Tally;
  /** For each choice, its log posterior up to a constant, or after `draw` its posterior. */
  readonly scores: Float64Array;
  /** What a unit of weight into each block earns, and what a unit of chance costs. */
  readonly rewards: Float64Array;
  readonly prices: Float64Array;
  evidence?: SideEvidence;
  /** How much more than is usual a unit of each node's weight says. */
  precisions?: Float32Array;
  readonly #logSizes: Float64Array;
  readonly #logNodes: number;

  constructor(model: BlockModel) {
    const blocks = model.sizes.length;
    this.model = model;
    this.tally = new Tally(blocks);
    this.scores = new Float64Array(blocks);
    this.rewards = new Float64Array(blocks);
    this.prices = new Float64Array(blocks);
    this.#logSizes = new Float64Array(blocks);
    this.#logNodes = Math.log(model.labels.length);
    this.estimate();
  }

  /** Estimates the densities. Each counts one more, typical observation, so that none is 0 or infinite. */
  estimate(): void {
    const { inside, chance, sizes, total, between, chanceBetween, dispersion } = this.model;
    const background = (Math.max(between, 0) + dispersion) / (chanceBetween + dispersion);
    const typical = (total - between + dispersion) / (total - chanceBetween + dispersion);
    for (let block = 0; block < sizes.length; block++) {
      const own = (inside[block] + dispersion) / (chance[block] + dispersion / typical);
      const density = Math.max(own, background);
      this.rewards[block] = Math.log(density / background) / dispersion;
      this.prices[block] = (density - background) / dispersion;
      this.#logSizes[block] = Math.log(sizes[block]);
    }
  }

  /** Takes the node out of its block, scores that and its neighbours', and returns the place of the best. */
  lift(node: number): number {
    const { model, tally } = this;
    const own = model.labels[node];
    tally.add(own, Number.EPSILON);
    tally.addTies(model.network, node, model.labels);
    model.leave(node, tally.sums[own]);
    return this.#score(node, 0);
  }

  /**
   * Offers the lifted node the block of a random node too, which stands for all those that it has
   * no tie to. That keeps the work apart from K. Returns the place of the best choice.
   */
  offerStranger(node: number, best: number, random: Random): number {
    const { model, tally, scores } = this;
    const block = model.labels[random.below(model.labels.length)];
    if (tally.sums[block] > 0) return best;
    tally.add(block, Number.EPSILON);
    const last = this.#score(node, tally.count - 1, this.#logNodes);
    return scores[last] > scores[best] ? last : best;
  }

  /** Turns the scores into posteriors, and draws a place by them. */
  draw(best: number, random: Random): number {
    const { scores } = this;
    const { count } = this.tally;
    const highest = scores[best];
    let total = 0;
    for (let i = 0; i < count; i++) {
      const excess = scores[i] - highest;
      scores[i] = excess === 0 ? 1 : excess < -NEGLIGIBLE ? 0 : Math.exp(excess);
      total += scores[i];
    }
    let drawn = best;
    for (let i = 0, left = random.next(); i < count; i++) {
      scores[i] /= total;
      if (left >= 0 && left < scores[i]) drawn = i;
      left -= scores[i];
    }
    return drawn;
  }

  /** The entropy of the lifted node's posterior, after `draw`. */
  entropy(): number {
    const { scores, tally, model } = this;
    let entropy = 0;
    for (let i = 0; i < tally.count; i++) {
      if (scores[i] === 0) continue;
      entropy -= scores[i] * Math.log(scores[i]);
      // A stranger's share is spread over as many blocks as it stands for.
      const isStranger = i > 0 && tally.sums[tally.blocks[i]] === Number.EPSILON;
      if (isStranger)
        entropy += scores[i] * Math.log(model.labels.length / (model.sizes[tally.blocks[i]] + 1));
    }
    return entropy;
  }

  /** Puts the lifted node into the choice at this place. */
  place(node: number, choice: number): void {
    const block = this.tally.blocks[choice];
    this.model.enter(node, block, this.tally.sums[block]);
    this.tally.clear();
  }

  /** Scores the choices from a place on, and returns that of the best. A block's prior is its size, unless one is given. */
  #score(node: number, first: number, logPrior?: number): number {
    const { model, scores, rewards, prices, evidence } = this;
    const { blocks, sums, count } = this.tally;
    const { volumes } = model;
    const logSizes = this.#logSizes;
    const precision = this.precisions ? this.precisions[node] : 1;
    const chancePerVolume = model.chancePerVolume(node);
    let best = first;
    let highest = -Infinity;
    for (let i = first; i < count; i++) {
      const block = blocks[i];
      const ties = rewards[block] * sums[block] - prices[block] * chancePerVolume * volumes[block];
      let score = precision * ties + (logPrior === undefined ? logSizes[block] : logPrior);
      if (evidence) score += evidence(node, block);
      scores[i] = score;
      if (score <= highest) continue;
      best = i;
      highest = score;
    }
    return best;
  }
}
