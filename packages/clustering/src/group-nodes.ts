import { checkInteger, type Matrix, type RunOptions, selectRows } from '@driftgraph/core';
import { Arena, type Control, createControl } from '@driftgraph/kernels';
import type { TemporalGraph } from '@driftgraph/temporal-graph';
import { leakOf } from './cuts.ts';
import { clusterSizes } from './flows.ts';
import { refineCentres } from './lloyd.ts';
import { LINKAGES, Merger } from './merging.ts';
import { type Grouping, polish } from './polish.ts';
import { type Proposal, Proposer } from './proposer.ts';

export interface GroupOptions extends RunOptions {
  clusters: number;
}

const RESTARTS = 16;
/** k-means favours clusters of equal size. Merging this many pieces for each finds unequal ones. */
const PIECES_PER_CLUSTER = [2.5, 3.5, 4.5, 5.5];
const MOST_PIECES = 512;
/** The graph overrules the fit only for clusters that leak this many times less… */
const DECISIVE_LEAK = 1.5;
/** …and not for a proposal with less than this share of the best fit. */
const LEAST_FIT = 0.5;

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
    for (const linkage of LINKAGES) {
      proposals.push(await proposer.propose(new Merger(pieces, linkage).mergeTo(clusters).centres));
    }
    await control.pause(1);
  }
  return proposals;
}

/** The embedding has the main say. Plain modularity would pull towards clusters of equal degree. */
const fitOf = (proposal: Proposal) =>
  Math.max(proposal.explained, 0) * Math.sqrt(Math.max(1 - leakOf(proposal), 0.001));

function chooseProposal(proposals: Proposal[]): Proposal {
  const ranked = proposals.toSorted((a, b) => fitOf(b) - fitOf(a));
  const fitting = ranked.filter((proposal) => fitOf(proposal) >= LEAST_FIT * fitOf(ranked[0]));
  const cleanest = Math.min(...fitting.map(leakOf));
  return fitting.filter((proposal) => leakOf(proposal) <= DECISIVE_LEAK * cleanest)[0];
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
 * The final clusters of a graph's nodes, from their embedding. Of many proposals, it keeps the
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
  const grouping = numberBySize(
    await polish(proposer.points, proposer.pairs.degrees, found, control),
  );
  await control.finish();
  return grouping;
}
