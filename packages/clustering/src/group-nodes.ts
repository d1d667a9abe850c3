import {
  checkInteger,
  createMatrix,
  type Matrix,
  type RunOptions,
  selectRows,
} from '@driftgraph/core';
import { Arena, type Control, createControl } from '@driftgraph/kernels';
import type { TemporalGraph } from '@driftgraph/temporal-graph';
import { ClusterSums } from './cluster-sums.ts';
import { Discriminant } from './discriminant.ts';
import { clusterSizes } from './flows.ts';
import { type KmeansResult, refineCentres } from './lloyd.ts';
import { Merger } from './merging.ts';
import { moveCentres, type PointSet } from './point-set.ts';
import { type Proposal, Proposer } from './proposer.ts';
import { positionOfLargest, toShares } from './soft-assignments.ts';

export interface GroupOptions extends RunOptions {
  clusters: number;
}

export interface Grouping {
  /** Each node's cluster. Cluster 0 is the largest, and none is empty. */
  readonly assignments: Int32Array;
  readonly centres: Matrix;
  /** Each node's share in its own cluster, from 0 to 1. */
  readonly confidence: Float32Array;
}

const RESTARTS = 16;
/** k-means favours clusters of equal size. Merging this many pieces for each finds unequal ones. */
const PIECES_PER_CLUSTER = [2.5, 3.5, 4.5, 5.5];
const MOST_PIECES = 512;
/** The graph overrules the fit only for a cut this many times cleaner… */
const DECISIVE_CUT = 1.5;
/** …and not for a proposal with less than this share of the best fit. */
const LEAST_FIT = 0.5;
const MOST_POLISHING_ROUNDS = 15;
const SETTLED_SHARE = 0.0005;

async function gatherProposals(proposer: Proposer, clusters: number, control: Control) {
  const proposals: Proposal[] = [];
  for (let restart = 0; restart < RESTARTS; restart++) {
    proposals.push(await proposer.propose(await proposer.seed(clusters)));
    await control.pause(1);
  }
  for (const ratio of PIECES_PER_CLUSTER) {
    const count = Math.floor(Math.min(ratio * clusters, proposer.sample.rows / 3, MOST_PIECES));
    if (count <= clusters) continue;
    const pieces = await proposer.cutIntoPieces(count);
    for (const linkage of ['distance', 'ties'] as const) {
      proposals.push(await proposer.propose(new Merger(pieces, linkage).mergeTo(clusters)));
    }
    await control.pause(1);
  }
  return proposals;
}

/** The embedding has the main say. Plain modularity would pull towards clusters of equal degree. */
function fitOf({ explained, modularity, volumes, total }: Proposal): number {
  const ceiling = volumes.reduce((rest, volume) => rest - (volume / total) ** 2, 1);
  // Where one cluster has all of the weight, both are 0 but for rounding.
  const assortativity = modularity > 0 && ceiling > modularity / 2 ? modularity / ceiling : 0;
  return Math.max(explained, 0) * Math.max(assortativity, 0.001) ** 0.25;
}

/** The normalised cut. Each cluster is padded with half an average one, or stray pieces would be free. */
function cutOf({ inside, volumes, total }: Proposal): number {
  const cuts = volumes.map((volume, cluster) => Math.max(volume - inside[cluster], 0));
  const padding = 0.5 / volumes.length;
  const paddingCut = padding * cuts.reduce((sum, cut) => sum + cut);
  const rates = cuts.map((cut, k) => (cut + paddingCut) / (volumes[k] + padding * total) || 0);
  return rates.reduce((sum, rate) => sum + rate);
}

function chooseProposal(proposals: Proposal[]): Proposal {
  const ranked = proposals.toSorted((a, b) => fitOf(b) - fitOf(a));
  const fitting = ranked.filter((proposal) => fitOf(proposal) >= LEAST_FIT * fitOf(ranked[0]));
  const cleanest = Math.min(...fitting.map(cutOf));
  return fitting.filter((proposal) => cutOf(proposal) <= DECISIVE_CUT * cleanest)[0];
}

/** Moves nodes to their likeliest cluster and centres to their nodes, until few move. */
export async function polish(
  points: PointSet,
  found: KmeansResult,
  control: Control,
): Promise<Grouping> {
  const { rows: clusters, columns } = found.centres;
  using arena = new Arena();
  const model = new Discriminant(arena, points, clusters, control.threads);
  const sums = new ClusterSums(arena, points, clusters);
  let { assignments, centres } = found;
  let candidate = centres;
  for (let round = 0; round < MOST_POLISHING_ROUNDS; round++) {
    const likeliest = new Int32Array(points.rows);
    let moved = 0;
    model.score(candidate, (point, scores) => {
      likeliest[point] = positionOfLargest(scores);
      if (likeliest[point] !== assignments[point]) moved++;
    });
    sums.assign(likeliest);
    if (sums.sizes.includes(0)) break;
    [assignments, centres] = [likeliest, candidate];
    if (moved <= SETTLED_SHARE * points.rows) break;
    candidate = createMatrix(clusters, columns);
    sums.recentre(candidate);
    await control.pause();
  }
  const confidence = new Float32Array(points.rows);
  model.score(centres, (point, scores) => {
    confidence[point] = toShares(scores)[assignments[point]];
  });
  return { assignments, centres: moveCentres(centres, points, 1), confidence };
}

/** Clusters of equal size go in the order of their first nodes. */
export function numberBySize({ assignments, centres, confidence }: Grouping): Grouping {
  const sizes = clusterSizes(assignments);
  const order = [...new Set(assignments)].sort((a, b) => sizes[b] - sizes[a]);
  const ranks = new Int32Array(order.length);
  for (const [rank, cluster] of order.entries()) ranks[cluster] = rank;
  return {
    assignments: assignments.map((cluster) => ranks[cluster]),
    centres: selectRows(centres, order),
    confidence,
  };
}

/**
 * The final clusters of a graph's nodes, from their embedding. Of two dozen proposals, it keeps the
 * one that suits both the embedding and the graph best.
 *
 * @example const { assignments, confidence } = await groupNodes(embedding, graph, { clusters: 8 });
 */
export async function groupNodes(
  embedding: Matrix,
  graph: TemporalGraph,
  options: GroupOptions,
): Promise<Grouping> {
  const clusters = checkInteger('clusters', options.clusters, 1, graph.nodeCount);
  const control = createControl(options, 'grouping', RESTARTS + PIECES_PER_CLUSTER.length + 1);
  using arena = new Arena();
  const settings = { mostClusters: clusters, seed: options.seed, control };
  const proposer = new Proposer(arena, embedding, graph, settings);
  const { centres } = chooseProposal(await gatherProposals(proposer, clusters, control));
  const found = await refineCentres(proposer.points, centres, control, 10);
  const grouping = numberBySize(await polish(proposer.points, found, control));
  await control.finish();
  return grouping;
}
