import type { Matrix, RunOptions } from '@driftgraph/core';
import { Arena, createControl } from '@driftgraph/kernels';
import type { StaticGraph, TemporalGraph } from '@driftgraph/temporal-graph';
import type { Cut } from './cuts.ts';
import { Merger } from './merging.ts';
import { Proposer } from './proposer.ts';

export interface Candidate {
  readonly clusters: number;
  /** The evidence for this number, on the choice's `basis`. */
  readonly score: number;
  readonly modularity: number;
}

export interface ClusterCountChoice {
  readonly clusters: number;
  /** The numbers that were tried, rising. */
  readonly candidates: Candidate[];
  /**
   * `saving`: the score is what the clusters save in describing the graph, in nats for each tie, and
   * the highest wins. `efficiency`, where ever finer clusters go on saving: the score is their
   * information over ln K, and the largest number within 3% of the highest wins.
   */
  readonly basis: 'saving' | 'efficiency';
  /** False where no clusters save anything, as in a random graph. `clusters` is then a weak guess. */
  readonly hasStructure: boolean;
}

interface Evidence {
  readonly clusters: number;
  readonly modularity: number;
  readonly saving: number;
  readonly efficiency: number;
  readonly beatsChance: boolean;
}

const MOST_CLUSTERS = 64;
const PIECES = 3 * MOST_CLUSTERS;
/** The first pass. The numbers next to its best are then filled in. */
const GRID = [
  2,
  3,
  4,
  5,
  6,
  7,
  8,
  9,
  10,
  12,
  14,
  16,
  19,
  22,
  26,
  30,
  35,
  40,
  46,
  54,
  MOST_CLUSTERS,
];
const SETTLING_ITERATIONS = 4;
const NEAR_BEST = 0.97;

/** Nats for each tie: the log-likelihood ratio of a degree-corrected planted partition to chance. */
function informationOf({ inside, volumes, total, modularity }: Cut): number {
  if (modularity <= 0) return 0;
  const term = (seen: number, chance: number) => (seen > 1e-9 ? seen * Math.log(seen / chance) : 0);
  let [information, between, betweenByChance] = [0, 1, 1];
  for (const [cluster, volume] of volumes.entries()) {
    information += term(inside[cluster] / total, (volume / total) ** 2);
    between -= inside[cluster] / total;
    betweenByChance -= (volume / total) ** 2;
  }
  return information + term(between, betweenByChance);
}

/** Kish's effective number. Where a few ties hold most of the weight, chance can do more. */
function effectiveTies({ weights, degrees }: StaticGraph): number {
  const squares = weights.reduce((sum, weight) => sum + weight * weight, 0);
  return degrees.reduce((sum, degree) => sum + degree) ** 2 / squares / 2;
}

function logFactorial(count: number): number {
  let sum = 0;
  for (let factor = 2; factor <= count; factor++) sum += Math.log(factor);
  return sum;
}

/** The nats that it takes to single out one grouping among those of its sizes. */
function costOf(sizes: Int32Array): number {
  const all = logFactorial(sizes.reduce((sum, size) => sum + size));
  return sizes.reduce((cost, size) => cost - logFactorial(size), all);
}

function decide(found: Evidence[]): ClusterCountChoice {
  const evidence = found.toSorted((a, b) => a.clusters - b.clusters);
  const highest = (key: ClusterCountChoice['basis']) =>
    Math.max(...evidence.map((entry) => entry[key]));
  const hasStructure = evidence.some(({ beatsChance }) => beatsChance);
  const endless = evidence.some(
    ({ clusters, saving }) => clusters === MOST_CLUSTERS && saving > NEAR_BEST * highest('saving'),
  );
  const basis = endless ? 'efficiency' : 'saving';
  const winner = endless
    ? evidence.findLast(({ efficiency }) => efficiency >= NEAR_BEST * highest('efficiency'))
    : evidence.find(({ saving }) => saving === highest('saving'));
  const candidates = evidence.map(({ clusters, modularity, [basis]: score }) => ({
    clusters,
    score,
    modularity,
  }));
  return { clusters: winner?.clusters ?? 1, candidates, basis, hasStructure };
}

/**
 * Chooses the number of clusters, from 2 to 64, without labels: the embedding proposes groupings,
 * and the one that describes the graph most briefly wins. A graph of 1 or 2 nodes gets 1.
 *
 * @example const { clusters, hasStructure } = await chooseClusterCount(embedding, graph);
 */
export async function chooseClusterCount(
  embedding: Matrix,
  graph: TemporalGraph,
  options: RunOptions = {},
): Promise<ClusterCountChoice> {
  const control = createControl(options, 'choosing the number of clusters', GRID.length + 1);
  using arena = new Arena();
  const settings = { mostClusters: MOST_CLUSTERS, seed: options.seed, control };
  const proposer = new Proposer(arena, embedding, graph, settings);
  const ties = Math.max(proposer.pairs.neighbours.length / 2, 1);
  const effective = effectiveTies(proposer.pairs);
  const pieces = Math.min(PIECES, Math.ceil(proposer.sample.rows / 2));
  const merger = new Merger(await proposer.cutIntoPieces(pieces), 'distance');
  const untried = new Map<number, Matrix>();
  for (let clusters = Math.min(MOST_CLUSTERS, pieces); clusters >= 2; clusters--) {
    untried.set(clusters, merger.mergeTo(clusters));
  }

  const evidence: Evidence[] = [];
  const weigh = async (wanted: (clusters: number) => boolean) => {
    for (const [clusters, centres] of untried) {
      if (!wanted(clusters)) continue;
      untried.delete(clusters);
      const proposal = await proposer.propose(centres, SETTLING_ITERATIONS);
      const information = informationOf(proposal);
      const cost = costOf(proposal.sizes);
      evidence.push({
        clusters,
        modularity: proposal.modularity,
        saving: information - cost / ties,
        efficiency: information / Math.log(clusters),
        beatsChance: information * effective > cost,
      });
      await control.pause(1);
    }
  };
  await weigh((clusters) => GRID.includes(clusters));
  const rough = GRID.indexOf(decide(evidence).clusters);
  await weigh((clusters) => clusters > GRID[rough - 1] && clusters < (GRID[rough + 1] ?? Infinity));
  await control.finish();
  return decide(evidence);
}
