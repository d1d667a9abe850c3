import type { Random } from '@driftgraph/core';
import type { BlockModel } from './block-model.ts';
import type { Labels, SlicedGraph } from './slices.ts';

/**
 * Draws a node's whole path given all other nodes', by filtering forwards and sampling backwards.
 * A node chooses only among its own and its neighbours' communities, so the work does not grow with K.
 */
export class PathSampler {
  readonly #graph: SlicedGraph;
  readonly #labels: Labels;
  readonly #model: BlockModel;
  readonly #random: Random;
  readonly #choices: Int32Array;
  #choiceCount = 0;
  /** For each community, its position among the choices, or −1. */
  readonly #choiceOf: Int32Array;
  /** For each slice and choice, its chance given the links so far. */
  readonly #beliefs: Float64Array;
  readonly #weights: Float64Array;
  readonly #logBoosts: Float64Array[];

  constructor(graph: SlicedGraph, labels: Labels, model: BlockModel, random: Random) {
    const count = model.communityCount;
    this.#graph = graph;
    this.#labels = labels;
    this.#model = model;
    this.#random = random;
    this.#choices = new Int32Array(count);
    this.#choiceOf = new Int32Array(count).fill(-1);
    this.#beliefs = new Float64Array(count * graph.sliceCount);
    this.#weights = new Float64Array(count);
    this.#logBoosts = model.slices.map(({ boosts }) => boosts.map(Math.log));
  }

  sample(node: number): void {
    this.#gatherChoices(node);
    if (this.#choiceCount > 1) {
      this.#filterForwards(node);
      this.#sampleBackwards(node);
    }
    for (let i = 0; i < this.#choiceCount; i++) this.#choiceOf[this.#choices[i]] = -1;
  }

  #offer(community: number): void {
    if (this.#choiceOf[community] >= 0) return;
    this.#choiceOf[community] = this.#choiceCount;
    this.#choices[this.#choiceCount++] = community;
  }

  #gatherChoices(node: number): void {
    const { first, last, ends } = this.#graph;
    const labels = this.#labels;
    this.#choiceCount = 0;
    for (let slice = first[node]; slice <= last[node]; slice++) this.#offer(labels[slice][node]);
    for (let end = ends.starts[node]; end < ends.starts[node + 1]; end++) {
      this.#offer(labels[ends.slices[end]][ends.neighbours[end]]);
    }
  }

  /** Sets the beliefs of a slice from those of the slice before, or from the sizes alone. */
  #predict(slice: number, isFirst: boolean): void {
    const { sizes, nodeCount, jump, stays, exits } = this.#model.slices[slice];
    const beliefs = this.#beliefs;
    const choices = this.#choices;
    const count = this.#choiceCount;
    const row = slice * count;
    const perMember = (isFirst ? 1 : jump) / nodeCount;
    for (let i = 0; i < count; i++) beliefs[row + i] = perMember * sizes[choices[i]];
    if (isFirst) return;
    for (let i = 0; i < count; i++) {
      const community = choices[i];
      const belief = (1 - jump) * beliefs[row - count + i];
      if (sizes[community] > 0) beliefs[row + i] += belief * stays[community];
      const ways = exits[community];
      if (ways === undefined) continue;
      for (const { to, nodes, fromTotal } of ways) {
        if (this.#choiceOf[to] >= 0)
          beliefs[row + this.#choiceOf[to]] += (belief * nodes) / fromTotal;
      }
    }
  }

  #filterForwards(node: number): void {
    const { first, last, ends } = this.#graph;
    const beliefs = this.#beliefs;
    const evidence = this.#weights;
    const count = this.#choiceCount;
    const stop = ends.starts[node + 1];
    let end = ends.starts[node];
    for (let i = 0; i < count; i++) evidence[i] = 0;
    for (let slice = first[node]; slice <= last[node]; slice++) {
      this.#predict(slice, slice === first[node]);
      const communityOf = this.#labels[slice];
      const logBoosts = this.#logBoosts[slice];
      let strongest = 0;
      for (; end < stop && ends.slices[end] === slice; end++) {
        const community = communityOf[ends.neighbours[end]];
        const choice = this.#choiceOf[community];
        evidence[choice] += ends.weights[end] * logBoosts[community];
        if (evidence[choice] > strongest) strongest = evidence[choice];
      }
      // The shift keeps exp from overflowing at a hub.
      const shift = strongest > 200 ? strongest : 0;
      const row = slice * count;
      let total = 0;
      for (let i = 0; i < count; i++) {
        if (evidence[i] !== shift) beliefs[row + i] *= Math.exp(evidence[i] - shift);
        evidence[i] = 0;
        total += beliefs[row + i];
      }
      const scale = 1 / total;
      for (let i = 0; i < count; i++) beliefs[row + i] *= scale;
    }
  }

  /** A choice, drawn in proportion to the weights from `row` on. */
  #draw(weights: Float64Array, row: number, total: number): number {
    let left = this.#random.next() * total;
    let drawn = 0;
    for (let i = 0; i < this.#choiceCount && left >= 0; i++) {
      if (weights[row + i] > 0) drawn = i;
      left -= weights[row + i];
    }
    return this.#choices[drawn];
  }

  #sampleBackwards(node: number): void {
    const { first, last } = this.#graph;
    const beliefs = this.#beliefs;
    const weights = this.#weights;
    const count = this.#choiceCount;
    let next = this.#draw(beliefs, last[node] * count, 1);
    this.#labels[last[node]][node] = next;
    for (let slice = last[node] - 1; slice >= first[node]; slice--) {
      const { sizes, nodeCount, jump, stays, exits } = this.#model.slices[slice + 1];
      const jumping = (jump * sizes[next]) / nodeCount;
      let total = 0;
      for (let i = 0; i < count; i++) {
        const community = this.#choices[i];
        let chance = community === next ? stays[community] : 0;
        const ways = exits[community];
        if (ways !== undefined) {
          for (const way of ways) if (way.to === next) chance = way.nodes / way.fromTotal;
        }
        weights[i] = beliefs[slice * count + i] * (jumping + (1 - jump) * chance);
        total += weights[i];
      }
      next = this.#draw(weights, 0, total);
      this.#labels[slice][node] = next;
    }
  }
}
