import type { Matrix, RunOptions } from '@driftgraph/core';
import { Arena, createControl } from '@driftgraph/kernels';
import type { TemporalGraph } from '@driftgraph/temporal-graph';
import {
  type ClusterCountChoice,
  decideCount,
  MOST_AUTOMATIC_CLUSTERS,
  type Trial,
} from './count-decision.ts';
import { evidenceFor, informationOf } from './count-evidence.ts';
import { LINKAGES, Merger } from './merging.ts';
import { Proposer } from './proposer.ts';

const PIECES = 3 * MOST_AUTOMATIC_CLUSTERS;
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
  MOST_AUTOMATIC_CLUSTERS,
];
const SETTLING_ITERATIONS = 4;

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
  const settings = { mostClusters: MOST_AUTOMATIC_CLUSTERS, seed: options.seed, control };
  const proposer = new Proposer(arena, embedding, graph, settings);
  const evidenceOf = evidenceFor(proposer.pairs);
  const pieceCount = Math.min(PIECES, Math.ceil(proposer.sample.rows / 2));
  const pieces = await proposer.cutIntoPieces(pieceCount);

  // No one linkage suits all graphs, and whole pieces are cheap to weigh.
  const mergers = LINKAGES.map((linkage) => new Merger(pieces, linkage));
  const untried = new Map<number, Matrix>();
  for (let clusters = Math.min(MOST_AUTOMATIC_CLUSTERS, pieceCount); clusters >= 2; clusters--) {
    const merges = mergers.map((merger) => merger.mergeTo(clusters));
    const gains = merges.map(({ cut }) => informationOf(cut));
    untried.set(clusters, merges[gains.indexOf(Math.max(...gains))].centres);
  }

  const trials: Trial[] = [];
  const tryAll = async (wanted: (clusters: number) => boolean) => {
    for (const [clusters, centres] of untried) {
      if (!wanted(clusters)) continue;
      untried.delete(clusters);
      const proposal = await proposer.propose(centres, SETTLING_ITERATIONS);
      const { modularity, explained, sizes } = proposal;
      trials.push({ clusters, modularity, explained, ...evidenceOf(proposal, sizes) });
      await control.pause(1);
    }
  };
  await tryAll((clusters) => GRID.includes(clusters));
  const rough = GRID.indexOf(decideCount(trials).clusters);
  await tryAll(
    (clusters) => clusters > GRID[rough - 1] && clusters < (GRID[rough + 1] ?? Infinity),
  );
  await control.finish();
  return decideCount(trials);
}
