// A degree-corrected planted partition with a density for each block, scored by its description
// length (after Zhang and Peixoto, 2020). docs/clustering.md gives the formula.
import type { Work } from '@driftgraph/core/internal';
import type { StaticGraph } from '@driftgraph/temporal-graph';
import { inRows } from '@driftgraph/temporal-graph/internal';
import { dispersionOf } from './dispersion.ts';
import { logFactorial } from './log-factorial.ts';
import { sumOf } from './network.ts';
import { compact, type Partition, sizesOf } from './partition.ts';

/** e ln(e/x): the log-likelihood ratio of a weight e where chance would put x, at its own density. */
export const surprise = (weight: number, chance: number): number =>
  weight > 0 && chance > 0 ? weight * Math.log(weight / chance) : 0;

/** A block that is sparser than chance is no community, and explains no more than chance does. */
export const fitOf = (weight: number, chance: number): number =>
  weight > chance ? surprise(weight, chance) : weight - chance;

/** The nats that it takes to give the sizes of K unnamed blocks of N nodes. */
const countCost = (nodes: number, blocks: number) =>
  logFactorial(nodes - 1) -
  logFactorial(blocks - 1) -
  logFactorial(nodes - blocks) -
  logFactorial(blocks);

/** A partition of a network, with the sums that its score needs. */
export class BlockModel {
  readonly network: StaticGraph;
  /** How many units of weight make one independent observation. */
  readonly dispersion: number;
  readonly labels: Int32Array;
  readonly sizes: Int32Array;
  /** The weight inside each block, and what chance would put there. */
  readonly inside: Float64Array;
  readonly chance: Float64Array;
  readonly total: number;
  /** The weight between blocks, and what chance would put there. */
  between: number;
  chanceBetween: number;
  /** The blocks that are not empty. */
  count: number;
  /** The sum of each block's degrees. */
  readonly volumes: Float64Array;
  /** Turns a product of degrees into a weight, so that chance gives the same total. */
  readonly #scale: number;

  /** The dispersion is the network's own, unless it is a piece of a larger one. */
  static *of(network: StaticGraph, partition: Partition, dispersion?: number): Work<BlockModel> {
    const { offsets, neighbours, weights } = network;
    const { labels } = partition;
    const inside = new Float64Array(partition.count);
    yield* inRows(network, (first, last) => {
      for (let node = first; node < last; node++) {
        const block = labels[node];
        let kept = 0;
        for (let entry = offsets[node], end = offsets[node + 1]; entry < end; entry++) {
          kept += weights[entry] * +(labels[neighbours[entry]] === block);
        }
        inside[block] += kept / 2;
      }
    });
    return new BlockModel(network, partition, inside, dispersion ?? (yield* dispersionOf(network)));
  }

  /** For a caller that knows the weight inside each block. */
  constructor(
    network: StaticGraph,
    partition: Partition,
    inside: Float64Array,
    dispersion: number,
  ) {
    const { nodeCount, degrees } = network;
    const labels = partition.labels.slice();
    const chance = new Float64Array(partition.count);
    const volumes = new Float64Array(partition.count);
    let [products, ends] = [0, 0];
    for (let node = 0; node < nodeCount; node++) {
      const block = labels[node];
      chance[block] += degrees[node] * volumes[block];
      products += degrees[node] * ends;
      volumes[block] += degrees[node];
      ends += degrees[node];
    }
    this.network = network;
    this.dispersion = dispersion;
    this.labels = labels;
    this.sizes = sizesOf(partition);
    this.count = this.sizes.reduce((count, size) => count + +(size > 0), 0);
    this.total = ends / 2;
    this.#scale = this.total / products || 0;
    this.volumes = volumes;
    this.inside = inside;
    this.chance = chance.map((product) => product * this.#scale);
    this.between = this.total - sumOf(inside);
    this.chanceBetween = this.total - sumOf(this.chance);
  }

  get partition(): Partition {
    return compact(this.labels);
  }

  /** The nats that the blocks save over a network with the same degrees and no blocks. */
  saving(): number {
    if (this.count <= 1) return 0;
    const { nodeCount } = this.network;
    let saving = this.#scoreBetween(0, 0) - logFactorial(nodeCount);
    for (let block = 0; block < this.sizes.length; block++) saving += this.#scoreOf(block);
    return saving - countCost(nodeCount, this.count);
  }

  /**
   * Returns a function for what the saving would gain if two blocks, with this weight between them,
   * were one. It holds until the model changes.
   */
  mergeGains(): (a: number, b: number, weight: number) => number {
    if (this.count <= 2) return () => -this.saving();
    const { sizes, inside, chance, count } = this;
    const { nodeCount } = this.network;
    const shared =
      countCost(nodeCount, count) - countCost(nodeCount, count - 1) - this.#scoreBetween(0, 0);
    const scores = inside.map((_, block) => this.#scoreOf(block));
    return (a, b, weight) => {
      const across = this.chanceAcross(a, b);
      const merged = this.#scoreBlock(
        sizes[a] + sizes[b],
        inside[a] + inside[b] + weight,
        chance[a] + chance[b] + across,
      );
      return merged - scores[a] - scores[b] + this.#scoreBetween(weight, across) + shared;
    };
  }

  /** Adds the sums of block `b` to those of `a`. The caller relabels its nodes. */
  absorb(a: number, b: number, weight: number): void {
    this.#add(a, this.sizes[b], weight, this.chanceAcross(a, b));
    this.inside[a] += this.inside[b];
    this.chance[a] += this.chance[b];
    this.sizes[b] = this.inside[b] = this.chance[b] = 0;
    this.count--;
    this.volumes[a] += this.volumes[b];
    this.volumes[b] = 0;
  }

  /** Takes a node, which has this weight into its block, out of it until it `enter`s one. */
  leave(node: number, weight: number): void {
    const block = this.labels[node];
    this.volumes[block] -= this.network.degrees[node];
    this.#add(block, -1, -weight, -this.chancePerVolume(node) * this.volumes[block]);
    if (this.sizes[block] === 0) this.count--;
  }

  enter(node: number, block: number, weight: number): void {
    if (this.sizes[block] === 0) this.count++;
    this.#add(block, 1, weight, this.chancePerVolume(node) * this.volumes[block]);
    this.volumes[block] += this.network.degrees[node];
    this.labels[node] = block;
  }

  /** The weight that chance would put between a node and each unit of a block's volume. */
  chancePerVolume(node: number): number {
    return this.network.degrees[node] * this.#scale;
  }

  /** The weight that chance would put between two blocks. */
  chanceAcross(a: number, b: number): number {
    return this.volumes[a] * this.volumes[b] * this.#scale;
  }

  #add(block: number, nodes: number, weight: number, chance: number): void {
    this.sizes[block] += nodes;
    this.inside[block] += weight;
    this.chance[block] += chance;
    this.between -= weight;
    this.chanceBetween -= chance;
  }

  #scoreOf(block: number): number {
    return this.#scoreBlock(this.sizes[block], this.inside[block], this.chance[block]);
  }

  /** A block's fit, less the cost of its density, and its part in the cost of the labels. */
  #scoreBlock(size: number, weight: number, chance: number): number {
    const { dispersion } = this;
    const fit = fitOf(weight, chance);
    return (
      fit / dispersion - Math.log(1 + Math.max(weight, 0) / dispersion) / 2 + logFactorial(size)
    );
  }

  /** The fit between blocks, if so much weight and chance were taken from there. */
  #scoreBetween(weight: number, chance: number): number {
    return surprise(this.between - weight, this.chanceBetween - chance) / this.dispersion;
  }
}
